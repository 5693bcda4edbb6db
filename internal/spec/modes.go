package spec

import (
	"fmt"
	"strings"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
)

// ModeNames lists the modes by their NumPy names.
func ModeNames() []string {
	var names []string
	for _, mode := range pad.Modes() {
		names = append(names, mode.String())
	}
	return names
}

// ParseMode reads a mode by NumPy's name for it or by another library's. A bare
// "reflect" is always NumPy's, although SciPy and OpenCV use the word for symmetric.
func ParseMode(e table.Entry) (pad.Mode, error) {
	name := strings.ReplaceAll(strings.ToLower(e.Text), "-", "_")
	switch strings.TrimPrefix(name, "cv2.") {
	case "grid_constant", "border_constant":
		return pad.Constant, nil
	case "replicate", "replication", "nearest", "border_replicate":
		return pad.Edge, nil
	case "reflection", "mirror", "border_reflect_101", "border_reflect101", "border_default":
		return pad.Reflect, nil
	case "grid_mirror", "border_reflect":
		return pad.Symmetric, nil
	case "circular", "periodic", "grid_wrap", "border_wrap":
		return pad.Wrap, nil
	case "max":
		return pad.Maximum, nil
	case "min":
		return pad.Minimum, nil
	}
	for _, mode := range pad.Modes() {
		if name == mode.String() {
			return mode, nil
		}
	}
	return 0, fmt.Errorf("unknown mode %q; the modes are %s", e.Text, strings.Join(ModeNames(), ", "))
}
