package generate

import (
	"fmt"
	"slices"
)

const rosterRules = `nurse(1..3).
day(1..5).
shift(early). shift(late). shift(night).
1 { works(N,D,S) : nurse(N) } 1 :- day(D), shift(S).
:- works(N,D,S), works(N,D,T), S != T.
next(D,D+1) :- day(D), day(D+1).
weekend(D) :- day(D), D > 3.
senior(1).

#modeo(2, works(var(n),var(d),const(s)), (positive)).
#modeo(1, next(var(d),var(d)), (positive, anti_reflexive)).
#modeo(1, weekend(var(d))).
#modeo(1, senior(var(n))).
#constant(s, early).
#constant(s, late).
#constant(s, night).
#weight(1).
#weight(-1).
#maxv(3).
#maxp(3).

`

// Days and nurses are numbered from 0 here, and from 1 in the task.
const (
	rosterDays      = 5
	firstWeekendDay = 3
	seniorNurse     = 0
)

// rosterWeek holds the nurse for each day and shift.
type rosterWeek [rosterDays][]int

func roster(b *builder, orderings int) {
	b.write(rosterRules)
	shifts := []string{"early", "late", "night"}
	b.Shuffle(len(shifts), func(i, j int) { shifts[i], shifts[j] = shifts[j], shifts[i] })
	works := func(day string, shift int) string { return fmt.Sprintf("works(N,%s,%s)", day, shifts[shift]) }
	b.hide([]string{works("D", 0), "next(D,E)", works("E", 1)}, "1", 3, "N", "D", "E")
	b.hide([]string{works("D", 0), "senior(N)"}, "1", 2, "N", "D")
	b.hide([]string{works("D", 2), "weekend(D)", "senior(N)"}, "-1", 1, "N", "D")

	for b.pairs < orderings {
		how := labelling{penalty: 2, noise: 0.03, cautious: b.chance(0.5)}
		b.labelOpen(how, func() (first, second *openExample) {
			return b.partialRoster(shifts), b.partialRoster(shifts)
		})
	}
}

// partialRoster leaves up to two days open, and observes every way to fill them.
func (b *builder) partialRoster(shifts []string) *openExample {
	e := &openExample{}
	openDays := b.Perm(rosterDays)[:b.IntN(3)]
	var week rosterWeek
	for day := range week {
		week[day] = b.Perm(len(shifts))
		if slices.Contains(openDays, day) {
			continue
		}
		for shift, nurse := range week[day] {
			e.inclusions = append(e.inclusions, fmt.Sprintf("works(%d,%d,%s)", nurse+1, day+1, shifts[shift]))
		}
	}
	week.observeAll(e, openDays)
	return e
}

func (w rosterWeek) observeAll(e *openExample, openDays []int) {
	if len(openDays) == 0 {
		e.observe(w.costs()...)
		return
	}
	for range permutations(w[openDays[0]]) {
		w.observeAll(e, openDays[1:])
	}
}

// costs returns what the hidden theory makes of the week.
func (w rosterWeek) costs() []int {
	costs := make([]int, 3)
	for day, nurses := range w {
		costs[0] += count(day+1 < len(w) && nurses[0] == w[day+1][1])
		costs[1] += count(nurses[0] == seniorNurse)
		costs[2] -= count(day >= firstWeekendDay && nurses[2] == seniorNurse)
	}
	return costs
}
