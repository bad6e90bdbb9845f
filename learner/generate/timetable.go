package generate

import (
	"fmt"
	"slices"
	"strings"
)

// The classes that a slot can hold, in the order of the hidden theory's levels.
const (
	lab = iota
	seminar
	lecture
)

type slot struct{ day, period, class int }

// booking is what an example says of a slot.
type booking int

const (
	open booking = iota
	booked
	free
)

const timetableBias = `
#modeo(2, booked(var(day),var(period)), (positive)).
#modeo(1, holds(var(day),var(period),const(class)), (positive)).
#modeo(1, var(day) != var(day)).
#modeo(1, var(period) != var(period)).
#constant(class, lab).
#constant(class, seminar).
#weight(1).
#weight(-1).
#maxv(3).
#maxp(3).

`

func timetable(b *builder, orderings int) {
	days := min(3+orderings/20, 5)
	periods := min(4+orderings/13, 7)
	b.line("day(1..%d).\nperiod(1..%d).\n0 { booked(D,P) } 1 :- day(D), period(P).", days, periods)
	week := make([]slot, days*periods)
	for i, place := range b.Perm(len(week)) {
		week[i] = slot{day: i/periods + 1, period: i%periods + 1, class: count(place >= 2) + count(place >= 5)}
		b.line("holds(%d,%d,%s).", week[i].day, week[i].period, []string{"lab", "seminar", "lecture"}[week[i].class])
	}
	b.write(timetableBias)
	b.hide([]string{"booked(D,P)", "holds(D,P,lab)"}, "1", 3, "D", "P")
	b.hide([]string{"booked(D,P)", "holds(D,P,seminar)"}, "-1", 2, "D", "P")
	b.hide([]string{"booked(D,P)", "booked(D,Q)", "P != Q"}, "1", 1, "D", "P", "Q")

	// Each level in turn decides a cautious and a brave ordering.
	for b.pairs < orderings {
		level := b.pairs / 2 % 3
		cautious := b.pairs%2 == 0
		first, second := b.plan(week, level, 0.3), b.plan(week, level, 0.7)
		firstCosts, secondCosts := extremeCosts(week, first, cautious), extremeCosts(week, second, !cautious)
		if slices.Equal(firstCosts[:level], secondCosts[:level]) && firstCosts[level] < secondCosts[level] {
			b.order(labelling{cautious: cautious}, b.planExample(week, first), b.planExample(week, second), -1)
		}
	}
}

// plan fixes the slots that bear on levels above the given one, most of those
// on it, and few others. A lecture is booked with the given chance.
func (b *builder) plan(week []slot, level int, lectures float64) []booking {
	plan := make([]booking, len(week))
	for i, s := range week {
		if s.class < level || s.class == level && b.chance(0.6) || b.chance(0.12) {
			plan[i] = free
			if s.class == lecture && b.chance(lectures) || s.class != lecture && b.chance(0.5) {
				plan[i] = booked
			}
		}
	}
	return plan
}

// extremeCosts returns the costs of a plan's best or worst answer set. The best
// books an open slot just if it holds a seminar, and the worst does the opposite.
func extremeCosts(week []slot, plan []booking, worst bool) []int {
	costs := make([]int, 3)
	perDay := map[int]int{}
	for i, s := range week {
		if plan[i] == booked || plan[i] == open && (s.class == seminar) != worst {
			costs[0] += count(s.class == lab)
			costs[1] -= count(s.class == seminar)
			costs[2] += 2 * perDay[s.day]
			perDay[s.day]++
		}
	}
	return costs
}

func (b *builder) planExample(week []slot, plan []booking) (id string) {
	var atoms [3][]string
	for i, s := range week {
		atoms[plan[i]] = append(atoms[plan[i]], fmt.Sprintf("booked(%d,%d)", s.day, s.period))
	}
	return b.example(strings.Join(atoms[booked], ", "), strings.Join(atoms[free], ", "), "")
}
