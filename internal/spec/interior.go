package spec

import (
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// dilate applies --interior, and also returns the gap on each axis. The axes go in
// order, so later ones own the crossings.
func (s *Spec) dilate(a tensor.Array, chosen table.Axes) (tensor.Array, []int, error) {
	if !s.Interior.Given() {
		return a, nil, nil
	}
	entries, err := s.Interior.Spread(chosen)
	if err != nil {
		return a, nil, err
	}
	values, err := s.Value.Spread(chosen)
	if err != nil {
		return a, nil, err
	}
	gaps, constants := make([]int, len(entries)), constantCache{}
	for axis, entry := range entries {
		gaps[axis] = table.Or(entry, 0)
		if gaps[axis] == 0 {
			continue
		}
		item, err := constants.encode(table.Or(values[axis][pad.Before], defaultValue), a.DType)
		if err != nil {
			return a, nil, err
		}
		a, err = transform.Dilate(a, axis, gaps[axis], item)
		if err != nil {
			return a, nil, err
		}
	}
	return a, gaps, nil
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
