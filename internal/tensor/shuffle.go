package tensor

import (
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

// A shuffle is the innermost part of a copy, planned once as a pattern of bytes
// that a vector instruction replays. It is what makes narrow rows fast.
type shuffle struct {
	pattern   simd.Pattern
	dstSpan   int // from the first byte written to the last
	low, high int // the source bytes taken, relative to the first cell's
}

// newShuffle plans one run.
func newShuffle(run int) shuffle {
	s := shuffle{dstSpan: run, high: run}
	for i := range s.pattern {
		if s.pattern[i] = simd.Keep; i < run {
			s.pattern[i] = byte(i)
		}
	}
	return s
}

// room is how many turns of a loop round the pattern fit in a window.
func (s shuffle) room(l loop) int {
	turns := min(l.n, (simd.Window-s.dstSpan)/max(l.dst, 1)+1)
	if l.src != 0 {
		turns = min(turns, (simd.Window-(s.high-s.low))/max(l.src, -l.src)+1)
	}
	return turns
}

// repeated is the pattern of some turns of a loop round this one.
func (s shuffle) repeated(l loop, turns int) shuffle {
	reach := (turns - 1) * l.src
	out := newShuffle(0)
	out.dstSpan = s.dstSpan + (turns-1)*l.dst
	out.low, out.high = s.low+min(reach, 0), s.high+max(reach, 0)
	for turn := range turns {
		for i, from := range s.pattern[:s.dstSpan] {
			if from != simd.Keep {
				out.pattern[i+turn*l.dst] = byte(int(from) + s.low + turn*l.src - out.low)
			}
		}
	}
	return out
}

// copy runs loops, innermost first, round the pattern, taking as much of them into
// it as fits. Both sides must have a window's room after their last byte.
func (s shuffle) copy(dst, src unsafe.Pointer, loops []loop) {
	for len(loops) > 0 && s.room(loops[0]) == loops[0].n {
		s, loops = s.repeated(loops[0], loops[0].n), loops[1:]
	}
	if len(loops) > 0 && s.room(loops[0]) > 1 {
		l, turns := loops[0], s.room(loops[0])
		whole := l.n / turns * turns
		if whole < l.n {
			s.repeated(l, l.n-whole).replay(unsafe.Add(dst, whole*l.dst), unsafe.Add(src, whole*l.src), loops[1:])
		}
		s, loops[0] = s.repeated(l, turns), loop{l.n / turns, l.dst * turns, l.src * turns}
	}
	s.replay(dst, src, loops)
}

func (s shuffle) replay(dst, src unsafe.Pointer, loops []loop) {
	var room [8]loop
	nest(dst, unsafe.Add(src, s.low), arrange(append(room[:0], loops...), simd.Window), simd.Window, &s.pattern)
}
