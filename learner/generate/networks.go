package generate

import "slices"

const doorsBias = `reached(0).
reached(B) :- reached(A), door(D,A,B), opens(D).

#modeh(opens(var(door))).
#modeb(1, unlocked(var(door))).
#modeb(1, jammed(var(door))).
#modeb(1, glazed(var(door))).
#modeb(1, lock(var(door),var(colour)), (positive)).
#modeb(1, badge(var(colour))).
#maxv(2).

`

// doors shows which rooms can be reached, and never which doors open.
func doors(b *builder, examples int) {
	const rooms, doorCount, colours = 6, 9, 3
	b.task.NoConstraints = true
	b.write(doorsBias)
	b.hideRule(2, "opens(D) :- unlocked(D).")
	b.hideRule(4, "opens(D) :- lock(D,C), badge(C), not jammed(D).")
	for range examples {
		s := &scene{}
		unlocked := b.flags(s, "unlocked", doorCount, 0.3)
		jammed := b.flags(s, "jammed", doorCount, 0.3)
		b.flags(s, "glazed", doorCount, 0.5)
		badge := b.flags(s, "badge", colours, 0.6)
		var open [][2]int
		for door := range doorCount {
			to := 1 + door%(rooms-1)
			from, colour := b.IntN(to), b.IntN(colours)
			s.state(true, atom("door", door, from, to))
			s.state(true, atom("lock", door, colour))
			if unlocked[door] || badge[colour] && !jammed[door] {
				open = append(open, [2]int{from, to})
			}
		}
		reached := make([]bool, rooms)
		reached[0] = true
		spread(reached, open)
		for room := 1; room < rooms; room++ {
			s.observe(reached[room], atom("reached", room))
		}
		b.show(s)
	}
}

const pipesBias = `#modeh(supplied(var(node))).
#modeb(1, supplied(var(node)), (positive)).
#modeb(2, pipe(var(node),var(node)), (positive, anti_reflexive)).
#modeb(1, well(var(node))).
#modeb(1, closed(var(node))).
#modeb(1, metered(var(node))).

`

func pipes(b *builder, examples int) {
	const nodes = 8
	b.task.NoConstraints = true
	b.write(pipesBias)
	b.hideRule(2, "supplied(X) :- well(X).")
	b.hideRule(4, "supplied(Y) :- supplied(X), pipe(X,Y), not closed(Y).")
	for range examples {
		s := &scene{}
		supplied := b.flags(s, "well", nodes, 0.2)
		closed := b.flags(s, "closed", nodes, 0.25)
		b.flags(s, "metered", nodes, 0.5)
		spread(supplied, slices.DeleteFunc(b.edges(s, "pipe", nodes, 0.2), func(e [2]int) bool { return closed[e[1]] }))
		for node, holds := range supplied {
			s.observe(holds, atom("supplied", node))
		}
		b.show(s)
	}
}

const transfersBias = `#modeh(transfer(var(stop),var(stop)), (anti_reflexive)).
#modeh(leg(var(stop),var(stop)), (anti_reflexive)).
#modeb(2, leg(var(stop),var(stop)), (positive, anti_reflexive)).
#modeb(2, bus(var(stop),var(stop)), (positive, anti_reflexive)).
#modeb(2, tram(var(stop),var(stop)), (positive, anti_reflexive)).
#modeb(2, ferry(var(stop),var(stop)), (positive, anti_reflexive)).

`

// transfers is learned in length 7 with the predicate leg, and in length 12 without it.
func transfers(b *builder, examples int) {
	const stops = 6
	b.task.NoConstraints = true
	b.task.MaxBodyLength = 2
	b.write(transfersBias)
	b.hideRule(2, "leg(X,Y) :- bus(X,Y).")
	b.hideRule(2, "leg(X,Y) :- tram(X,Y).")
	b.hideRule(3, "transfer(X,Z) :- leg(X,Y), leg(Y,Z).")
	for range examples {
		s := &scene{}
		legs := append(b.edges(s, "bus", stops, 0.12), b.edges(s, "tram", stops, 0.12)...)
		b.edges(s, "ferry", stops, 0.12)
		for from := range stops {
			for to := range stops {
				goesOn := func(leg [2]int) bool { return leg[0] == from && slices.Contains(legs, [2]int{leg[1], to}) }
				s.observe(slices.ContainsFunc(legs, goesOn), atom("transfer", from, to))
			}
		}
		b.show(s)
	}
}

const gameBias = `#modeh(wins(var(state))).
#modeb(2, wins(var(state))).
#modeb(1, move(var(state),var(state)), (positive, anti_reflexive)).
#modeb(1, goal(var(state))).
#modeb(1, marked(var(state))).
#maxv(2).

`

// game has graphs with any number of answer sets. Each example shows part of a set of winning states.
func game(b *builder, examples int) {
	const states = 6
	b.task.NoConstraints = true
	b.write(gameBias)
	b.hideRule(2, "wins(X) :- goal(X).")
	b.hideRule(3, "wins(X) :- move(X,Y), not wins(Y).")
	for range examples {
		s := &scene{}
		goal := b.flags(s, "goal", states, 0.15)
		b.flags(s, "marked", states, 0.5)
		stable := stableWinners(goal, b.edges(s, "move", states, 0.25))
		winners := b.IntN(1 << states)
		if len(stable) > 0 && b.chance(0.6) {
			winners = stable[b.IntN(len(stable))]
		}
		shown := b.IntN(1<<states) | b.IntN(1<<states)
		for state := range states {
			if hasBit(shown, state) {
				s.observe(hasBit(winners, state), atom("wins", state))
			}
		}
		s.negative = !slices.ContainsFunc(stable, func(set int) bool { return set&shown == winners&shown })
		b.show(s)
	}
}

func hasBit(set, i int) bool { return set>>i&1 == 1 }

// stableWinners returns the answer sets of a game, with a bit for each state that wins.
func stableWinners(goal []bool, moves [][2]int) (sets []int) {
	for set := range 1 << len(goal) {
		derived := 0
		for state, isGoal := range goal {
			derived |= count(isGoal) << state
		}
		for _, move := range moves {
			derived |= count(!hasBit(set, move[1])) << move[0]
		}
		if derived == set {
			sets = append(sets, set)
		}
	}
	return sets
}
