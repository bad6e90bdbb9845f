package grow

// Slab hands out many short slices from a few large allocations. The zero value is ready for use.
type Slab[E any] struct {
	free []E
	size int // of the last allocation
}

// Make returns n zero values, with no room to append.
func (s *Slab[E]) Make(n int) []E {
	const least, most = 16, 4096
	if n > len(s.free) {
		s.size = min(max(2*s.size, least), most)
		s.free = make([]E, max(s.size, n))
	}
	made := s.free[:n:n]
	s.free = s.free[n:]
	return made
}

// Copy returns a copy of some values.
func (s *Slab[E]) Copy(values ...E) []E {
	made := s.Make(len(values))
	copy(made, values)
	return made
}
