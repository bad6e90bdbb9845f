package explain

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/loas/loas/internal/english"
)

// String returns the explanation as an ASP program: the theory as it would be
// saved, with everything else in comments.
func (x *Explanation) String() string {
	var b strings.Builder
	if x.Query != nil {
		b.WriteString(comment(x.Query.verdict()))
	}
	b.WriteString(comment(x.method()))
	for _, warning := range x.Warnings() {
		b.WriteString(comment("WARNING: " + warning))
	}
	if len(x.Rules) > 1 || x.Query != nil && x.awardsPoints() {
		b.WriteString(comment(x.reading()))
	}
	b.WriteString("\n")

	remarks := make([]string, len(x.Rules))
	for i, rules := range byEffect(x.Fit.Theory) {
		remarks[rules[0]] = x.record(x.Effects[i])
	}
	b.WriteString(x.Fit.Theory.Annotated(remarks) + "\n")

	for _, c := range x.Components {
		if x.mentions(c.Name) {
			b.WriteString(comment(c.English() + "."))
		}
	}
	if x.Query == nil {
		var reactions []string
		for _, i := range x.byInfluence() {
			if !i.Negligible() {
				reactions = append(reactions, i.Column+" "+english.Percent(i.Share()))
			}
		}
		if len(reactions) > 0 {
			list := strings.Join(reactions, ", ")
			b.WriteString(comment("Answers that change when the two items exchange a column: " + list + "."))
		}
	}
	if text := x.leftOut(); text != "" {
		b.WriteString(comment(text))
	}
	c := x.Confusion
	label, baseline := c.Commonest()
	if h := x.HeldOut; h != nil {
		b.WriteString(comment(fmt.Sprintf("On %d unseen items, %s of the model's preferences are put in order; "+
			"chance gives 50%%.", h.Units, h.Agreement)))
	}
	b.WriteString(comment(fmt.Sprintf("Agreement on the test pairs is %s, with a tie as a third answer. "+
		"Always answering %q gives %s.", x.Agreement, labelName(label), english.Percent(baseline))))
	b.WriteString(comment(fmt.Sprintf("Fidelity is %s, precision %s and recall %s.",
		english.Percent(c.Fidelity()), english.Percent(c.Precision()), english.Percent(c.Recall()))))
	return b.String()
}

// record says in one line how a rule fares.
func (x *Explanation) record(r Rule) string {
	var parts []string
	if x.Query != nil {
		who, margin := x.favours(r)
		parts = append(parts, strings.TrimSpace("favours "+who+" "+margin))
	}
	decides := "decides " + english.Count(r.Decides, "test pair")
	if r.Decides > 0 {
		decides += ", " + english.Percent(english.Share(r.Right, r.Decides)) + " rightly"
	}
	parts = append(parts, decides, "agreement without it "+english.Percent(r.Without))
	if x.Resamples > 0 {
		parts = append(parts, fmt.Sprintf("in %d of %s", r.Recurs, english.Count(x.Resamples, "resample")))
	}
	return strings.Join(parts, "; ")
}

// commentWidth is the longest line of a comment, unless one word is longer.
const commentWidth = 116

// comment makes ASP comment lines of any text. A line break in a user's name
// cannot end the comment.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
	var b strings.Builder
	line := "%"
	for word := range strings.SplitSeq(text, " ") {
		if len(line)+1+len(word) > commentWidth && line != "%" {
			b.WriteString(line + "\n")
			line = "%  "
		}
		line += " " + word
	}
	return b.String() + line + "\n"
}
