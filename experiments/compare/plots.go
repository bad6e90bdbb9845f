package compare

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/safefile"
)

func (r Row) legend() string {
	if r.Recorded {
		return "ILASP (another machine)"
	}
	return r.Solver
}

func (r *Results) cactus() report.Plot {
	plot := report.Plot{
		Title:   "Tasks proven within a time",
		Caption: "Higher and further left is better. Rows with a disagreement, or over the limit, do not count.",
		X:       report.Axis{Label: "seconds for one task", Log: true},
		Y:       report.Axis{Label: "tasks proven"},
	}
	tasks := len(r.byTask())
	plot.Y.Max = float64(tasks) * 1.05
	for n := 0; n <= tasks; n += 1 + tasks/8 {
		plot.Y.Ticks = append(plot.Y.Ticks, report.Tick{At: float64(n), Label: scoreText(new(int64(n)))})
	}
	for _, rows := range r.bySolver() {
		var times []float64
		for _, row := range rows {
			if r.isTimedProof(row) {
				times = append(times, *row.Seconds)
			}
		}
		slices.Sort(times)
		series := report.Series{Name: rows[0].legend(), Style: report.Step, Dashed: rows[0].Recorded}
		for i, seconds := range times {
			series.Points = append(series.Points, report.Point{X: seconds, Y: float64(i + 1)})
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}

// curves plots the best score and the lower bound against time for the rows of one task.
// Every solver has a series, so that it has the same colour on every plot.
func curves(rows []Row) (plot report.Plot, drawn bool) {
	plot = report.Plot{
		Title: rows[0].Task,
		X:     report.Axis{Label: "seconds since the process began", Log: true},
		Y:     report.Axis{Label: "best score and lower bound"},
	}
	for _, row := range rows {
		series := report.Series{Name: row.legend(), Style: report.Step, Dashed: row.Recorded}
		if row.Score != nil && row.Seconds != nil {
			for _, sample := range append(slices.Clip(row.Curve), Sample{*row.Seconds, *row.Score}) {
				series.Points = append(series.Points, report.Point{X: sample.Seconds, Y: float64(sample.Score)})
			}
			drawn = true
		}
		plot.Series = append(plot.Series, series)
		if len(row.BoundCurve) > 0 {
			plot.Series = append(plot.Series, boundSeries(row))
			drawn = true
		}
	}
	return plot, drawn
}

func boundSeries(row Row) report.Series {
	series := report.Series{Name: row.legend() + ", bound", Style: report.Step, Dashed: true, Twin: true}
	samples := slices.Clip(row.BoundCurve)
	if row.LowerBound != nil {
		samples = append(samples, BoundSample{*row.Seconds, *row.LowerBound})
	}
	for _, sample := range samples {
		series.Points = append(series.Points, report.Point{X: sample.Seconds, Y: float64(sample.LowerBound)})
	}
	return series
}

// SavePlots writes cactus.svg, curve-TASK.svg for each task, and report.html,
// which holds the tables and all the plots.
func (r *Results) SavePlots(ctx context.Context, folder string) error {
	cactus := r.cactus()
	errs := []error{safefile.Write(ctx, filepath.Join(folder, cactusFile), cactus.WriteSVG)}
	overTime := report.Section{Title: "Score against time", Blocks: []report.Block{
		report.Text("A curve ends where its solver did. The dashed curve of the same colour is its lower bound. " +
			"ILASP gives only its final theory, so it has one mark."),
	}}
	for _, rows := range r.byTask() {
		if plot, drawn := curves(rows); drawn {
			name := curveFile(rows[0].Task)
			errs = append(errs, safefile.Write(ctx, filepath.Join(folder, name), plot.WriteSVG))
			overTime.Blocks = append(overTime.Blocks, plot)
		}
	}
	page := report.Page{Title: "Comparison of solvers", Subtitle: r.method(), Sections: []report.Section{
		{Title: "Summary", Blocks: []report.Block{r.summary(), r.grid(), cactus}},
		{Title: "Every task", Blocks: []report.Block{r.table()}},
		overTime,
	}}
	for _, warning := range r.Warnings() {
		page.Summary = append(page.Summary, report.Warning(warning))
	}
	return errors.Join(append(errs, safefile.Write(ctx, filepath.Join(folder, reportFile), page.WriteHTML))...)
}
