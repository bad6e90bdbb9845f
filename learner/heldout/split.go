package heldout

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/resolve"
)

// MaxFolds limits the number of folds, each of which is learned from nothing.
const MaxFolds = 1000

// Folds is a task whose examples are dealt into folds.
type Folds struct {
	task       *learner.Task
	statements *resolve.Task
	count      int
	foldOf     []int // by example, or noFold
}

// noFold has the examples that no theory can fare differently on. They are always learned from.
const noFold = -1

// Split deals the examples of a task at random. Equal examples get one fold, whatever their ids and labels.
//
// A fold is tested on its examples and the orderings between them. Its theory is learned without them,
// and without any ordering that names one. An ordering between two folds is never tested, so
// examples that are ordered are kept together as far as the folds stay even.
func Split(task *learner.Task, count int, seed uint64) (*Folds, error) {
	if count < 2 || count > MaxFolds {
		return nil, fmt.Errorf("the number of folds is %d, which is outside 2..%d", count, MaxFolds)
	}
	statements, err := resolve.IDs(&task.Task)
	if err != nil {
		return nil, err
	}
	numbers, distinct := numbered(statements.Examples)
	random := rand.New(rand.NewPCG(seed, 0))
	groups, err := grouped(statements, numbers, task.LearnsRules(), count, random)
	if err != nil {
		return nil, err
	}
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	foldOf := slices.Repeat([]int{noFold}, distinct)
	sizes := make([]int, count)
	for _, group := range groups {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += len(group)
		for _, number := range group {
			foldOf[number] = smallest
		}
	}
	f := &Folds{task: task, statements: statements, count: count}
	for _, number := range numbers {
		f.foldOf = append(f.foldOf, foldOf[number])
	}
	if !task.LearnsRules() && f.untested() == len(statements.Orderings) {
		return nil, errors.New("no fold has both examples of any ordering; use fewer folds")
	}
	return f, nil
}

// grouped joins distinct examples along orderings taken at random, into groups of up to half a fold.
func grouped(statements *resolve.Task, numbers []int, learnsRules bool, count int, random *rand.Rand) ([][]int, error) {
	groups := make([][]int, len(numbers))
	var pairs [][2]int
	for _, o := range statements.Orderings {
		pairs = append(pairs, [2]int{numbers[o.Examples[0]], numbers[o.Examples[1]]})
	}
	tested := slices.Clone(numbers)
	if !learnsRules {
		tested = nil
		for _, pair := range pairs {
			tested = append(tested, pair[:]...)
		}
	}
	tested = slices.Compact(slices.Sorted(slices.Values(tested)))
	if len(tested) < count {
		return nil, fmt.Errorf("%d folds need as many distinct examples to test on, but the task has %d",
			count, len(tested))
	}
	for _, number := range tested {
		groups[number] = []int{number}
	}
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	perFold := len(tested) / count
	return joinedGroups(groups, pairs, min(perFold, max(2, perFold/2))), nil
}

// joinedGroups joins the groups of each pair in turn, unless that would make one too
// large. At first, each example is alone in the group with its number, or in none.
func joinedGroups(groups [][]int, pairs [][2]int, largest int) [][]int {
	groupOf := make([]int, len(groups))
	for number := range groupOf {
		groupOf[number] = number
	}
	for _, pair := range pairs {
		a, b := groupOf[pair[0]], groupOf[pair[1]]
		if a == b || len(groups[a])+len(groups[b]) > largest {
			continue
		}
		if len(groups[a]) < len(groups[b]) {
			a, b = b, a
		}
		for _, number := range groups[b] {
			groupOf[number] = a
		}
		groups[a] = append(groups[a], groups[b]...)
		groups[b] = nil
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// Tasks returns what is learned from and what is tested for a fold, counted from 0.
func (f *Folds) Tasks(fold int) (training, test *learner.Task) {
	return f.keeping(func(of int) bool { return of != fold }), f.keeping(func(of int) bool { return of == fold })
}

func (f *Folds) keeping(keeps func(fold int) bool) *learner.Task {
	task := *f.task
	task.Examples = nil
	task.Orderings = nil
	for i, e := range f.statements.Examples {
		if keeps(f.foldOf[i]) {
			task.Examples = append(task.Examples, *e)
		}
	}
	for _, o := range f.statements.Orderings {
		if keeps(f.foldOf[o.Examples[0]]) && keeps(f.foldOf[o.Examples[1]]) {
			task.Orderings = append(task.Orderings, *o.Ordering)
		}
	}
	return &task
}

func (f *Folds) untested() (orderings int) {
	for _, o := range f.statements.Orderings {
		if f.foldOf[o.Examples[0]] != f.foldOf[o.Examples[1]] {
			orderings++
		}
	}
	return orderings
}
