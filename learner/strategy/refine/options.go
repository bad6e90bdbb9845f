package refine

import (
	"maps"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/rules"
)

// options are what a hypothesis picks from: the rules, and then each weak constraint on each of its levels.
type options struct {
	lengths []int64
	rules   int
	weaks   []rules.Weak

	// levels has, by priority, the option of each weak constraint there, or noOption.
	levels map[int][]int32

	// exclusive are sets of which a hypothesis may have one.
	exclusive [][]int32

	guards []*guard
	byHash map[uint64]*guard
}

const noOption = -1

// guard is an atom of the circuit that stands for "the hypothesis has one of these options".
type guard struct {
	atom    ground.Atom
	options []int32 // ascending
}

func newOptions(s *rules.Space) *options {
	o := &options{
		rules:  len(s.Rules),
		levels: map[int][]int32{},
		byHash: map[uint64]*guard{},
	}
	for i := range s.Rules {
		o.lengths = append(o.lengths, int64(s.Rules[i].Length))
	}
	for i := range s.Weaks {
		for _, level := range s.Weaks[i].Levels {
			if o.levels[level] == nil {
				o.levels[level] = slices.Repeat([]int32{noOption}, len(s.Weaks))
			}
			o.levels[level][i] = int32(len(o.lengths))
			o.lengths = append(o.lengths, int64(s.Weaks[i].Length))
			o.weaks = append(o.weaks, rules.Weak{Candidate: i, Level: level})
		}
	}
	if !s.MultiWC {
		for _, level := range slices.Sorted(maps.Keys(o.levels)) {
			isAbsent := func(option int32) bool { return option == noOption }
			o.exclusive = append(o.exclusive, slices.DeleteFunc(slices.Clone(o.levels[level]), isAbsent))
		}
	}
	return o
}

// guardOf returns the literal for "one of these options", which are ascending and must not change.
func (o *options) guardOf(c *circuit, options []int32) ground.Lit {
	if len(options) == 0 {
		return never
	}
	key := hashOf(options)
	g := o.byHash[key]
	if g == nil || !slices.Equal(g.options, options) {
		g = &guard{c.newChoice(), options}
		o.guards = append(o.guards, g)
		o.byHash[key] = g
	}
	return g.atom.Pos()
}

// exclude reports whether two different options are in one exclusive set.
func (o *options) exclude(a, b int32) bool {
	bothWeak := int(a) >= o.rules && int(b) >= o.rules
	return bothWeak && o.exclusive != nil && o.weaks[int(a)-o.rules].Level == o.weaks[int(b)-o.rules].Level
}

func (o *options) hypothesis(picked []int32) rules.Hypothesis {
	var h rules.Hypothesis
	for _, option := range picked {
		if int(option) < o.rules {
			h.Rules = append(h.Rules, int(option))
		} else {
			h.Weaks = append(h.Weaks, o.weaks[int(option)-o.rules])
		}
	}
	return h
}
