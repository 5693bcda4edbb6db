package simd

// Rows say where some rows of values go in an array of sums, and how each value is weighed.
// The weight of value i of row r is max(Scales[r]*Weights[i], Least). The assembly depends
// on the order of the fields.
type Rows struct {
	Starts  []int // of each row among the sums, in rising order
	Scales  []float64
	Weights []float64
	Least   float64
}

// AddWeighted adds weighted rows of values to sums, and reports whether there is a kernel for
// that. The rows of values start step apart, which may be 0.
func AddWeighted(sums, values []float64, step int, rows *Rows) bool {
	count, n := len(rows.Starts), len(rows.Weights)
	if !hasAVX2() || count == 0 || n == 0 {
		return false
	}
	_, _, _ = sums[rows.Starts[count-1]+n-1], values[(count-1)*step+n-1], rows.Scales[count-1] // the assembly checks no bounds
	addWeighted(&sums[0], &values[0], step, rows)
	return true
}

// Divide divides leading sums by their totals, and returns how many. It also reports whether
// any of those quotients is NaN.
func Divide(sums, totals []float64) (done int, hasNaN bool) {
	n := roundDown(len(sums), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0, false
	}
	totals = totals[:n]
	return n, divide(&sums[0], &totals[0], n)
}

// KeepGreater is one step of np.argmax, for leading scores, and returns how many. Where a score
// beats the best so far, it takes its place, and the index is noted. NaN beats every number.
func KeepGreater(best []float32, indices []uint32, scores []float32, index uint32) int {
	const float32sPerVector = 8
	n := roundDown(len(scores), float32sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	best, indices = best[:n], indices[:n]
	keepGreater(&best[0], &indices[0], &scores[0], n, index)
	return n
}
