package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/loas/loas/internal/clingotest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"loas": main})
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
