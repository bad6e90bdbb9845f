package space_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// soundTask draws no note. Each case adds a second line to it.
const soundTask = `#pos(a, {}, {}, {cost(3). by(walk).}). #pos(b, {}, {}, {leg(1,5). by(bus).}). ` +
	`#modeo(1, cost(var(price))). #weight(1). #weight(price).` + "\n"

func notesOf(t *testing.T, text string, opts space.Options) (notes []string) {
	for _, note := range generate(t, text, opts).Notes {
		notes = append(notes, note.String())
	}
	return notes
}

func TestEachSlipDrawsOneNote(t *testing.T) {
	for _, c := range []struct{ slip, want string }{
		{"#modeo(cots(var(price))).",
			"t.las:2:1: this #modeo uses cots/1, but nothing derives it; did you mean cost/1?"},
		{"#modeo(leg(var(price))).", "uses leg/1, but nothing derives it; did you mean leg/2?"},
		{"#modeo(sale). -sale.", "did you mean -sale/0?"},
		{"#modeo(const(c)). #constant(c, (sale;rain)). rain.", "uses sale/0"},
		{"#modeo(far). far :- long. long :- lge(_,9).",
			"depends on lge/2 at t.las:2:27, which no fact or rule defines; did"},
		{"#modeo(far). { far : lge(_,9) }.", "depends on lge/2"},
		{"#modeo(far). far :- far.", "which needs itself"},
		{"1 ~ :~ 1 #count { X : cots(X) }.[1@1]", "t.las:2:5: this rule uses cots/1"},
		{"1 ~ :~ by(wlak).[1@1]",
			"uses wlak, which is in no fact or rule of the background or a context; did you mean walk?"},
		{"#pos({cots(3)}, {}). #pos({cots(4)}, {}).", "t.las:2:1: an inclusion uses cots/1"},
		{"#neg({}, {cost(3,4)}).", "an exclusion uses cost/2"},

		{"#modeo(by(const(m))). #constant(m, (bus;wlak)).", "did you mean walk?"},
		{"#modeo(by(const(m))). #constant(m, tram).", "uses tram"},
		{`#modeo(by("bus")).`,
			`uses "bus", which is in no fact or rule of the background or a context; did you mean bus?`},
		{"#modeo(by(var(m))). #modeo(var(m) = wlak).", "did you mean walk?"},
		{"#modeo(by(const(m))).", "there is no #constant of type m"},
		{"#constant(m, bus). #constant(m, walk).", "t.las:2:1: this #constant generates nothing: no mode has const(m)"},
		{"#constant(price, 3).", "constants never fill a var(...)"},
		{"#modeo(cost(const(n))). #constant(n, 1). #constant(n, 3..1).", "3..1 has no value"},
		{"#modeo(leg(const(n),const(n)), (anti_reflexive)). #constant(n, 1).", "there is only one"},

		{"#modeo(var(prize) > 4).", "gives values to var(prize); did you mean price?"},
		{"#modeo(by(var(m)), (negative)).", "gives values to var(m) (only price)"},
		{"#modeo(leg(1,var(prize))).",
			"the type prize occurs only in this #modeo, so its variable joins no other; did"},
		{"#maxv(1). #modeo(leg(var(l),var(price))).", "no safe body within #maxv(1)"},
		{"#weight(prices).",
			"t.las:2:9: #weight(prices) generates nothing: no mode has var(prices); did you mean price?"},
		{"#modeo(cost(const(n))). #constant(n, 3). #weight(n).", "a #constant gives no weights"},
		{"#modeo(by(var(m))). #weight(m).", "t.las:2:29: #weight(m) costs nothing: its variables stand where no fact"},

		{`#bias(":- weak_body(cots(_)).").`,
			"t.las:2:8: #bias tests weak_body(cots(_)), which holds for no generated rule; did"},
		{`#bias(":- body(naf(cost(_,_))).").`, "did you mean cost/1?"},
		{`#bias(":- weak_body(cost(3)).").`, "holds for no generated rule"},
		{`#bias(":- weight(-1).").`, "#bias tests weight(-1)"},
		{`#bias(":- priority(3..5).").`, "#bias tests priority(3..5)"},
		{`#bias(":- weakbody(_).").`, "did you mean weak_body/1?"},
		{`#bias(":- head(_).").`, "#bias tests head/1, but it sees only"},
		{`#modeo(by(bus), (positive)). #bias(":- weak_body(by(_)).").`, "#bias rules out every rule with it"},
		{`#bias(":- weight(_)."). 1 ~ :~ by(bus).[1@1]`,
			"only the explicit rules can be learned: #bias rules out every"},
		{"#maxp(0). 1 ~ :~ by(bus).[1@1]", "only the explicit rules can be learned: #maxp(0)"},
	} {
		notes := notesOf(t, soundTask+c.slip, space.Options{})
		if len(notes) != 1 || !strings.Contains(notes[0], c.want) {
			t.Errorf("%s\n got %q\nwant %s", c.slip, notes, c.want)
		}
	}
}

