package generate

import (
	"iter"
	"slices"
)

const (
	guests = 5
	tables = 3
)

const seatingBias = `1 { sits(G,T) : table(T) } 1 :- guest(G).

#modeb(2, sits(var(guest),var(table)), (positive)).
#modeb(1, rivals(var(guest),var(guest)), (positive, anti_reflexive)).
#modeb(1, friends(var(guest),var(guest)), (positive, anti_reflexive)).
#modeb(1, child(var(guest))).
#modeb(1, bar(var(table))).
#modeb(1, draughty(var(table))).

`

const banquetBias = `#modeo(2, sits(var(guest),var(table)), (positive)).
#modeo(1, friends(var(guest),var(guest)), (positive, anti_reflexive)).
#modeo(1, draughty(var(table)), (positive)).
#modeo(1, child(var(guest)), (positive)).
#weight(1).
#weight(-1).
#maxp(2).

`

// party is the context of an example.
type party struct {
	scene
	rivals, friends      [][2]int
	child, bar, draughty []bool
}

// plan has the table of each guest, or unseated.
type plan [guests]int

const unseated = -1

func (b *builder) party() *party {
	p := &party{}
	p.rivals = b.edges(&p.scene, "rivals", guests, 0.12)
	p.friends = b.edges(&p.scene, "friends", guests, 0.12)
	p.child = b.flags(&p.scene, "child", guests, 0.3)
	p.bar = b.flags(&p.scene, "bar", tables, 0.35)
	p.draughty = b.flags(&p.scene, "draughty", tables, 0.35)
	return p
}

// partialPlan seats all but so many guests, and returns that as inclusions too.
func (b *builder) partialPlan(open int) (seats plan, inclusions []string) {
	for i, guest := range b.Perm(guests) {
		seats[guest] = unseated
		if i >= open {
			seats[guest] = b.IntN(tables)
			inclusions = append(inclusions, atom("sits", guest, seats[guest]))
		}
	}
	return seats, inclusions
}

func (seats plan) together(pairs [][2]int) (n int) {
	for _, pair := range pairs {
		n += count(seats[pair[0]] == seats[pair[1]])
	}
	return n
}

func (p *party) allows(seats plan) bool {
	for guest, table := range seats {
		if p.child[guest] && p.bar[table] {
			return false
		}
	}
	return seats.together(p.rivals) == 0
}

// completions yields the answer sets that extend a plan.
func (p *party) completions(seats plan) iter.Seq[plan] {
	return func(yield func(plan) bool) {
		guest := slices.Index(seats[:], unseated)
		if guest < 0 {
			if p.allows(seats) {
				yield(seats)
			}
			return
		}
		for table := range tables {
			seats[guest] = table
			for whole := range p.completions(seats) {
				if !yield(whole) {
					return
				}
			}
		}
	}
}

func seating(b *builder, examples int) {
	b.line("guest(0..%d).\ntable(0..%d).", guests-1, tables-1)
	b.write(seatingBias)
	b.hideRule(3, ":- rivals(A,B), sits(A,T), sits(B,T).")
	b.hideRule(3, ":- child(G), sits(G,T), bar(T).")
	for range examples {
		p := b.party()
		seats, inclusions := b.partialPlan(b.IntN(3))
		p.inclusions = inclusions
		p.negative = len(slices.Collect(p.completions(seats))) == 0
		b.show(&p.scene)
	}
}

// banquet is seating with preferences. Its cautious orderings hold only of the plans that the constraints leave.
func banquet(b *builder, orderings int) {
	seating(b, orderings)
	b.write(banquetBias)
	b.hide([]string{"friends(A,B)", "sits(A,T)", "sits(B,T)"}, "-1", 2, "A", "B", "T")
	b.hide([]string{"sits(G,T)", "draughty(T)"}, "1", 1, "G", "T")
	for b.pairs < orderings {
		b.labelOpen(labelling{cautious: b.pairs%2 == 1}, func() (first, second *openExample) {
			for {
				p := b.party()
				first, second = b.rankedPlans(p), b.rankedPlans(p)
				if first.best != nil && second.best != nil {
					return first, second
				}
			}
		})
	}
}

func (b *builder) rankedPlans(p *party) *openExample {
	seats, inclusions := b.partialPlan(b.IntN(2))
	e := &openExample{inclusions: inclusions, context: p.context()}
	for whole := range p.completions(seats) {
		inDraught := 0
		for _, table := range whole {
			inDraught += count(p.draughty[table])
		}
		e.observe(-whole.together(p.friends), inDraught)
	}
	return e
}
