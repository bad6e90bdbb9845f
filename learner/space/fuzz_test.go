package space_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// FuzzRules checks that any task is refused, or gives rules that can be read back from their printed form.
func FuzzRules(f *testing.F) {
	f.Add(mixedBias, false)
	f.Add(`#modeh(const(h)). #constant(h, p(1;2)). #modeb(-q(_,var(t)+1)). #modeb(var(t) < const(h)).`, true)
	f.Add(`#modeha(p((var(t),1..2))). #modeb(q(var(f(t)))). #modec(q(-var(t);a)). #minhl(0). #maxv(2).`, false)
	f.Add(`#modeh(p(var(t))). #modeb(q(|var(t)|)). #bias("allow_disjunction. :- var(X,t), not head(p(X)).").`, true)
	f.Add(`#modeh(p). #modeb(q). #modeo(q). #weight(1). #bias(":- body(naf(_);(1,2)). a(X) :- lb(X).").`, false)
	f.Add("1 ~ :- . 0 ~ { a : b } = 1 :- c : d; 1 #sum { 1 : e }.", false)
	f.Fuzz(func(t *testing.T, text string, strict bool) {
		if strings.Contains(text, "#include") {
			t.Skip("it would read files")
		}
		ctx, release := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer release()
		task, err := syntax.ParseTask(ctx, "f", text)
		if err != nil {
			return
		}
		lazy, err := space.NewRules(ctx, task, space.Options{StrictTypes: strict})
		if err != nil {
			return
		}
		_, _ = lazy.Notes(ctx)
		rules, _ := lazy.UpTo(ctx, 3)
		for _, r := range rules[:min(len(rules), 200)] {
			if again := reparsed(t, r); space.Length(again.Rule) != space.Length(r.Rule) {
				t.Fatalf("%v is read as %v", r, again)
			}
		}
	})
}
