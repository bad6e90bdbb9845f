package generate

import (
	"fmt"
	"slices"
)

const machinesRules = `machine(1..3).
1 { on(J,M) : machine(M) } 1 :- job(J,D).
work(M,J,D) :- on(J,M), job(J,D).

#modeo(1, work(const(machine),var(job),var(hours)), (positive)).
#constant(machine, 1..3).
#weight(hours).
#weight(1).
#maxp(2).

`

func machines(b *builder, orderings int) {
	jobs := 16
	if orderings > 6 {
		jobs = 24
	}
	b.schedules(orderings, jobs)
}

// workshop is some jobs for three machines.
type workshop struct {
	hours    []int // by job
	capacity int   // of each machine
}

// schedules writes brave orderings that the hidden theory covers, and as many
// cautious ones at random. It pays for nearly all of those, and a proof must
// show that no other theory does better.
func (b *builder) schedules(orderings, jobs int) {
	w := b.workshop(jobs)
	b.write(machinesRules)
	b.hide([]string{"work(1,J,D)"}, "D", 1, "J", "D")

	loads := map[[2]int][]int{} // by the two jobs that an example fixes
	draw := func() *openExample {
		for {
			i, j := b.two(jobs)
			fixed := [2]int{i, j}
			if _, known := loads[fixed]; !known {
				loads[fixed] = w.firstLoads(i, j)
			}
			e := &openExample{inclusions: []string{fmt.Sprintf("on(%d,1)", i), fmt.Sprintf("on(%d,2)", j)}}
			for _, load := range loads[fixed] {
				e.observe(load)
			}
			if e.best != nil {
				return e
			}
		}
	}
	for b.pairs < orderings {
		how := labelling{penalty: 3, cautious: b.pairs%2 == 1}
		first, second := draw(), draw()
		if !how.prefers(first, second) {
			first, second = second, first
		}
		b.claimPreferred(how, first, second)
	}
}

// workshop writes the jobs, and a capacity with a few hours to spare. It is
// never below what a greedy schedule needs, so some schedule exists.
func (b *builder) workshop(jobs int) workshop {
	const spare = 5
	var w workshop
	total := 0
	for job := range jobs {
		w.hours = append(w.hours, b.between(2, 20))
		total += w.hours[job]
		b.line("job(%d,%d).", job, w.hours[job])
	}
	loads := make([]int, 3)
	for _, hours := range slices.Backward(slices.Sorted(slices.Values(w.hours))) {
		loads[slices.Index(loads, slices.Min(loads))] += hours
	}
	w.capacity = max(total/3+spare, slices.Max(loads))
	b.line(":- machine(M), %d #sum { D,J : on(J,M), job(J,D) }.", w.capacity+1)
	return w
}

// firstLoads returns the loads that the first machine can have in a schedule that
// puts one given job on it and another on the second.
func (w workshop) firstLoads(onFirst, onSecond int) []int {
	// possible[i][j] says that some of the other jobs bring the two machines to loads i and j.
	possible := make([][]bool, w.capacity+1)
	for i := range possible {
		possible[i] = make([]bool, w.capacity+1)
	}
	possible[w.hours[onFirst]][w.hours[onSecond]] = true
	total := 0
	for job, hours := range w.hours {
		total += hours
		if job != onFirst && job != onSecond {
			addJob(possible, hours)
		}
	}
	var loads []int
	for load, seconds := range possible {
		leastSecond := max(total-load-w.capacity, 0) // the third machine takes the rest
		if leastSecond <= w.capacity && slices.Contains(seconds[leastSecond:], true) {
			loads = append(loads, load)
		}
	}
	return loads
}

// addJob goes from high loads to low, so that it places the job only once.
func addJob(possible [][]bool, hours int) {
	for i, row := range slices.Backward(possible) {
		for j := len(row) - 1; j >= 0; j-- {
			onFirst := i >= hours && possible[i-hours][j]
			onSecond := j >= hours && row[j-hours]
			row[j] = row[j] || onFirst || onSecond
		}
	}
}
