package dtype

// Limits are the notable positive values of a float format.
type Limits struct{ LeastSubnormal, GreatestSubnormal, LeastNormal, Greatest float64 }

// Limits returns the format's limits.
func (f *FloatFormat) Limits() Limits {
	leastNormal := uint64(1) << (f.Digits - 1)
	return Limits{f.decode(1), f.decode(leastNormal - 1), f.decode(leastNormal), f.decode(f.greatest)}
}
