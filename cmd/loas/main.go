// Command loas learns ASP weak constraints from ordering examples, and explains
// preference models with them. Run "loas help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// errNoHypothesis ends a command that was stopped before it had anything to print.
var errNoHypothesis = errors.New("stopped before there was an answer")

const (
	exitBadInput     = 1
	exitNoHypothesis = 3
)

// heapBallast delays the first garbage collections, which would otherwise take
// a good part of a run of milliseconds. Its pages are never touched.
const heapBallast = 12 << 20

func main() {
	defer runtime.KeepAlive(make([]byte, heapBallast))

	// The first signal asks for the best answer so far; a second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	// A closed pipe then fails the write, so that child processes are still ended.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	if err := run(ctx, os.Args); err != nil {
		if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			err = errNoHypothesis
		}
		fmt.Fprintln(os.Stderr, "loas:", err)
		if errors.Is(err, errNoHypothesis) {
			os.Exit(exitNoHypothesis)
		}
		os.Exit(exitBadInput)
	}
}
