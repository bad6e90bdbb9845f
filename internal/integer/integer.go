// Package integer has the arithmetic that the standard library lacks for machine integers.
package integer

// GCD is the greatest common divisor, which is never negative. GCD(0, 0) is 0.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
