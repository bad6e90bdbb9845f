package generate

import "fmt"

const journeysBias = `#modeo(1, mode(var(leg),const(mode)), (positive)).
#modeo(1, distance(var(leg),var(length)), (positive)).
#modeo(1, crime(var(leg),var(rating)), (positive)).
#modeo(1, var(rating) > const(threshold)).
#constant(mode, walk).
#constant(mode, cycle).
#constant(mode, bus).
#constant(mode, tram).
#constant(threshold, 2..4).
#weight(length).
#weight(1).
#weight(-1).
#maxv(2).
#maxp(3).

`

func journeys(b *builder, orderings int) {
	b.write(journeysBias)
	modes := []string{"walk", "cycle", "bus", "tram"}
	b.Shuffle(len(modes), func(i, j int) { modes[i], modes[j] = modes[j], modes[i] })
	threshold := b.between(2, 4)
	by := func(mode int) string { return "mode(L," + modes[mode] + ")" }
	b.hide([]string{by(0), "crime(L,C)", fmt.Sprint("C > ", threshold)}, "1", 3, "L", "C")
	b.hide([]string{by(1)}, "1", 2, "L")
	b.hide([]string{by(2), "distance(L,D)"}, "D", 1, "L", "D")

	journey := func() *state {
		s := &state{costs: make([]int, 3)}
		for leg := range b.between(2, 4) {
			mode := b.IntN(len(modes))
			distance := b.between(1, 20)
			crime := b.between(1, 5)
			s.context += fmt.Sprintf("mode(%d,%s). distance(%[1]d,%[3]d). crime(%[1]d,%[4]d). ",
				leg+1, modes[mode], distance, crime)
			s.costs[0] += count(mode == 0 && crime > threshold)
			s.costs[1] += count(mode == 1)
			s.costs[2] += count(mode == 2) * distance
		}
		return s
	}
	draw := func() (*state, *state) { return journey(), journey() }
	b.label(orderings, labelling{penalty: 2, noise: 0.05, ties: true}, draw)
}
