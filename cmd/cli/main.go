// Package cli is the command line of loas, as a library. A program that calls
// [Main] has all of its commands, and may add strategies of its own.
package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/loas/loas/learner"
)

// Main runs the command that os.Args names, and exits if it fails. The extra
// strategies join the built-in ones in --strategy, compare, help and completion.
func Main(extra ...learner.Strategy) {
	delayFirstCollection()
	if code := run(stopOnSignal(), os.Args, extra); code != exitAnswer {
		os.Exit(code)
	}
}

// delayFirstCollection lets the heap grow to four times its usual first limit.
// Most runs take milliseconds, and then end without collecting at all.
func delayFirstCollection() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// stopOnSignal returns a context that the first signal ends, to ask for the best answer so far. A second one kills.
func stopOnSignal() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if underNohup := signal.Ignored(syscall.SIGHUP); !underNohup {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	// A closed pipe then fails the write, so that child processes are still ended.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return ctx
}
