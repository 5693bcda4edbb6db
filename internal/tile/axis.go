// Package tile cuts an array into tiles with halos, and joins such tiles again.
package tile

import (
	"errors"
	"fmt"

	"example.com/tpad.git/internal/tensor"
)

// Last says what happens to the cells that whole steps leave over.
type Last string

const (
	Shift Last = "shift" // one more core, which ends where the axis does
	Pad   Last = "pad"   // one more step, which reaches past the end
	Drop  Last = "drop"  // no core covers them
)

// An Axis is the rule by which one axis is cut: into Parts, or else into cores of one
// length. A tile is its core with the halo on each side. Records store this type.
type Axis struct {
	Parts   int    `json:"parts,omitempty"`
	Core    int    `json:"core,omitempty"`
	Overlap int    `json:"overlap,omitempty"`
	Last    Last   `json:"last,omitempty"`
	Halo    [2]int `json:"halo"`
	// Lead is the padding before an axis that is shorter than its one core.
	Lead int `json:"lead,omitempty"`
}

// longest bounds the lengths in a rule, so that sums of a few cannot overflow.
const longest = 1 << 60

// Check refuses a rule that cannot cut an axis of n cells. The other methods need one that passes.
func (a Axis) Check(n int) error {
	switch {
	case n == 0:
		return errors.New("it is empty, so it has no tiles")
	case min(a.Parts, a.Core, a.Overlap, a.Halo[0], a.Halo[1]) < 0 || max(n, a.Core, a.Halo[0], a.Halo[1]) > longest:
		return errors.New("a length is negative or too large")
	case a.Parts > 0 && (a.Core > 0 || a.Overlap > 0 || a.Last != ""):
		return errors.New("it is cut both into parts and by length")
	case a.Lead < 0 || a.Lead > max(a.Core-n, 0):
		return fmt.Errorf("a lead of %d puts its %d cells outside their core", a.Lead, n)
	case a.Parts > n:
		return fmt.Errorf("%d parts are more than its %d cells", a.Parts, n)
	case a.Parts > 0:
		return nil
	case a.Core <= a.Overlap:
		return fmt.Errorf("an overlap of %d leaves no step for cores of %d", a.Overlap, a.Core)
	case a.Last != Shift && a.Last != Pad && a.Last != Drop:
		return fmt.Errorf("%q is not shift, pad or drop", a.Last)
	case a.Last == Drop && n < a.Core:
		return fmt.Errorf("its %d cells are fewer than a core's %d, so dropping the last leaves no tile", n, a.Core)
	}
	return nil
}

func (a Axis) step() int { return a.Core - a.Overlap }

// Count is the number of tiles along an axis of n cells.
func (a Axis) Count(n int) int {
	switch {
	case a.Parts > 0:
		return a.Parts
	case n <= a.Core:
		return 1
	case a.Last == Drop:
		return (n-a.Core)/a.step() + 1
	}
	return tensor.CeilDiv(n-a.Core, a.step()) + 1
}

// CoreAt is where the core of tile i lies on an axis of n cells. It may reach past either end.
func (a Axis) CoreAt(n, i int) (start, length int) {
	if a.Parts > 0 { // as np.array_split: the first parts take the cells that are left over
		shortest, longer := n/a.Parts, n%a.Parts
		if i < longer {
			return i * (shortest + 1), shortest + 1
		}
		return i*shortest + longer, shortest
	}
	if n <= a.Core {
		return -a.Lead, a.Core
	}
	if a.Last == Shift {
		return min(i*a.step(), n-a.Core), a.Core
	}
	return i * a.step(), a.Core
}
