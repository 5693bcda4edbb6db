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
		s.pattern[i] = simd.Keep
	}
	for i := range run {
		s.pattern[i] = byte(i)
	}
	return s
}

// stepsThatFit is how many steps of a loop round the pattern fit in a window.
func (s shuffle) stepsThatFit(l loop) int {
	steps := min(l.n, (simd.Window-s.dstSpan)/max(l.dst, 1)+1)
	if l.src != 0 {
		steps = min(steps, (simd.Window-(s.high-s.low))/max(l.src, -l.src)+1)
	}
	return steps
}

// repeated is the pattern of some steps of a loop round this one.
func (s shuffle) repeated(l loop, steps int) shuffle {
	reach := (steps - 1) * l.src
	out := newShuffle(0)
	out.dstSpan = s.dstSpan + (steps-1)*l.dst
	out.low, out.high = s.low+min(reach, 0), s.high+max(reach, 0)
	for step := range steps {
		for i, from := range s.pattern[:s.dstSpan] {
			if from != simd.Keep {
				out.pattern[i+step*l.dst] = byte(int(from) + s.low + step*l.src - out.low)
			}
		}
	}
	return out
}

// copy runs loops, innermost first, round the pattern. It first takes as many of their
// steps into the pattern as fit. Both sides must have a window's room after their last byte.
func (s shuffle) copy(dst, src unsafe.Pointer, loops []loop) {
	for len(loops) > 0 && s.stepsThatFit(loops[0]) == loops[0].n {
		s = s.repeated(loops[0], loops[0].n)
		loops = loops[1:]
	}
	if len(loops) > 0 && s.stepsThatFit(loops[0]) > 1 {
		l, steps := loops[0], s.stepsThatFit(loops[0])
		whole := l.n / steps * steps
		if whole < l.n {
			leftOver := s.repeated(l, l.n-whole)
			leftOver.replay(unsafe.Add(dst, whole*l.dst), unsafe.Add(src, whole*l.src), loops[1:])
		}
		s = s.repeated(l, steps)
		loops[0] = loop{l.n / steps, l.dst * steps, l.src * steps}
	}
	s.replay(dst, src, loops)
}

func (s shuffle) replay(dst, src unsafe.Pointer, loops []loop) {
	var room [8]loop
	arranged := arrange(append(room[:0], loops...), simd.Window)
	runLoops(dst, unsafe.Add(src, s.low), arranged, simd.Window, &s.pattern)
}
