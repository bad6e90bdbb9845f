package fit

import (
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/lists"
)

// Unit is what a fold holds out whole.
type Unit string

// A group is the items that pairs connect, such as one choice set.
const (
	Items  Unit = "items"
	Groups Unit = "groups"
	People Unit = "people"
)

const (
	foldsPerRound = 5
	// enoughGroups is how many groups say more of new items than their items would.
	enoughGroups = 20
	fewUnits     = 200
)

type units struct {
	kind  Unit
	of    []int32 // by item
	count int
}

func (u units) few() bool { return u.count < fewUnits }

// numberUnits numbers the keys from 0, in the order in which they come.
func numberUnits[K int | int32](kind Unit, keys []K) units {
	of, count := lists.Number[int32](keys)
	return units{kind: kind, of: of, count: count}
}

func eachItem(items int) units {
	u := units{kind: Items, of: make([]int32, items), count: items}
	for item := range u.of {
		u.of[item] = int32(item)
	}
	return u
}

// chooseUnits takes the largest kind of which there are enough.
func chooseUnits(items int, data Data) units {
	if people := numberUnits(People, data.People); people.count > 1 {
		return people
	}
	groups := connectedGroups(items, data.Pairs)
	sizes := map[int32]int{}
	largest := 0
	for _, p := range data.Pairs {
		sizes[groups.of[p.First]]++
		largest = max(largest, sizes[groups.of[p.First]])
	}
	if data.Choices || len(sizes) >= enoughGroups && 2*largest <= len(data.Pairs) {
		return groups
	}
	return eachItem(items)
}

func connectedGroups(items int, pairs []body.Pair) units {
	parent := eachItem(items).of
	root := func(item int32) int32 {
		for parent[item] != item {
			parent[item] = parent[parent[item]]
			item = parent[item]
		}
		return item
	}
	for _, p := range pairs {
		parent[root(p.First)] = root(p.Second)
	}
	for item := range parent {
		parent[item] = root(int32(item))
	}
	return numberUnits(Groups, parent)
}

// foldCount is greater for few units, whose figures vary most, and less for a large table.
func (s *sample) foldCount(columns int, effort float64) int {
	const (
		enoughUnits = 400 // held out in all
		usualCells  = 150_000
	)
	if s.units.few() && len(s.rows) < 5*fewUnits && effort >= 1 {
		return 3 * foldsPerRound
	}
	affordable := int(min(max(effort, 1)*usualCells/float64(len(s.rows)*columns+1), foldsPerRound))
	needed := (enoughUnits*foldsPerRound + s.units.count - 1) / max(s.units.count, 1)
	return min(max(affordable, needed, 2), foldsPerRound)
}

// split makes up to so many folds. No training pair has a held-out unit. A
// held-out pair has two or, if such pairs are too few, at least one.
func (s *sample) split(folds int, seed uint64) {
	const enoughPairs = 50 // in one round
	rng := rand.New(rand.NewPCG(seed, foldStream))
	var strict, lenient []body.Fold
	var places []int
	tested := 0
	for fold := range folds {
		if fold%foldsPerRound == 0 {
			places = rng.Perm(s.units.count)
		}
		held := func(item int32) bool { return places[s.units.of[item]]%foldsPerRound == fold%foldsPerRound }
		var training, both, either []body.Pair
		for _, p := range s.Pairs {
			switch first, second := held(p.First), held(p.Second); {
			case first && second:
				both = append(both, p)
			case first || second:
				either = append(either, p)
			default:
				training = append(training, p)
			}
		}
		strict = append(strict, body.Fold{Training: training, HeldOut: both})
		lenient = append(lenient, body.Fold{Training: training, HeldOut: append(either, both...)})
		tested += len(both)
	}
	s.folds = strict
	if tested*foldsPerRound < enoughPairs*folds {
		s.folds = lenient
	}
	s.folds = slices.DeleteFunc(s.folds, func(f body.Fold) bool { return len(f.Training) == 0 || len(f.HeldOut) == 0 })
}
