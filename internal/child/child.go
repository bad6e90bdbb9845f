// Package child starts processes that do not outlive their use.
package child

import (
	"context"
	"os/exec"
	"time"
)

// pipeGrace is how long Wait lets a stray descendant hold the child's pipes open.
const pipeGrace = 200 * time.Millisecond

// Command is exec.CommandContext, but the end of ctx kills the child's
// descendants too. On Linux, so that a crash leaves nothing running, the child
// is also killed when this process dies.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error { return Kill(cmd) }
	cmd.WaitDelay = pipeGrace
	return cmd
}

// Shell is Command for a line that the user wrote for the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd { return shell(ctx, line) }

// Kill ends a started command and its descendants. Call it after Wait too, for
// any that the child left behind. It returns os.ErrProcessDone if there are none.
func Kill(cmd *exec.Cmd) error { return kill(cmd.Process.Pid) }
