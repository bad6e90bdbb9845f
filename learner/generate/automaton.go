package generate

const automatonRules = `at(0,0).
at(T+1,R) :- at(T,Q), letter(T,L), step(Q,L,R).
accepted :- length(T), at(T,Q), final(Q).
:- step(Q,L,R), step(Q,L,S), R < S.

`

// automaton labels words by a random automaton in which each state can be reached.
func automaton(b *builder, examples int) {
	const letters = 2
	states := min(3+examples/150, 8)
	b.write(automatonRules)
	steps := make([][letters]int, states)
	final := make([]bool, states)
	for q := range states {
		steps[q] = [letters]int{b.IntN(states), b.IntN(states)}
		steps[q][b.IntN(letters)] = (q + 1) % states
		final[q] = q == states-1 || q > 0 && b.chance(0.4)
		b.line("1 ~ %s.", atom("final", q))
		if final[q] {
			b.hideRule(1, atom("final", q)+".")
		}
		for letter, next := range steps[q] {
			b.hideRule(1, atom("step", q, letter, next)+".")
			for r := range states {
				b.line("1 ~ %s.", atom("step", q, letter, r))
			}
		}
	}
	for range examples {
		s := &scene{}
		length := b.between(1, 2*states+2)
		s.state(true, atom("length", length))
		q := 0
		for t := range length {
			letter := b.IntN(letters)
			s.state(true, atom("letter", t, letter))
			q = steps[q][letter]
		}
		s.observe(final[q], "accepted")
		b.show(s)
	}
}
