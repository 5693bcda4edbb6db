package spec

import (
	"fmt"
	"strings"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
)

// A Mode is one of np.pad's, or the odd kind of a mirror.
type Mode struct {
	pad.Mode
	Odd bool
}

func (m Mode) String() string {
	if m.Odd {
		return m.Mode.String() + "-odd"
	}
	return m.Mode.String()
}

// Round is how many cells a mode can take from an axis of n before it must turn or start again.
func Round(mode pad.Mode, n int) int {
	if mode == pad.Reflect {
		return n - 1
	}
	return n
}

// FirstRound is how much of a side one mirror image or repeat of n cells can fill. In
// the other modes that is its whole width.
func FirstRound(mode pad.Mode, n, width int) int {
	if mode.IsMirror() || mode == pad.Wrap {
		return max(Round(mode, n), 0)
	}
	return max(width, 0)
}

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
