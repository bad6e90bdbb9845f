package space

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
)

// MaxRules limits the generated rules that are not weak constraints, and their
// bodies. It applies to the lengths that are asked for.
const MaxRules = 2_000_000

// Rule is a candidate that is not a weak constraint: a normal rule, a
// constraint, a choice rule or a disjunction.
//
// Generated rules share their terms: equal atoms have one pointer. Those of one
// length that differ only in their heads are adjacent, and share their Body.
type Rule struct {
	Length int
	Rule   syntax.Rule // only an explicit rule has a Pos
}

// String returns the rule as ILASP's -s lists it.
func (r Rule) String() string { return strconv.Itoa(r.Length) + " ~ " + PrintRule(r.Rule) }

// LearnsRules reports whether a hypothesis may hold anything but weak constraints.
func LearnsRules(task *syntax.Task, opts Options) bool {
	return len(task.RuleCandidates) > 0 || generatesRules(task, opts)
}

func generatesRules(task *syntax.Task, opts Options) bool {
	return len(task.HeadModes) > 0 ||
		len(task.ChoiceModes) > 0 && !opts.NoAggregates ||
		len(task.BodyModes) > 0 && allowsConstraints(task, opts)
}

// Rules is the part of a hypothesis space that is not weak constraints. It
// generates the rules of a length when they are first asked for.
type Rules struct {
	task     *syntax.Task
	opts     Options
	language *language
	maker    *ruleMaker // nil if the modes give no rule

	explicit []Rule // not given yet, sorted by length
	given    []Rule
	done     int // the greatest length that is complete
	tooLarge *TooLargeError
}

// NewRules checks a task's declarations, and generates nothing yet.
func NewRules(ctx context.Context, task *syntax.Task, opts Options) (*Rules, error) {
	if opts.maxBodyLength() < 0 || opts.MaxRuleLength < 0 {
		return nil, errors.New("the most literals in a rule cannot be negative")
	}
	r := &Rules{task: task, opts: opts, done: -1}
	r.explicit = make([]Rule, len(task.RuleCandidates))
	for i, c := range task.RuleCandidates {
		if c.Length < 0 {
			return nil, syntax.Errorf(c.Rule.Pos, "the length of an explicit rule cannot be %d", c.Length)
		}
		r.explicit[i] = Rule(c)
	}
	slices.SortStableFunc(r.explicit, func(a, b Rule) int { return cmp.Compare(a.Length, b.Length) })
	var err error
	r.language, err = newLanguage(ctx, task, syntax.HeadMode, syntax.ChoiceMode, syntax.BodyMode, syntax.ConditionMode)
	if err != nil {
		return nil, err
	}
	if generatesRules(task, opts) {
		r.maker, err = newRuleMaker(ctx, task, r.language, opts)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// UpTo returns every rule of at most the given length, sorted by length. Each
// result is a prefix of the longer ones, and must not be changed. After an
// error, the lengths that were complete can still be asked for.
func (r *Rules) UpTo(ctx context.Context, length int) ([]Rule, error) {
	for {
		next, ok := r.NextLength()
		if !ok || next > length {
			break
		}
		if err := r.add(ctx, next); err != nil {
			return nil, err
		}
	}
	return slices.Clip(r.given[:countUpTo(r.given, length)]), nil
}

// countUpTo returns how many of the sorted rules have at most a length.
func countUpTo(rules []Rule, length int) int {
	count, _ := slices.BinarySearchFunc(rules, length, func(r Rule, length int) int {
		return cmp.Or(cmp.Compare(r.Length, length), -1)
	})
	return count
}

// NextLength returns a lower bound on the length of the rules that UpTo has not
// given yet, or false if there is none left.
func (r *Rules) NextLength() (length int, ok bool) {
	if r.maker != nil {
		length, ok = r.maker.lengthAfter(r.done)
	}
	if len(r.explicit) > 0 && (!ok || r.explicit[0].Length < length) {
		return r.explicit[0].Length, true
	}
	return length, ok
}

// add completes the next length.
func (r *Rules) add(ctx context.Context, length int) error {
	if r.tooLarge != nil {
		return r.tooLarge
	}
	rules := r.given
	if r.maker != nil {
		var err error
		rules, err = r.maker.appendRules(ctx, rules, length)
		if errors.Is(err, errPastLimit) {
			mode := r.maker.largestMode()
			r.tooLarge = &TooLargeError{Pos: mode.pos, Declaration: mode.kind, Mode: mode.literal, Length: length}
			return r.tooLarge
		}
		if err != nil {
			return err
		}
	}
	count := countUpTo(r.explicit, length)
	r.given = append(rules, r.explicit[:count]...)
	r.explicit = r.explicit[count:]
	r.done = length
	return nil
}

// WhyEmpty returns the cause if all lengths have been asked for and there is no rule, or else "".
func (r *Rules) WhyEmpty() string {
	_, more := r.NextLength()
	switch {
	case more || len(r.given) > 0:
		return ""
	case r.maker == nil:
		return "the task has no #modeh and no explicit rule, and no other mode that its flags allow"
	case r.maker.refusedByBias || r.maker.bodies.bias != nil && r.maker.bodies.bias.refused:
		return "#bias rules out every candidate"
	}
	return fmt.Sprintf("the modes give no safe rule within #maxv(%d), -ml=%d and --max-rule-length=%d: "+
		"each variable must occur in a positive atom of the body",
		MaxV(r.task), r.opts.maxBodyLength(), r.opts.maxRuleLength())
}
