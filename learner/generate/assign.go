package generate

import "fmt"

const assignRules = `1 { does(W,J) : job(J) } 1 :- worker(W).
:- does(W,J), does(V,J), W < V.
paid(W,C) :- does(W,J), wage(W,J,C).

#modeo(1, paid(var(worker),var(wage)), (positive)).
#weight(wage).
#weight(1).
#maxp(2).

`

func assign(b *builder, orderings int) {
	const openIfCautious = 5
	workers := min(max(orderings+4, 12), 30)
	b.assignments(orderings, workers, openIfCautious)
}

// assignments writes two brave orderings for each cautious one. The examples of
// a brave one fix only two workers, and those of a cautious one all but a few.
func (b *builder) assignments(orderings, workers, openIfCautious int) {
	b.line("worker(1..%d).\njob(1..%[1]d).", workers)
	wages := make([][]int, workers)
	for w := range wages {
		for job := range workers {
			wages[w] = append(wages[w], b.between(1, 50))
			b.line("wage(%d,%d,%d).", w+1, job+1, wages[w][job])
		}
	}
	b.write(assignRules)
	b.hide([]string{"paid(W,C)"}, "C", 1, "W", "C")

	for b.pairs < orderings {
		how := labelling{penalty: 3, cautious: b.pairs%3 == 2}
		fixed := 2
		if how.cautious {
			fixed = workers - openIfCautious
		}
		b.labelOpen(how, func() (first, second *openExample) {
			return b.assignment(wages, fixed, how.cautious), b.assignment(wages, fixed, how.cautious)
		})
	}
}

// assignment gives jobs to so many workers. It observes one way to place the
// others or, if exact, every way.
func (b *builder) assignment(wages [][]int, fixed int, exact bool) *openExample {
	workers := b.Perm(len(wages))
	jobs := b.Perm(len(wages))
	e := &openExample{}
	for i := range fixed {
		e.inclusions = append(e.inclusions, fmt.Sprintf("does(%d,%d)", workers[i]+1, jobs[i]+1))
	}
	for range permutations(jobs[fixed:]) {
		total := 0
		for i, worker := range workers {
			total += wages[worker][jobs[i]]
		}
		e.observe(total)
		if !exact {
			break
		}
	}
	return e
}
