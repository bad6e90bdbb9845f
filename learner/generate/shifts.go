package generate

const shiftsBias = `#modeha(early(var(person))).
#modeha(late(var(person))).
#modeha(on_call(var(person))).
#modeb(1, staff(var(person)), (positive)).
#modeb(1, away(var(person))).
#modeb(1, senior(var(person))).
#modeb(1, late(var(person)), (positive)).
#maxv(1).

`

// shifts shows whole rotas, of which about half have one entry changed.
func shifts(b *builder, examples int) {
	const people = 3
	b.task.MaxBodyLength = 2
	b.write(shiftsBias)
	b.hideRule(6, "1 { early(P); late(P) } 1 :- staff(P), not away(P).")
	b.hideRule(4, "0 { on_call(P) } 1 :- senior(P), late(P).")
	for range examples {
		s := &scene{}
		b.flags(s, "staff", people, 1)
		away := b.flags(s, "away", people, 0.25)
		senior := b.flags(s, "senior", people, 0.5)
		changed := b.IntN(2 * people)
		for p := range people {
			early := !away[p] && b.chance(0.5)
			late := !away[p] && !early
			onCall := senior[p] && late && b.chance(0.5)
			if p == changed {
				entry := []*bool{&early, &late, &onCall}[b.IntN(3)]
				*entry = !*entry
				s.negative = count(early)+count(late) != count(!away[p]) || onCall && !(senior[p] && late)
			}
			s.observe(early, atom("early", p))
			s.observe(late, atom("late", p))
			s.observe(onCall, atom("on_call", p))
		}
		b.show(s)
	}
}
