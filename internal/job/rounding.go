package job

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// Rounding says which cells of a pad's right result another order of arithmetic may change,
// and by how much. It is nil if there are none, as for integers.
func Rounding(scope *work.Scope, padded spec.Padded, want tensor.Array) (*compare.Loose, error) {
	format := want.DType.FloatFormat()
	if format == nil || !padded.Computes() || !slices.Equal(padded.Shape, want.Shape) {
		return nil, nil
	}
	cells, err := padded.ComputedCells(scope)
	if err != nil {
		return nil, err
	}
	terms, err := padded.SumLength(scope)
	if err != nil {
		return nil, err
	}
	magnitude, err := greatestMagnitude(scope, want)
	magnitude = max(magnitude, format.Limits().LeastNormal) // below which the steps get no finer
	eps := math.Ldexp(1, 1-format.Digits)
	return &compare.Loose{Cells: cells, Atol: roundingSteps(padded, terms) * eps * magnitude}, err
}

// roundingSteps is how many eps a pad may be off by. The errors of a long sum mostly
// cancel, so they grow as the root of its length.
func roundingSteps(padded spec.Padded, terms int) float64 {
	const least = 16
	rounds := func(m pad.Mode) bool {
		return m.Computes(padded.ReflectType == "odd") && m != pad.Maximum && m != pad.Minimum
	}
	if !slices.ContainsFunc(padded.NamedModes(), rounds) {
		return 0 // only the sign of a zero depends on the order
	}
	return max(least, math.Sqrt(float64(terms)))
}

// greatestMagnitude is the greatest finite absolute value in an array. The two parts of a complex number count separately.
func greatestMagnitude(scope *work.Scope, a tensor.Array) (float64, error) {
	const cellsAtOnce = 16 << 10
	a, err := transform.Convert(a, a.DType.Native())
	if err != nil {
		return 0, err
	}
	reader, err := a.Open(scope, tensor.Access{Order: a.Order})
	if err != nil {
		return 0, err
	}
	greatest := 0.0
	for box := range tensor.Consecutive(tensor.Whole(a.Shape), a.Order, cellsAtOnce).All() {
		block := tensor.NewBlock(box, a.Order, a.DType.Size)
		err := reader.Read(block.Block)
		values := make([]float64, len(block.Bytes())/a.DType.Part().Size)
		dtype.Widen(values, block.Bytes(), a.DType)
		block.Release()
		if err != nil {
			return 0, err
		}
		for _, v := range values {
			if math.Abs(v) > greatest && !math.IsInf(v, 0) {
				greatest = math.Abs(v)
			}
		}
	}
	return greatest, nil
}
