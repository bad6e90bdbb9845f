package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/loas/loas/learner"
)

// redrawEvery is also how long a search runs before a progress line appears.
const redrawEvery = 200 * time.Millisecond

// progressLine shows a search's best score and bound on stderr: redrawn in
// place on a terminal, or a line for each improvement with --debug.
type progressLine struct {
	out     io.Writer
	debug   bool
	latest  atomic.Pointer[learner.Progress]
	done    chan struct{} // nil unless it redraws
	drawing sync.WaitGroup
}

func startProgress(c *cli.Context) *progressLine {
	p := &progressLine{out: c.App.ErrWriter, debug: c.Bool("debug")}
	if !p.debug && term.IsTerminal(int(os.Stderr.Fd())) {
		p.done = make(chan struct{})
		p.drawing.Go(p.redraw)
	}
	return p
}

// callback returns the value for Options.OnProgress.
func (p *progressLine) callback() func(learner.Progress) {
	switch {
	case p.debug:
		return func(now learner.Progress) { fmt.Fprintln(p.out, "%%", describeProgress(&now, now.Elapsed)) }
	case p.done != nil:
		return func(now learner.Progress) { p.latest.Store(&now) }
	}
	return nil
}

func (p *progressLine) redraw() {
	began := time.Now()
	width := 0
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			line := describeProgress(p.latest.Load(), time.Since(began))
			width = max(width, len(line))
			fmt.Fprintf(p.out, "\r%-*s", width, line)
		case <-p.done:
			if width > 0 {
				fmt.Fprintf(p.out, "\r%*s\r", width+len("^C"), "")
			}
			return
		}
	}
}

func (p *progressLine) stop() {
	if p.done != nil {
		close(p.done)
		p.drawing.Wait()
	}
}

func describeProgress(now *learner.Progress, elapsed time.Duration) string {
	if now == nil {
		return fmt.Sprintf("%7.3fs  no hypothesis yet", elapsed.Seconds())
	}
	show := func(score int64) string {
		if score == learner.Infinite {
			return "none"
		}
		return strconv.FormatInt(score, 10)
	}
	return fmt.Sprintf("%7.3fs  best score %s, lower bound %s",
		elapsed.Seconds(), show(now.Score), show(now.LowerBound))
}
