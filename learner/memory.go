package learner

import (
	"context"
	"slices"
)

const (
	// fewAnswerSets is how many answer sets of an example are listed in full,
	// counting only atoms that a cost can see.
	fewAnswerSets = 64

	// solvesBeforeListing is how often an example goes to the SAT solver before
	// we try to list it. By then, a listing that fails has at most doubled its cost.
	solvesBeforeListing = 12

	// keptWitnesses limits the answer sets remembered of an example with many.
	keptWitnesses = 12
)

// exampleMemory is what a Checker knows of one example's answer sets.
type exampleMemory struct {
	profiles []Profile
	complete bool // profiles has every cost profile
	listed   bool // a listing was tried
	solves   int
	ranges   *costRanges
}

func (c *Checker) memory(example int) *exampleMemory {
	m := c.examples[example]
	if m == nil {
		m = &exampleMemory{}
		if sets := c.problem.AnswerSets(example); sets != nil {
			m.ranges = newCostRanges(sets)
		} else {
			m.profiles, m.complete, m.listed = []Profile{{problem: c.problem, example: example}}, true, true
		}
		c.examples[example] = m
	}
	return m
}

func (c *Checker) remember(profile Profile) {
	m := c.memory(profile.example)
	if m.complete || slices.ContainsFunc(m.profiles, func(p Profile) bool { return slices.Equal(p.model, profile.model) }) {
		return
	}
	if len(m.profiles) == keptWitnesses {
		m.profiles = slices.Delete(m.profiles, 0, 1)
	}
	m.profiles = append(m.profiles, profile)
}

func (c *Checker) noteSolve(ctx context.Context, example int) error {
	m := c.memory(example)
	if m.solves++; m.solves < solvesBeforeListing {
		return nil
	}
	_, _, err := c.Profiles(ctx, example)
	return err
}

// Profiles returns every distinct cost profile of an example, if they are few.
// Otherwise it returns nil and false.
func (c *Checker) Profiles(ctx context.Context, example int) (profiles []Profile, few bool, err error) {
	m := c.memory(example)
	if !m.listed {
		all, few, err := c.judge.list(ctx, example, fewAnswerSets)
		if err != nil {
			return nil, false, err
		}
		if m.listed = true; few {
			m.profiles, m.complete = distinctProfiles(all), true
		}
	}
	if !m.complete {
		return nil, false, nil
	}
	return m.profiles, true, nil
}

func distinctProfiles(all []Profile) []Profile {
	var distinct []Profile
	for _, profile := range all {
		for c := range profile.problem.Candidates {
			profile.Cost(c)
		}
		for level := range profile.problem.Levels {
			profile.Background(level)
		}
		if !slices.ContainsFunc(distinct, func(p Profile) bool { return slices.Equal(p.memo, profile.memo) }) {
			distinct = append(distinct, profile)
		}
	}
	return distinct
}