func TestSlipsInWholeTasks(t *testing.T) {
	for _, c := range []struct {
		text string
		opts space.Options
		want string
	}{
		{soundTask + "prices(3).", space.Options{StrictTypes: true},
			"uses price/1, but nothing derives it; did you mean"},
		{"p(1). q. #modeo(p(var(t))). #modeo(q). #weight(t).", space.Options{MaxLength: 1}, "in a body with it"},
		{"p. 1 ~ :~ p.[1@1] #weight(1).", space.Options{}, "#weight has no effect"},
		{`p. 1 ~ :~ p.[1@1] #bias(":- weight(1).").`, space.Options{}, "#bias has no effect"},
		{"p. 1 ~ :~ p.[1@1] #modeo(p).", space.Options{}, "the task has no #weight"},
	} {
		if notes := notesOf(t, c.text, c.opts); len(notes) != 1 || !strings.Contains(notes[0], c.want) {
			t.Errorf("%s\n got %q\nwant %s", c.text, notes, c.want)
		}
	}
}

func TestNoFalseAlarms(t *testing.T) {
	for _, text := range []string{
		"",
		"#modeo(by(var(m))). #weight(m). by(X) :- cost(X).",
		"#modeo(by(var(m))). #weight(m). #const bus = 2.",
		"#modeo(by(f(var(m)))). #weight(m). by(f(1)).",
		"#modeo(far). far :- leg(_,D), cost(D), not near.",
		"#modeo(far). #modeo(near(var(price))). far; near(1;2,3) :- cost(3;3,4).",
		"#modeo(far). #pos({}, {}, {1 { far : cost(_) } :- late.}). #pos({}, {}, {late.}).",
		"#modeo(by(const(m))). #constant(m, (bus;walk;ferry)).",
		"#modeo(by(const(m))). #constant(m, (bus;line1)). by(line2).",
		"#const usual = bus. #modeo(by(usual)). 1 ~ :~ cost(X), Y = f(X), X < none.[1@1, Y]",
		"#modeo(leg(var(price1),var(time))). #modeo(var(time) > 4).",
		`#bias("#const top = 2. dear :- weight(-var__(_)). :- dear, priority(top), weak_body(cost(var__(1+0;7))).").`,
	} {
		if notes := notesOf(t, soundTask+text, space.Options{}); len(notes) > 0 {
			t.Errorf("%s: got %q", text, notes)
		}
	}
}

func TestConformanceTasksDrawOnlyTrueNotes(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/conformance/*.las")
	var noted []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(notesOf(t, string(text), space.Options{})) > 0 {
			noted = append(noted, filepath.Base(path))
		}
	}
	// These use an atom that nothing derives, on purpose.
	want := []string{"mode_negation.las", "noise_pos_without_model.las", "tuple_background_merge_unsat.las"}
	if !slices.Equal(noted, want) {
		t.Errorf("got notes on %v", noted)
	}
}

func TestManyNotesAreCounted(t *testing.T) {
	text := soundTask
	for i := range 25 {
		text += fmt.Sprintf("1 ~ :~ absent%d.[1@1]", i)
	}
	if notes := notesOf(t, text, space.Options{}); len(notes) != 11 || notes[10] != "and 15 more like these" {
		t.Errorf("got %q", notes)
	}
}

func TestABiasThatAddsToARuleIsRefused(t *testing.T) {
	for rule, want := range map[string]string{
		"body(r(X)) :- weak_body(cost(X)).": "body/1",
		"{ weak_body(z) }.":                 "weak_body/1",
		"priority(7).":                      "priority/1",
		"a; weight(1;2).":                   "weight/1",
	} {
		_, err := tryGenerate(t, soundTask+`#bias("`+rule+`").`, space.Options{})
		if err == nil || !strings.Contains(err.Error(), "t.las:2:8: a #bias that derives "+want) {
			t.Errorf("%s: got %v", rule, err)
		}
	}
}

// endsLater is a context that ends once it has been asked a thousand times.
type endsLater struct {
	context.Context
	asked int
}

func (c *endsLater) Err() error {
	c.asked++
	if c.asked > 1000 {
		return context.Canceled
	}
	return nil
}

func TestLongGenerationStops(t *testing.T) {
	for _, text := range []string{
		// Once the first atom has taken all the variables, none is left for the last gap.
		"#modeo(p(var(a),var(a),var(a))). #modeo(q(" + strings.Repeat("var(a),", 40) + "var(b))). #weight(1).",
		strings.Repeat("1 ~ :~ p.[1@1]", 2000),
	} {
		task, err := syntax.ParseTask(t.Context(), "t.las", text)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := space.Generate(&endsLater{Context: t.Context()}, task, space.Options{}); err != context.Canceled {
			t.Errorf("%.60s: got %v", text, err)
		}
	}
}
