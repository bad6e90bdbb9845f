package grid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/internal/safefile"
)

// Options say how to run an experiment.
type Options struct {
	// Dir receives the results, and holds the cells that earlier runs finished.
	Dir string
	// Only names the parts to run; none means all.
	Only []string
	// Threads is how many cells run at once; 0 means one for each core.
	Threads int
	// Progress, if set, is called before the first cell and after each, never concurrently.
	Progress func(done, total int)
}

// cellVersion changes when the meaning of a saved cell does, so that older ones are computed again.
const cellVersion = 1

type savedCell struct {
	Version int `json:"version"`
	Outcome
}

// PartNames lists what Options.Only may hold.
func (e *Experiment) PartNames() []string {
	var names []string
	for _, part := range e.Parts {
		names = append(names, part.Name)
	}
	return names
}

// Run computes the cells of the chosen parts that are not yet in the folder. It then writes the
// files for every part that is complete, so a partial run adds to an earlier report.
func (e *Experiment) Run(ctx context.Context, opts Options) (*Result, error) {
	for _, name := range opts.Only {
		if !slices.Contains(e.PartNames(), name) {
			return nil, fmt.Errorf("there is no part %q; choose from %s", name, strings.Join(e.PartNames(), ", "))
		}
	}
	if len(opts.Only) == 0 {
		opts.Only = e.PartNames()
	}
	dir := e.cellFolder(opts.Dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	outcomes, err := load(dir, e.cells(e.PartNames()))
	if err != nil {
		return nil, err
	}
	wanted := e.cells(opts.Only)
	missing := slices.DeleteFunc(slices.Clone(wanted), func(cell Cell) bool { return outcomes[cell.Key].Values != nil })
	var mu sync.Mutex
	done := len(wanted) - len(missing)
	if opts.Progress == nil {
		opts.Progress = func(int, int) {}
	}
	opts.Progress(done, len(wanted))
	err = parallel.For(ctx, cmp.Or(opts.Threads, runtime.GOMAXPROCS(0)), len(missing), func(_, i int) error {
		outcome, err := compute(ctx, dir, missing[i])
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		outcomes[missing[i].Key] = outcome
		done++
		opts.Progress(done, len(wanted))
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := e.conclude(outcomes, opts.Only)
	result.Computed = len(missing)
	result.Reused = len(wanted) - len(missing)
	return result, result.write(ctx, opts.Dir)
}

// cells lists each cell of the named parts once.
func (e *Experiment) cells(parts []string) []Cell {
	var cells []Cell
	seen := map[string]bool{}
	for _, part := range e.Parts {
		for _, row := range part.Rows {
			for _, cell := range row.Cells {
				if slices.Contains(parts, part.Name) && !seen[cell.Key] {
					cells = append(cells, cell)
					seen[cell.Key] = true
				}
			}
		}
	}
	return cells
}

func (c Cell) path(dir string) string { return filepath.Join(dir, c.Key+".json") }

// load passes over a cell that is damaged or of another version, since it can be computed again.
func load(dir string, cells []Cell) (Outcomes, error) {
	outcomes := Outcomes{}
	for _, cell := range cells {
		content, err := os.ReadFile(cell.path(dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		var saved savedCell
		if json.Unmarshal(content, &saved) == nil && saved.Version == cellVersion && saved.Values != nil {
			outcomes[cell.Key] = saved.Outcome
		}
	}
	return outcomes, nil
}

func compute(ctx context.Context, dir string, cell Cell) (Outcome, error) {
	outcome, err := cell.Run(ctx)
	// An interrupted search returns its best theory so far, which must not pass for the result.
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", cell.Key, err)
	}
	content, err := json.Marshal(savedCell{cellVersion, outcome})
	if err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", cell.Key, err)
	}
	return outcome, safefile.WriteBytes(ctx, cell.path(dir), append(content, '\n'))
}
