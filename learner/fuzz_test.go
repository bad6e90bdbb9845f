package learner_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

// FuzzLearn checks that no task makes a search panic, or give a theory that fails its audit.
func FuzzLearn(f *testing.F) {
	const ordered = twoExamples + "#brave_ordering(o@3,a,b). #cautious_ordering(c@2,b,a,<=). "
	for _, text := range []string{
		helperRule,
		ordered + "{r(1..2)}. #modeo(r(var(t))). #modeo(1,q). #weight(t). #weight(-1..1). #maxv(1). :~ p.[1@2]",
		ordered + "0 ~ s :- not q. 1 ~ 0 {s; u} 1. 2 ~ :- s, u. 1 ~ :~ s.[1@1] 0 ~ :~ u.[2@1] #neg(n@4,{u},{s}).",
		"t(1..2). #modeh(p(var(t))). #modeb(1,t(var(t))). #modeb(1,p(var(t)+1)). #maxv(1). #pos({p(1)},{p(2)}).",
		"#modeha(a). #modeha(-b). #modeb(c). #modec(c). #pos(x@2,{a},{-b},{c.}). #neg({a,-b},{}). #pos({},{a}).",
		"1 ~ a; b. 1 ~ a :- b. 1 ~ b :- 1 #count{1 : a; 2 : c}. #pos({a,b},{}). #neg({},{a},{c :- not b.}).",
	} {
		f.Add(text, false, uint8(0))
		f.Add(text, true, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, multiWC bool, theories uint8) {
		if strings.Contains(text, "#include") {
			t.Skip("it would read files")
		}
		task, err := learner.Parse("t.las", text)
		if err != nil {
			return
		}
		task.MultiWC = multiWC
		ctx, release := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer release()
		opts := learner.Options{Strategy: auto.Strategy{}, Threads: 1, Theories: int(theories % 5)}
		result, err := learner.Learn(ctx, task, opts)
		if err == nil && result.Status == learner.Unsatisfiable {
			_, err = learner.Diagnose(ctx, task, opts)
		}
		for _, fault := range []string{"it claimed", "outside the space", "the learned theory", "no witness"} {
			if err != nil && strings.Contains(err.Error(), fault) {
				t.Fatal(err)
			}
		}
	})
}
