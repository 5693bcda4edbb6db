package tile

import "math"

// A Blend says what a cell gets where cores overlap.
type Blend string

const (
	Crop     Blend = "crop" // a copy from the nearer core
	Mean     Blend = "mean"
	Hann     Blend = "hann"
	Gaussian Blend = "gaussian"
)

// weight is that of cell j of a core of k, along one axis.
func (b Blend) weight(j, k int) float64 {
	switch b {
	case Hann:
		sine := math.Sin(math.Pi * float64(j+1) / float64(k+1))
		return sine * sine
	case Gaussian:
		distance, sigma := float64(j)-float64(k-1)/2, float64(k)/8
		return math.Exp(-float64(distance*distance) / float64(2*float64(sigma*sigma)))
	}
	return 1
}

// leastWeight is what a product of weights is raised to.
func (b Blend) leastWeight() float64 {
	if b == Gaussian {
		return 0.001
	}
	return 0
}

// A profile gives the weights along one axis of the cores.
type profile struct {
	blend Blend
	table []float64 // for the cores of its length, unless they are very long
}

func newProfile(blend Blend, line Line, longestTable int) profile {
	if !line.isCut {
		return profile{blend: Mean}
	}
	p := profile{blend: blend}
	from, to := line.core(0)
	if k := to - from; k <= longestTable {
		for j := range k {
			p.table = append(p.table, blend.weight(j, k))
		}
	}
	return p
}

func (p profile) at(j, k int) float64 {
	if k == len(p.table) {
		return p.table[j]
	}
	return p.blend.weight(j, k)
}

// fill stores the weights of a core of k cells, from cell j on.
func (p profile) fill(weights []float64, j, k int) {
	if k == len(p.table) {
		copy(weights, p.table[j:])
		return
	}
	for i := range weights {
		weights[i] = p.blend.weight(j+i, k)
	}
}
