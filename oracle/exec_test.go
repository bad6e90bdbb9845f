//go:build unix

package oracle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

const (
	greetsAsPairs = `read l; echo '{"version":1,"kind":"pairs"}'; read l; `
	greetsAsItems = `read l; echo '{"version":1,"kind":"items"}'; read l; `
)

var onePair = []Pair{{Item{1}, Item{2}}}

func TestExecProtocol(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	script := fmt.Sprintf(`answer() { read -r l; printf '%%s\n' "$l" >> %q; printf '%%s\r\n' "$1"; }
		answer '{"version":1,"kind":"pairs"}'; answer '{"id":1,"labels":[1.0,-1]}'`, log)
	model := open(t, "exec:"+script, []Column{
		{Name: "price"},
		{`the "colour"`, []string{"red", "a\nb"}},
		{"size", []string{"36", "38"}},
	})
	a, b := Item{2.5, 1, 0}, Item{math.NaN(), 0, 1}
	got, err := model.Compare(t.Context(), []Pair{{a, b}, {b, a}})
	if err != nil || !slices.Equal(got, []Label{First, Second}) {
		t.Errorf("got %v, %v", got, err)
	}
	const want = `{"version":1,"columns":["price","the \"colour\"","size"]}
{"id":1,"pairs":[[[2.5,"a\nb",36],[null,"red",38]],[[null,"red",38],[2.5,"a\nb",36]]]}
`
	if sent, _ := os.ReadFile(log); string(sent) != want {
		t.Errorf("sent\n%s", sent)
	}
}

func TestPythonExample(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	model := open(t, "exec:python3 ../examples/oracle/model.py", numeric("cost", "pasta", "latticini"))
	var pairs []Pair
	var want []Label
	for i := range 20_000 { // several requests
		pairs = append(pairs, Pair{Item{1, 0, float64(i % 5)}, Item{1, 1, 0}})
		want = append(want, higher(float64(i%5), 3))
	}
	wantLabels(t, model, pairs, want...)
}

func TestExecFailures(t *testing.T) {
	for script, want := range map[string][]string{
		"no-such-program-here":                {"ended without answering", "127", "not found"},
		"echo Loading...; cat":                {"`Loading...`", "standard error)"},
		`echo '{"version":2,"kind":"pairs"}'`: {`"version": 1`},
		"cat":                                 {`"kind": "pairs" or "items"`},
		"yes | tr -d '\n'":                    {"a line of over 16 MB"},
		greetsAsPairs + "echo Traceback >&2; exit 3":            {"exit status 3", "Traceback"},
		greetsAsPairs + "seq 50000 >&2; exit 3":                 {"49999\n50000"},
		greetsAsPairs + `echo '{"error":"no GPU"}'`:             {`reported the error "no GPU"`},
		greetsAsPairs + `echo '{"id":9,"labels":[1]}'`:          {`"id": 1`},
		greetsAsPairs + `echo '{"id":1,"labels":[1,1]}'`:        {`1 "labels", not 2`},
		greetsAsPairs + `echo '{"id":1,"labels":[0.7]}'`:        {"1, 0 or -1, not 0.7"},
		greetsAsPairs + `echo '{"id":1,"labels":[null]}'`:       {"not null"},
		greetsAsItems + `echo '{"id":1,"scores":[1,NaN]}'`:      {"NaN", "not the JSON"},
		greetsAsItems + `echo hm >&2; echo '{"id":1}'; sleep 9`: {`2 "scores", not 0`, "error:\nhm"},
	} {
		model, err := Open(t.Context(), "exec:"+script, Config{Columns: numeric("a")})
		if err == nil {
			_, err = model.Compare(t.Context(), onePair)
			_, again := model.Compare(t.Context(), onePair)
			wantError(t, again, want...)
			model.Close()
		}
		// The message quotes the script, so only what follows that counts.
		wantError(t, errors.New(fmt.Sprint(err)[len(fmt.Sprintf("the oracle %q", script)):]), want...)
	}
}

func TestExecHang(t *testing.T) {
	config := Config{Columns: numeric("a"), Timeout: 500 * time.Millisecond}
	_, err := Open(t.Context(), "exec:echo busy >&2; sleep 60", config)
	wantError(t, err, "no answer in 500ms", "error:\nbusy")
}

func TestExecSurvivesACancelledCall(t *testing.T) {
	const answers = `sleep 1; echo '{"id":1,"labels":[1]}'; read l; echo '{"id":2,"labels":[-1]}'`
	model := open(t, "exec:"+greetsAsPairs+answers, numeric("a"))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := model.Compare(ctx, onePair); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if got, err := model.Compare(t.Context(), onePair); err != nil || got[0] != Second {
		t.Errorf("got %v, %v", got, err)
	}
}
