package spec

import (
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// gaps resolves --interior to the gap on each axis, or to nil if it was not given.
func (s *Spec) gaps(chosen table.Axes) ([]int, error) {
	if !s.Interior.Given() {
		return nil, nil
	}
	entries, err := s.Interior.Spread(chosen)
	gaps := make([]int, len(entries))
	for axis, entry := range entries {
		gaps[axis] = table.Or(entry, 0)
	}
	return gaps, err
}

// dilate puts in the gaps. The axes go in order, so later ones own the crossings.
func (p Pad) dilate(a tensor.Array) (tensor.Array, error) {
	if p.Gaps == nil {
		return a, nil
	}
	values, err := p.Value.Spread(p.axes(len(a.Shape)))
	if err != nil {
		return a, err
	}
	constants := constantCache{}
	for axis, gap := range p.Gaps {
		if gap == 0 {
			continue
		}
		item, err := constants.encode(table.Or(values[axis][pad.Before], defaultValue), a.DType)
		if err != nil {
			return a, err
		}
		a, err = transform.Dilate(a, axis, gap, item)
		if err != nil {
			return a, err
		}
	}
	return a, nil
}

// letCropsPassTheData follows ONNX and XLA, where a crop may go on into the constant
// that pads the other side.
func letCropsPassTheData(axes []pad.Axis, shape tensor.Shape) {
	for i, axis := range axes {
		before, after := axis.Sides[pad.Before], axis.Sides[pad.After]
		passesBefore := before.Width < -shape[i] && after.Mode == pad.Constant
		passesAfter := after.Width < -shape[i] && before.Mode == pad.Constant
		axes[i].CropLast = passesBefore || passesAfter
	}
}
