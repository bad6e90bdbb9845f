package compare

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
)

// subject is a task under comparison.
type subject struct {
	tasklist.Entry
	task *learner.Task

	// altered says that the user's flags give it another meaning than its index
	// does, so that what is on record of it no longer holds.
	altered bool
}

// readSubject reads a task with its own flags, and then the user's.
func readSubject(ctx context.Context, entry tasklist.Entry, flags []string) (*subject, error) {
	var indexed learner.Task
	if err := indexed.SetFlags(entry.Flags...); err != nil {
		return nil, err
	}
	entry.Flags = slices.Concat(entry.Flags, flags)
	task, err := learner.ReadTask(ctx, nil, entry.Flags, entry.Path)
	if err != nil {
		return nil, err
	}
	altered := entry.Indexed && !task.SameSettings(&indexed)
	if altered {
		entry.Known = tasklist.Known{Flags: entry.Flags}
	}
	return &subject{Entry: entry, task: task, altered: altered}, nil
}
