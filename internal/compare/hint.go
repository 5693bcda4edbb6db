package compare

// A Hint says how got can be rearranged to match want. The zero Hint is none.
type Hint struct {
	Kind HintKind
	List []int
}

// A HintKind says what a Hint's list holds.
type HintKind string

const (
	NoHint    HintKind = ""
	Reshape   HintKind = "reshape"   // want's shape
	Transpose HintKind = "transpose" // the axes for np.transpose
	Flip      HintKind = "flip"      // the axes for np.flip
	Shift     HintKind = "shift"     // got[i + list] matches want[i]
)
