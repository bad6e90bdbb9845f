package strategytest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/internal/theory"
)

// named is a rule, or a weak constraint with its priority.
type named struct {
	name  string
	level int
}

// scored is a theory, with its levels numbered in one fixed way.
type scored struct {
	key   string
	names map[string]bool
	size  int
	score int64
}

func newScored(rules []named, background []syntax.Weak, score int64) scored {
	s := scored{names: map[string]bool{}, size: len(rules), score: score}
	var lines []string
	for _, r := range rules {
		s.names[r.name] = true
		line := r.name
		if r.level != noLevel {
			below := map[int]bool{}
			for _, other := range rules {
				if other.level != noLevel && other.level < r.level {
					below[other.level] = true
				}
			}
			line += fmt.Sprint(" above ", len(below))
			for _, w := range background {
				line += fmt.Sprint(" ", cmp.Compare(r.level, w.Level.Int))
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	s.key = strings.Join(lines, "\n")
	return s
}

func (s scored) makesNeedless(other scored) bool {
	for name := range s.names {
		if !other.names[name] {
			return false
		}
	}
	return s.score < other.score && (len(s.names) < len(other.names) || s.size < other.size)
}

// listable returns the theories that a list may have, by rising score.
func listable(all []scored) []scored {
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.score, b.score) })
	var kept []scored
	for _, s := range all {
		if !slices.ContainsFunc(kept, func(k scored) bool { return k.key == s.key || k.makesNeedless(s) }) {
			kept = append(kept, s)
		}
	}
	return kept
}

