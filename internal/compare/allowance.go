package compare

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
)

// An Allowance is how many mismatches a pair may have and still pass. The zero
// Allowance is none.
type Allowance struct {
	cells int
	share *big.Rat // of the compared cells, in place of a count; exact, so 29% of 100 is 29
}

// ParseAllowance reads a count of cells, or a percentage such as 0.5%.
func ParseAllowance(text string) (Allowance, error) {
	number, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%")
	if !isPercentage {
		cells, err := strconv.Atoi(number)
		if err != nil || cells < 0 {
			return Allowance{}, errors.New("it must be a count of cells such as 3, or a percentage such as 0.5%")
		}
		return Allowance{cells: cells}, nil
	}
	share, ok := new(big.Rat).SetString(strings.TrimSpace(number))
	hundred := big.NewRat(100, 1)
	if !ok || share.Sign() < 0 || share.Cmp(hundred) > 0 {
		return Allowance{}, errors.New("a percentage must be a number from 0 to 100")
	}
	return Allowance{share: share.Quo(share, hundred)}, nil
}

// Most is how many of a number of compared cells may differ.
func (a Allowance) Most(compared int) int {
	if a.share == nil {
		return a.cells
	}
	most := big.NewInt(int64(compared))
	most.Mul(most, a.share.Num())
	return int(most.Quo(most, a.share.Denom()).Int64())
}

func (a Allowance) covers(mismatched, compared int) bool { return mismatched <= a.Most(compared) }
