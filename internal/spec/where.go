package spec

import (
	"errors"
	"math/big"
	"strings"

	"example.com/tpad.git/internal/files/input"
)

// Where says which tiles to keep. The zero value keeps all.
type Where struct {
	File   input.Path // the mask of every input
	Folder string     // or else the folder of each one's own
	Cover  *big.Rat   // the share of a core that must be marked; nil for any cell
}

func (f *Flags) parseWhere(p *Parser) Where {
	w := Where{Cover: ValueFlag(p, "cover", parseCover)}
	if f.where == "" {
		if w.Cover != nil {
			p.Fail(errors.New("--cover is a share of the cells that a mask marks, so it needs --where FILE"))
		}
		return w
	}
	if path := input.ParsePath(f.where); path.IsFolder() {
		w.Folder = path.String()
	} else {
		w.File = path
	}
	return w
}

// parseCover is exact, so that 7 cells of 100 are 7%.
func parseCover(text string) (*big.Rat, error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	hundred := big.NewRat(100, 1)
	percent, isNumber := new(big.Rat).SetString(strings.TrimSpace(number))
	if !isPercent || !isNumber || percent.Sign() <= 0 || percent.Cmp(hundred) > 0 {
		return nil, errors.New("write it with a percent sign, above 0% and at most 100%, as in 25%")
	}
	return percent.Quo(percent, hundred), nil
}

// MaskFor is the file that chooses the tiles of the input with the given name, if one does.
func (w Where) MaskFor(name string) (input.Path, bool) {
	if w.Folder != "" {
		return input.PlainOrGzipped(w.Folder, name), true
	}
	return w.File, w.File != input.Path{}
}
