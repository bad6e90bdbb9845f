package sat

import "math/bits"

// hasDigit reports whether n has a one in that binary place.
func hasDigit(n int64, place int) bool { return n>>place&1 == 1 }

// addUp returns the binary digits, lowest first, of a sum with positive weights.
func (f *Formula) addUp(terms []Term) []Lit {
	var total int64
	for _, t := range terms {
		total += t.Weight
	}
	digits := make([]Lit, bits.Len64(uint64(total)))
	var carries []Lit
	for place := range digits {
		column := carries
		carries = nil
		for _, t := range terms {
			if hasDigit(t.Weight, place) {
				column = append(column, t.Lit)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, False)
		}
		for len(column) > 1 {
			sum, carry := f.fullAdder(column[0], column[1], column[2])
			column = append(column[3:], sum)
			carries = append(carries, carry)
		}
		digits[place] = column[0]
	}
	return digits
}

func (f *Formula) fullAdder(a, b, c Lit) (sum, carry Lit) {
	sum = f.NewLit()
	carry = f.NewLit()
	f.forceAdder(a, b, c, sum, carry)
	// An adder is its own dual.
	f.forceAdder(a.Not(), b.Not(), c.Not(), sum.Not(), carry.Not())
	return sum, carry
}

// forceAdder makes sum and carry hold where a full adder sets them.
func (f *Formula) forceAdder(a, b, c, sum, carry Lit) {
	f.Add(-a, -b, -c, sum)
	f.Add(-a, b, c, sum)
	f.Add(a, -b, c, sum)
	f.Add(a, b, -c, sum)
	f.Add(-a, -b, carry)
	f.Add(-a, -c, carry)
	f.Add(-b, -c, carry)
}

// bitsAtMost compares a binary number with a constant of no more digits.
func (f *Formula) bitsAtMost(digits []Lit, k int64) Lit {
	atMost := True
	for place, digit := range digits {
		if hasDigit(k, place) {
			atMost = f.Or(digit.Not(), atMost)
		} else {
			atMost = f.And(digit.Not(), atMost)
		}
	}
	return atMost
}

// bitsLess compares two binary numbers of equal length.
func (f *Formula) bitsLess(a, b []Lit) Lit {
	less := False
	for i := range a {
		less = f.Or(f.And(a[i].Not(), b[i]), f.And(less, f.Or(a[i].Not(), b[i])))
	}
	return less
}
