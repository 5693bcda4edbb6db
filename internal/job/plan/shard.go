package plan

import (
	"errors"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/tensor"
)

// A Shard is every Nth unit, starting at one of the first N. The zero Shard is all of them.
type Shard struct{ first, stride int }

// ParseShard reads K/N.
func ParseShard(text string) (Shard, error) {
	const bits = 31
	k, n, _ := strings.Cut(text, "/")
	first, firstErr := strconv.ParseUint(strings.TrimSpace(k), 10, bits)
	stride, strideErr := strconv.ParseUint(strings.TrimSpace(n), 10, bits)
	if firstErr != nil || strideErr != nil || first >= stride {
		return Shard{}, errors.New("write it as K/N, with K from 0 to N-1")
	}
	return Shard{int(first), int(stride)}, nil
}

// Stride is the number of shards.
func (s Shard) Stride() int { return max(s.stride, 1) }

// count is how many out of a number of units belong to the shard.
func (s Shard) count(units int) int { return tensor.CeilDiv(max(units-s.first, 0), s.Stride()) }

// nth is the number, among all units, of the shard's unit i.
func (s Shard) nth(i int) int { return s.first + i*s.Stride() }

func (s Shard) has(unit int) bool { return unit%s.Stride() == s.first }

// after is the same shard of the units that follow a number of others, counted from 0 again.
func (s Shard) after(units int) Shard {
	s.first = (s.first + s.Stride() - units%s.Stride()) % s.Stride()
	return s
}
