package simd

// Mixture is the running weighted sums of some float32 cells. Its slices have one length.
// A cell's state is 0 before its first value, 1 while all its values have the bits that are
// in Items, and 2 once they differ. The assembly depends on the order of the fields.
type Mixture struct {
	Items         []float32
	Sums, Weights []float64
	States        []byte
}

// checkLength panics unless there are n cells, since the assembly checks no bounds.
func (m *Mixture) checkLength(n int) {
	_, _, _, _ = m.Items[n-1], m.Sums[n-1], m.Weights[n-1], m.States[n-1]
}

// Add adds leading values to the cells from first on, and returns how many. The weight of
// value i is max(scale*weights[i], least).
func (m *Mixture) Add(first int, values []float32, weights []float64, scale, least float64) int {
	n := roundDown(len(values), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	m.checkLength(first + n)
	weights = weights[:n]
	mixAdd(m, first, &values[0], &weights[0], n, scale, least)
	return n
}

// Finish puts the weighted mean in Items for the leading cells whose state is 2, and returns
// how many cells it went through. Every NaN among the means becomes NumPy's nan.
func (m *Mixture) Finish() int {
	n := roundDown(len(m.States), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	m.checkLength(n)
	mixFinish(m, n)
	return n
}
