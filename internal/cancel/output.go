package cancel

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// ErrBlocked says that output was given up.
var ErrBlocked = errors.New("stopped while the output was not being read")

// Once a context has ended, output may wait for maxTicks ticks in all. Counting
// ticks, unlike a deadline, does not charge it for a pause of the whole process.
const (
	tick     = 10 * time.Millisecond
	maxTicks = 20
)

// Output runs the steps of writing to something that may block, such as a pipe.
// They go on after the context ends, since the best answer so far is printed
// then, but only while the other side keeps up.
type Output struct {
	ctx   context.Context
	mu    sync.Mutex
	ticks int
}

// NewOutput returns an Output that waits without limit until ctx ends.
func NewOutput(ctx context.Context) *Output { return &Output{ctx: ctx} }

// Do runs a step. After it has given one up, with ErrBlocked, it runs no more.
func (o *Output) Do(step func() error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ticks == maxTicks {
		return ErrBlocked
	}
	done := make(chan error, 1)
	go func() { done <- step() }()
	select {
	case err := <-done:
		return err
	case <-o.ctx.Done():
	}
	for ; o.ticks < maxTicks; o.ticks++ {
		select {
		case err := <-done:
			return err
		case <-time.After(tick):
		}
	}
	return ErrBlocked
}

// Writer makes each write to w a step.
func (o *Output) Writer(w io.Writer) io.Writer { return writer{o, w} }

type writer struct {
	output *Output
	to     io.Writer
}

func (w writer) Write(p []byte) (int, error) {
	own := bytes.Clone(p) // a write that is given up still holds its bytes
	err := w.output.Do(func() error {
		_, err := w.to.Write(own)
		return err
	})
	if err != nil {
		return 0, err
	}
	return len(p), nil
}
