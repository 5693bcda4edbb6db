package render

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// The keys in this file are a promise: scripts depend on them.

// JSON spells one of this file's types on one line.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // type strings start with < or >
	_ = encoder.Encode(value)    // none of these types can fail to encode
	return words.PrintableJSON(strings.TrimSpace(text.String()))
}

// ArrayJSON describes an array, as info --json does.
type ArrayJSON struct {
	Name         string       `json:"name,omitempty"`
	Descr        string       `json:"descr"`
	Shape        tensor.Shape `json:"shape"`
	FortranOrder bool         `json:"fortran_order"`
	Bytes        int          `json:"bytes"`
	Version      string       `json:"version,omitempty"`
}

// NewArrayJSON describes an array that has no name.
func NewArrayJSON(m tensor.Meta) *ArrayJSON {
	return &ArrayJSON{Descr: npy.Descr(m.DType), Shape: m.Shape, FortranOrder: m.Order == tensor.Fortran, Bytes: m.Bytes()}
}

type pairJSON struct {
	Name        string         `json:"name"`
	Equal       bool           `json:"equal"`
	Known       bool           `json:"known,omitempty"`
	Reason      compare.Reason `json:"reason,omitempty"`
	MissingFrom string         `json:"missing_from,omitempty"`
	Got         *ArrayJSON     `json:"got,omitempty"`
	Want        *ArrayJSON     `json:"want,omitempty"`
	Compared    int            `json:"compared"`
	Mismatched  int            `json:"mismatched"`
	UnusedBytes int            `json:"in_unused_bytes,omitempty"`
	MaxAbs      any            `json:"max_abs,omitempty"`
	MaxRel      any            `json:"max_rel,omitempty"`
	MaxULP      *uint64        `json:"max_ulp,omitempty"`
	RMS         any            `json:"rms,omitempty"`
	Cosine      any            `json:"cosine,omitempty"`
	SNR         any            `json:"snr_db,omitempty"`
	Atol        json.Number    `json:"passing_atol,omitempty"`
	First       *mismatchJSON  `json:"first,omitempty"`
	Worst       *mismatchJSON  `json:"worst,omitempty"`
	Mismatches  []mismatchJSON `json:"mismatches,omitempty"`
	Box         [][2]int       `json:"box,omitempty"`
	Border      *int           `json:"border,omitempty"`
	Interior    *int           `json:"interior,omitempty"`
	Hint        hintJSON       `json:"hint,omitempty"`
	Explanation []string       `json:"explanation,omitempty"`
}

// hintJSON has one key.
type hintJSON map[compare.HintKind][]int

type mismatchJSON struct {
	Index []int  `json:"index"`
	Got   string `json:"got"`
	Want  string `json:"want"`
}

// PairJSON describes a pair as compare --json does, listing at most limit
// mismatches. The keys "first" and "worst" do not depend on the limit.
func PairJSON(p compare.Pair, limit int) string {
	out := pairJSON{Name: p.Name, Equal: p.Equal(), Reason: p.Reason, Compared: p.Compared, Mismatched: p.Mismatched}
	out.Known, out.Explanation, out.UnusedBytes = p.Known, p.Explanation, p.InUnusedBytes
	switch p.Reason {
	case compare.Missing:
		out.MissingFrom = "got"
		if p.OnlyGot {
			out.MissingFrom = "want"
		}
	case compare.Shape, compare.DType:
		out.Got, out.Want = NewArrayJSON(p.Got), NewArrayJSON(p.Want)
	}
	if p.Hint.Kind != compare.NoHint {
		out.Hint = hintJSON{p.Hint.Kind: append([]int{}, p.Hint.List...)} // [] for a scalar, never null
	}
	if p.Mismatched > 0 {
		out.addMismatches(p, limit)
	}
	if p.Equal() || p.Reason == compare.Values {
		out.addErrors(p)
	}
	return JSON(out)
}

// addErrors adds what is known of any pair that was compared cell by cell.
func (out *pairJSON) addErrors(p compare.Pair) {
	out.MaxAbs = number(p.MaxAbs.String())
	out.MaxRel = number(dtype.SpellFloat(p.MaxRel))
	if p.Got.DType.IsFloating() || p.MaxULP > 0 {
		out.MaxULP = &p.MaxULP
	}
	if m := p.Metrics; m != nil {
		out.RMS = number(dtype.SpellFloat(m.RMS))
		out.Cosine = number(dtype.SpellFloat(m.Cosine))
		out.SNR = number(dtype.SpellFloat(m.SNR))
	}
	if p.Border != nil {
		out.Border = &p.InBorder
		out.Interior = new(p.Mismatched - p.InBorder)
	}
}

func (out *pairJSON) addMismatches(p compare.Pair, limit int) {
	convert := func(m compare.Mismatch) mismatchJSON {
		index := append([]int{}, m.Index...) // [] for a scalar, never null
		return mismatchJSON{index, unquoted(m.Got), unquoted(m.Want)}
	}
	out.First, out.Worst = new(convert(p.First[0])), new(convert(p.Worst))
	for _, m := range p.First[:min(limit, len(p.First))] {
		out.Mismatches = append(out.Mismatches, convert(m))
	}
	for axis, least := range p.Least {
		out.Box = append(out.Box, [2]int{least, p.Most[axis] + 1})
	}
	if p.CanPass() {
		out.Atol = json.Number(p.PassingAtol.String())
	}
}

// number keeps "inf", "-inf" and "nan" as strings, since JSON has no such numbers.
func number(text string) any {
	if text == "inf" || text == "-inf" || text == "nan" {
		return text
	}
	return json.Number(text)
}

// unquoted removes the quotes from a spelled text value, unless it is not valid UTF-8.
func unquoted(value string) string {
	if text, err := strconv.Unquote(value); err == nil && utf8.ValidString(text) {
		return text
	}
	return value
}
