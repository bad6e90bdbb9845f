// Package clingotest lets tests compare loas with clingo.
package clingotest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Path returns where clingo is. Without it the test is skipped or, if
// LOAS_REQUIRE_CLINGO is set, fails.
func Path(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("clingo")
	if err != nil && os.Getenv("LOAS_REQUIRE_CLINGO") != "" {
		t.Fatalf("clingo is required: %v", err)
	}
	if err != nil {
		t.Skip("clingo is not installed")
	}
	return path
}

// Run gives a program to clingo and returns its standard output. The test
// fails if clingo reports an error.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Path(t), args...)
	cmd.Stdin = strings.NewReader(program)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() > 0 && exit.ExitCode() <= 30 && exit.ExitCode()%10 == 0 {
		err = nil // 10, 20 and 30 say satisfiable, exhausted and both
	}
	if err != nil {
		t.Fatalf("clingo: %v\n%s\nprogram:\n%s", err, &stderr, program)
	}
	return string(out)
}
