package whynot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/internal/english"
)

// Lines returns the report in words. A line that belongs to the one before is indented.
func (r *Report) Lines() []string {
	var lines []string
	add := func(line string, details ...string) {
		lines = append(lines, line)
		for _, detail := range details {
			lines = append(lines, "  "+detail)
		}
	}
	for _, outside := range r.Outside {
		add("This rule is outside the space: "+outside.Rule, outside.Reasons...)
	}
	for _, shared := range r.SharedLevels {
		if r.multiWC {
			add(fmt.Sprintf("A rule stands more than once on level %d:", shared.Level), shared.Rules...)
		} else {
			add(fmt.Sprintf("These rules share level %d, which needs --multi-wc:", shared.Level), shared.Rules...)
		}
	}
	switch r.Verdict {
	case FailsHard:
		add("It cannot be learned, since it must cover " + english.List(r.Hard) + ".")
	case AboveLimit:
		add("It cannot be learned, since its score is not below #max_penalty.")
	case Learned:
		add("It is optimal, and it is the theory that is learned.")
	case Ties, Loses:
		add(r.Rival.headline(), r.Rival.Rules...)
		lines = append(lines, r.Rival.differences()...)
	case Unknown:
		if r.Failure != "" {
			add("It cannot be compared with a learned theory: " + r.Failure)
		} else {
			add("There was no time to tell whether it would be learned.")
		}
	}
	return lines
}

func (r *Rival) headline() string {
	rival, end := "this one", ":"
	if len(r.Rules) == 0 {
		rival, end = "the empty theory", "."
	}
	switch {
	case r.Margin == 0:
		return fmt.Sprintf("It is optimal, but ties with %s, which is learned", rival) + end
	case r.Optimal:
		return fmt.Sprintf("It loses by %d to %s, which is optimal with score %d", r.Margin, rival, r.Score) + end
	}
	return fmt.Sprintf("It loses by at least %d, to %s, which is unproven with score %d",
		r.Margin, rival, r.Score) + end
}

func (r *Rival) differences() []string {
	var lines []string
	if r.ExtraLength != 0 || r.ExtraPenalty != 0 {
		lines = append(lines, fmt.Sprintf("Its length is %s, and its penalty is %s.",
			moreOrLess(r.ExtraLength), moreOrLess(r.ExtraPenalty)))
	}
	if len(r.LosesOn) > 0 {
		lines = append(lines, "Only the other theory covers "+english.List(r.LosesOn)+".")
	}
	if len(r.WinsOn) > 0 {
		lines = append(lines, "Only the given theory covers "+english.List(r.WinsOn)+".")
	}
	return lines
}

func moreOrLess(difference int64) string {
	switch {
	case difference > 0:
		return fmt.Sprint(difference, " more")
	case difference < 0:
		return fmt.Sprint(-difference, " less")
	}
	return "the same"
}

func levelList(levels []int) string {
	var texts []string
	for _, level := range slices.Compact(slices.Sorted(slices.Values(levels))) {
		texts = append(texts, fmt.Sprint("level ", level))
	}
	return strings.Join(texts, " or ")
}
