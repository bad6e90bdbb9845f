package cli

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/strategy/deepen"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"loas":       func() { Main() },
		"loas-extra": func() { Main(renamed{deepen.Strategy{}, "mine"}) },
	})
}

// renamed stands for a strategy from outside.
type renamed struct {
	learner.Strategy
	name string
}

func (r renamed) Name() string { return r.name }

func TestExtraStrategiesNeedUsableNames(t *testing.T) {
	for _, name := range []string{"", "all", "bnb", "a,b", "a b"} {
		if _, err := withBuiltIn([]learner.Strategy{renamed{name: name}}); err == nil {
			t.Errorf("the name %q was taken", name)
		}
	}
}

// TestScripts runs testdata/script. A script finds the repository at $ROOT, and
// guards its use of clingo with the condition [clingo].
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Run("clingo is present", func(t *testing.T) { clingotest.Path(t) })
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			return nil
		},
		Condition: func(program string) (bool, error) {
			_, err := exec.LookPath(program)
			return err == nil, nil
		},
	})
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func([]*cli.Command)
	check = func(commands []*cli.Command) {
		for _, command := range commands {
			if !strings.Contains(command.Description, "Example") || !strings.Contains(command.Description, "loas ") {
				t.Errorf("the help of %s has no example", command.Name)
			}
			check(command.Subcommands)
		}
	}
	check(commands(auto.All()))
}
