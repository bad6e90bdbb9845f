//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"testing"
)

func TestCancellingEndsDescendants(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := Shell(ctx, "(echo started; sleep 30; echo survived) & wait")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	if line, err := out.ReadString('\n'); line != "started\n" {
		t.Fatalf("read %q, %v", line, err)
	}
	cancel()
	// The pipe ends only when the last process that holds it has gone.
	if rest, _ := io.ReadAll(out); len(rest) > 0 {
		t.Errorf("a descendant went on to print %q", rest)
	}
	if cmd.Wait() == nil {
		t.Error("the child ended normally")
	}
}
