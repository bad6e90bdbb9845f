// Package cli is the command line of loas, as a library.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
)

// errNoHypothesis ends a command that was stopped before it had anything to print.
var errNoHypothesis = errors.New("stopped before there was an answer")

const (
	exitBadInput     = 1
	exitNoHypothesis = 3
)

// delayFirstCollection lets the heap grow to four times its usual first limit.
// Most runs take milliseconds, and then end without collecting at all.
func delayFirstCollection() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// Main runs the command that os.Args names, and exits if it fails.
func Main() {
	delayFirstCollection()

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
