package words

import (
	"cmp"
	"strings"
)

// CompareNaturally orders names as people do: digits count as numbers, so s2 comes before s10.
func CompareNaturally(a, b string) int {
	restA, restB := a, b
	for restA != "" && restB != "" {
		digitsA, digitsB := leadingDigits(restA), leadingDigits(restB)
		if digitsA == "" || digitsB == "" {
			if restA[0] != restB[0] {
				return cmp.Compare(restA[0], restB[0])
			}
			restA, restB = restA[1:], restB[1:]
			continue
		}
		numberA, numberB := strings.TrimLeft(digitsA, "0"), strings.TrimLeft(digitsB, "0")
		if order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), strings.Compare(numberA, numberB)); order != 0 {
			return order
		}
		restA, restB = restA[len(digitsA):], restB[len(digitsB):]
	}
	return cmp.Or(cmp.Compare(len(restA), len(restB)), strings.Compare(a, b))
}

// WithoutNumbers puts one 0 in the place of each run of digits. Names that differ only in
// their numbers are then the same.
func WithoutNumbers(name string) string {
	var pattern strings.Builder
	for name != "" {
		if digits := leadingDigits(name); digits != "" {
			pattern.WriteByte('0')
			name = name[len(digits):]
		} else {
			pattern.WriteByte(name[0])
			name = name[1:]
		}
	}
	return pattern.String()
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end]
}