func parseRules(t *testing.T, lines []string) (rules []named) {
	program, err := syntax.ParseProgram(t.Context(), "theory", strings.Join(lines, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, fact := range program.Facts {
		rules = append(rules, named{theory.RuleName(syntax.NewRule(*fact)), noLevel})
	}
	for _, r := range program.Rules {
		rules = append(rules, named{theory.RuleName(r), noLevel})
	}
	for _, w := range program.Weaks {
		rules = append(rules, named{theory.WeakName(w), w.Level.Int})
	}
	return rules
}

// checkListing holds a listing against all the hypotheses, and returns how many are optimal.
func checkListing(t *testing.T, task *learner.Task, opts learner.Options, all []scored, text fmt.Stringer) int {
	fail := func(fault string) {
		t.Helper()
		t.Fatalf("--theories %d, work %d, below %d: %s\n%s", opts.Theories, opts.Work, opts.ScoreBelow, fault, text)
	}
	result, err := learner.Learn(t.Context(), task, opts)
	if err != nil {
		fail(err.Error())
	}
	want, listing := listable(all), result.Listing
	if opts.Work == 0 && (!listing.Complete || len(want) > 0 && (listing.AllOptimal == nil || listing.Shared == nil)) {
		fail("the listing is unfinished")
	}
	if listing.Complete && len(listing.Theories) != min(len(want), opts.Theories) {
		fail(fmt.Sprintf("%d of %d theories are listed: %v", len(listing.Theories), len(want), listing.Theories))
	}
	seen := map[string]bool{}
	for i, listed := range listing.Theories {
		got := newScored(parseRules(t, listed.Rules), task.Background.Weaks, listed.Score)
		isSame := func(s scored) bool { return s.key == got.key && s.score == got.score }
		switch {
		case seen[got.key] || !slices.ContainsFunc(all, isSame):
			fail(fmt.Sprintf("%v is a repeat, or has another score", listed))
		case listing.Complete && !listed.Ranked:
			fail(fmt.Sprintf("%v is not ranked", listed))
		case listed.Ranked && (!slices.ContainsFunc(want, isSame) || want[i].score != got.score):
			fail(fmt.Sprintf("%v does not belong in place %d", listed, i+1))
		}
		seen[got.key] = true
	}
	optimal := slices.DeleteFunc(want, func(s scored) bool { return s.score > result.Score })
	isMissing := func(s scored) bool { return !seen[s.key] }
	if listing.AllOptimal != nil && *listing.AllOptimal == slices.ContainsFunc(optimal, isMissing) {
		fail("it is wrong about whether all optimal theories are listed")
	}
	if listing.Shared != nil {
		shared := maps.Clone(optimal[0].names)
		for _, s := range optimal {
			maps.DeleteFunc(shared, func(name string, _ bool) bool { return !s.names[name] })
		}
		if !maps.Equal(shared, newScored(parseRules(t, listing.Shared), nil, 0).names) {
			fail(fmt.Sprintf("the shared rules are %v, not %v", shared, listing.Shared))
		}
	}
	return len(optimal)
}

func listingOptions(n int, below int64) learner.Options {
	opts := learner.Options{Strategy: auto.Strategy{}, Threads: 1, ScoreBelow: below}
	opts.Theories = []int{1, 3, 10, 30}[n%4]
	if n%5 == 4 {
		opts.Work = 1 << (10 + n%13)
	}
	return opts
}

func TestListedTheoriesEqualThoseOfExhaustiveSearch(t *testing.T) {
	tied := 0
	const tasks = 400
	for n := range tasks {
		random := randomTask(1, n)
		if len(random.candidates) > 10 || len(random.priorities) > 4 {
			continue
		}
		task, err := learner.Parse("task.las", random.String())
		if err != nil {
			t.Fatal(err)
		}
		task.MultiWC = random.multiWC
		names := map[placement]named{}
		for _, p := range random.space() {
			text := random.candidates[p.candidate].text(random.priorities[p.level], fmt.Sprint("c", p.candidate))
			names[p] = parseRules(t, []string{text})[0]
		}
		s := newScorer(random)
		var all []scored
		var extend func(hypothesis, rest []placement, rules []named)
		extend = func(hypothesis, rest []placement, rules []named) {
			if score := s.scoreOf(hypothesis); score < cmp.Or(random.scoreBelow, infinite) {
				all = append(all, newScored(rules, task.Background.Weaks, score))
			}
			for i, p := range rest {
				if s.fits(hypothesis, p) {
					extend(append(hypothesis, p), rest[i+1:], append(rules, names[p]))
				}
			}
		}
		extend(nil, random.space(), nil)
		optimal := checkListing(t, task, listingOptions(n, random.scoreBelow), all, random)
		if optimal > 1 {
			tied++
		}
		plain, err := learner.Learn(t.Context(), task, random.options(auto.Strategy{}))
		if err != nil || plain.Tied && optimal < 2 {
			t.Fatalf("a tie was claimed among %d optimal theories, with error %v:\n%s", optimal, err, random)
		}
	}
	if tied < tasks/10 {
		t.Errorf("only %d tasks have a tie", tied)
	}
}

func TestListedRulesEqualThoseOfExhaustiveSearch(t *testing.T) {
	tied := 0
	const tasks = 200
	for n := range tasks {
		random, err := randomRuleTask(t.Context(), 1, n)
		if err != nil {
			t.Fatal(err)
		}
		below := min(random.solution.least+3, infinite)
		if limit, ok := random.ScoreLimit(); ok {
			below = min(below, limit)
		}
		all, isWhole := theoriesBelow(t, random, below)
		if isWhole && checkListing(t, &random.Task, listingOptions(n, below), all, random) > 1 {
			tied++
		}
	}
	if tied < tasks/10 {
		t.Errorf("only %d tasks have a tie", tied)
	}
}

// theoriesBelow gives up if there are too many to try.
func theoriesBelow(t *testing.T, task *ruleTask, below int64) (all []scored, isWhole bool) {
	space, err := task.candidates(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := newRuleScorer(task)
	var options []*option
	names := map[*option]named{}
	add := func(o *option, name string) {
		options = append(options, o)
		names[o] = named{name, o.level}
	}
	for _, c := range space.rules {
		add(s.rules(syntax.Program{Rules: []syntax.Rule{c.Rule}}, c.Length), theory.RuleName(c.Rule))
	}
	for _, c := range space.weaks {
		add(s.weak(c.Rule, c.Length), theory.WeakName(c.Rule))
	}
	tried := 0
	var extend func(rest []*option, rules []named)
	extend = func(rest []*option, rules []named) {
		tried++
		if score := s.scoreUpTo(below); score < below {
			all = append(all, newScored(rules, task.Background.Weaks, score))
		}
		for i, o := range rest {
			if tried <= maxHypotheses && s.length+o.length < below && s.fits(o) {
				s.put(o)
				extend(rest[i+1:], append(rules, names[o]))
				s.take(o)
			}
		}
	}
	extend(options, nil)
	return all, tried <= maxHypotheses
}
