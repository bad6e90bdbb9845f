package grid

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/loas/loas/internal/safefile"
)

const (
	summaryFile = "summary.csv"
	reportFile  = "report.html"
)

func (p Part) tablePath(dir string) string { return filepath.Join(dir, p.Name+".csv") }

func (p Part) plotPath(dir string) string { return filepath.Join(dir, p.Name+".svg") }

func (e *Experiment) cellFolder(dir string) string {
	return filepath.Join(dir, "cells", fmt.Sprintf("%s-seed%d", e.Name, e.Seed))
}

// Files lists what Run may write into a folder.
func (e *Experiment) Files(dir string) []string {
	files := []string{filepath.Join(dir, summaryFile), filepath.Join(dir, reportFile)}
	for _, part := range e.Parts {
		files = append(files, part.tablePath(dir), part.plotPath(dir))
	}
	for _, cell := range e.cells(e.PartNames()) {
		files = append(files, cell.path(e.cellFolder(dir)))
	}
	return files
}

func (r *Result) write(ctx context.Context, dir string) error {
	for _, part := range r.parts {
		table := r.outcomes.cellTable(part.Part, r.experiment.Subject)
		if err := safefile.Write(ctx, part.tablePath(dir), table.WriteCSV); err != nil {
			return err
		}
		if part.Plot == nil {
			continue
		}
		if err := safefile.Write(ctx, part.plotPath(dir), part.Plot.WriteSVG); err != nil {
			return err
		}
	}
	if err := safefile.Write(ctx, filepath.Join(dir, summaryFile), r.summaryTable().WriteCSV); err != nil {
		return err
	}
	r.Report = filepath.Join(dir, reportFile)
	return safefile.Write(ctx, r.Report, r.page().WriteHTML)
}
