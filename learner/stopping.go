package learner

import (
	"context"
	"slices"
	"time"

	"github.com/loas/loas/internal/cancel"
)

const (
	// auditGrace is how long audits may go on after the context has ended.
	auditGrace = 300 * time.Millisecond

	// auditInterval is the least pause before an audit during the search, so
	// that a short run has only the final one.
	auditInterval = 250 * time.Millisecond

	// restPerAudit keeps the audits during a search to a tenth of its time.
	restPerAudit = 9
)

// audited is a hypothesis whose score an audit has confirmed.
type audited struct {
	hypothesis Hypothesis
	coverage   *Coverage
}

// verifier confirms the score claimed for a hypothesis, or fails.
type verifier func(ctx context.Context, h Hypothesis, claimed int64) (*audited, error)

// auditJob is one audit, in a goroutine of its own so that nobody has to wait for it.
type auditJob struct {
	claimed int64
	done    chan struct{}
	result  *audited
	err     error
}

func (j *auditJob) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// auditSchedule sees to it that a run which is stopped has an audited hypothesis
// to show. An audit can take far longer than a stop may, so improvements are
// audited now and then during the search, and the latest stands in if the final
// audit is cut short. A run that is not stopped always waits for the final one,
// so its result does not depend on a clock.
type auditSchedule struct {
	ctx    context.Context // ends auditGrace after that of the run
	close  func()
	run    *Run
	verify verifier

	searchEnded context.CancelFunc
	watcher     *time.Timer // starts watch; nil if the run cannot be stopped
	watchEnded  chan struct{}
	jobs        []*auditJob // by falling score
}

func startAudits(ctx context.Context, run *Run, verify verifier) *auditSchedule {
	graceCtx, endGrace := cancel.After(ctx, auditGrace)
	searchCtx, searchEnded := context.WithCancel(ctx)
	s := &auditSchedule{ctx: graceCtx, run: run, verify: verify, searchEnded: searchEnded}
	s.close = func() {
		s.endWatch()
		endGrace()
	}
	if ctx.Done() != nil {
		s.watchEnded = make(chan struct{})
		s.watcher = time.AfterFunc(auditInterval, func() { s.watch(searchCtx) })
	}
	return s
}

// watch audits improvements until the search ends.
func (s *auditSchedule) watch(ctx context.Context) {
	defer close(s.watchEnded)
	for ctx.Err() == nil {
		pause := auditInterval
		began := time.Now()
		if job := s.auditIncumbent(); job != nil {
			select {
			case <-ctx.Done():
			case <-job.done:
			}
			pause = pauseAfterAudit(ctx, time.Since(began))
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (s *auditSchedule) endWatch() {
	s.searchEnded()
	if s.watcher != nil && !s.watcher.Stop() {
		<-s.watchEnded
	}
	s.watcher = nil
}

// pauseAfterAudit cuts the usual pause short if one more audit can just end before the deadline.
func pauseAfterAudit(ctx context.Context, took time.Duration) time.Duration {
	pause := max(auditInterval, restPerAudit*took)
	if deadline, ok := ctx.Deadline(); ok {
		if lastChance := time.Until(deadline) - took*3/2; lastChance > 0 {
			return min(pause, max(lastChance, auditInterval))
		}
	}
	return pause
}

// auditIncumbent returns the audit of the best hypothesis so far, or nil if there is no hypothesis.
func (s *auditSchedule) auditIncumbent() *auditJob {
	h, claimed := s.run.incumbent()
	if h == nil {
		return nil
	}
	if n := len(s.jobs); n > 0 && s.jobs[n-1].claimed == claimed {
		return s.jobs[n-1]
	}
	job := &auditJob{claimed: claimed, done: make(chan struct{})}
	s.jobs = append(s.jobs, job)
	go func() {
		defer close(job.done)
		job.result, job.err = s.verify(s.ctx, h, claimed)
	}()
	return job
}

// finish is called after the search. It returns the best hypothesis that was
// audited in time, or nil.
func (s *auditSchedule) finish() (*audited, error) {
	s.endWatch()
	final := s.auditIncumbent()
	if final == nil {
		return nil, nil
	}
	select {
	case <-final.done:
	case <-s.ctx.Done():
	}
	for _, job := range slices.Backward(s.jobs) {
		if job.finished() && !cancel.Only(s.ctx, job.err) {
			return job.result, job.err
		}
	}
	return nil, nil
}
