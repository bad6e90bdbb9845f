package generate

const commutesBias = `#modeh(risky(var(leg))).
#modeb(1, walk(var(leg))).
#modeb(1, cycle(var(leg))).
#modeb(1, dark(var(leg))).
#modeb(1, lane(var(leg))).
#modeb(1, steep(var(leg))).

#modeo(1, risky(var(leg)), (positive)).
#modeo(1, steep(var(leg)), (positive)).
#modeo(1, walk(var(leg)), (positive)).
#modeo(1, minutes(var(leg),var(time)), (positive)).
#weight(1).
#weight(time).
#maxp(2).
#maxv(2).

`

// commutes prefers few risky legs, and then a short time. Only the orderings tell what is risky.
func commutes(b *builder, orderings int) {
	const legs = 3
	b.task.NoConstraints = true
	b.task.MaxBodyLength = 2
	b.task.MaxLength = 2
	b.write(commutesBias)
	b.hideRule(3, "risky(L) :- walk(L), dark(L).")
	b.hideRule(3, "risky(L) :- cycle(L), not lane(L).")
	b.hide([]string{"risky(L)"}, "1", 2, "L")
	b.hide([]string{"minutes(L,M)"}, "M", 1, "L", "M")
	commute := func() *state {
		s := &scene{}
		dark := b.flags(s, "dark", legs, 0.5)
		lane := b.flags(s, "lane", legs, 0.5)
		b.flags(s, "steep", legs, 0.3)
		risky, total := 0, 0
		for leg := range legs {
			mode := []string{"walk", "cycle", "bus"}[b.IntN(3)]
			minutes := b.between(2, 20)
			s.state(true, atom(mode, leg))
			s.state(true, atom("minutes", leg, minutes))
			risky += count(mode == "walk" && dark[leg] || mode == "cycle" && !lane[leg])
			total += minutes
		}
		return &state{context: s.context(), costs: []int{risky, total}}
	}
	pair := func() (first, second *state) { return commute(), commute() }
	b.label(orderings, labelling{penalty: 3, noise: 0.05}, pair)
}
