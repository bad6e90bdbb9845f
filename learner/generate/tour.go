package generate

import "fmt"

const tourRules = `1 { go(X,Y) : road(X,Y,D) } 1 :- town(X).
1 { go(X,Y) : road(X,Y,D) } 1 :- town(Y).
seen(Y) :- go(1,Y).
seen(Y) :- seen(X), go(X,Y).
:- town(X), not seen(X).
leg(X,D) :- go(X,Y), road(X,Y,D).

#modeo(1, leg(var(town),var(km)), (positive)).
#weight(km).
#weight(1).
#maxp(1).

`

func tour(b *builder, orderings int) {
	towns := 15
	if orderings > 4 {
		towns = 30
	}
	b.tours(orderings, towns)
}

// tours prefers some tour with two given legs to one given tour. One ordering in
// ten gives both tours in full, which tells shorter from longer.
func (b *builder) tours(orderings, towns int) {
	b.line("town(1..%d).", towns)
	roads := b.roads(towns)
	b.write(tourRules)
	b.hide([]string{"leg(X,D)"}, "D", 1, "X", "D")

	for b.pairs < orderings {
		legs := 2
		if b.pairs%10 == 0 {
			legs = towns
		}
		b.labelOpen(labelling{}, func() (first, second *openExample) {
			return b.roundTrip(roads, legs), b.roundTrip(roads, towns)
		})
	}
}

// roads puts the towns on a street grid, and writes and returns their distances.
// No two share a row or a column, so some tours are longer than others.
func (b *builder) roads(towns int) [][]int {
	const side = 100
	x, y := b.Perm(side), b.Perm(side)
	distance := func(a, b int) int { return max(a, b) - min(a, b) }
	roads := make([][]int, towns)
	for from := range roads {
		for to := range towns {
			km := distance(x[from], x[to]) + distance(y[from], y[to])
			roads[from] = append(roads[from], km)
			if from != to {
				b.line("road(%d,%d,%d).", from+1, to+1, km)
			}
		}
	}
	return roads
}

// roundTrip observes a random tour, and fixes so many of its first legs.
func (b *builder) roundTrip(roads [][]int, legs int) *openExample {
	e := &openExample{}
	route := b.Perm(len(roads))
	length := 0
	for i, from := range route {
		to := route[(i+1)%len(route)]
		length += roads[from][to]
		if i < legs {
			e.inclusions = append(e.inclusions, fmt.Sprintf("go(%d,%d)", from+1, to+1))
		}
	}
	e.observe(length)
	return e
}
