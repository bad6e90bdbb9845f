package grid

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

var height = Measure{Name: "height", Title: "Height", Format: "%.1f"}

// sample has two parts of six cells, which share three. Each cell calls visit.
func sample(seed uint64, visit func()) *Experiment {
	row := func(base int) Row {
		r := Row{Labels: []string{fmt.Sprint(base)}, Published: map[string]float64{height.Name: 7}}
		for i := range 3 {
			run := func(ctx context.Context) (o Outcome, _ error) {
				visit()
				o.Set(height, float64(base+i))
				if ctx.Err() != nil {
					o.Set(height, -1) // the best so far
				}
				return o, nil
			}
			r.Cells = append(r.Cells, Cell{Key: fmt.Sprint("cell", base+i), Subject: fmt.Sprint(i), Run: run})
		}
		return r
	}
	part := func(name string, rows ...Row) Part {
		return Part{Name: name, Title: name, Labels: []string{"Base"}, Measures: []Measure{height}, Rows: rows}
	}
	return &Experiment{
		Name:    "sample",
		Subject: "tree",
		Seed:    seed,
		Parts:   []Part{part("low", row(10), row(20)), part("high", row(20), row(30))},
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func wantRun(t *testing.T, seed uint64, opts Options, computed, reused int) {
	t.Helper()
	var visits atomic.Int64
	r, err := sample(seed, func() { visits.Add(1) }).Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if r.Computed != computed || int(visits.Load()) != computed || r.Reused != reused {
		t.Errorf("computed %d in %d calls and reused %d, want %d and %d",
			r.Computed, visits.Load(), r.Reused, computed, reused)
	}
}

func TestResumesWithoutLosingOrRepeating(t *testing.T) {
	whole, resumed := t.TempDir(), t.TempDir()
	wantRun(t, 1, Options{Dir: whole, Threads: 4}, 9, 0)

	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	_, err := sample(1, func() {
		visits++
		if visits == 5 {
			cancel()
		}
	}).Run(ctx, Options{Dir: resumed, Threads: 1})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantRun(t, 1, Options{Dir: resumed}, 5, 4)
	for _, name := range []string{"low.csv", "high.csv", "summary.csv", "report.html"} {
		if read(t, whole, name) != read(t, resumed, name) {
			t.Errorf("%s differs after resuming", name)
		}
	}
	if summary := read(t, whole, "summary.csv"); !strings.Contains(summary, "high,Base: 30,height,31,1,30,32,7") {
		t.Errorf("summary.csv is\n%s", summary)
	}
}

func TestComputesDamagedAndForeignCellsAgain(t *testing.T) {
	dir := t.TempDir()
	wantRun(t, 1, Options{Dir: dir}, 9, 0)
	for name, content := range map[string]string{
		"cell10": `{"version":1,"val`,
		"cell11": `{"version":0,"values":{"height":1}}`,
	} {
		path := filepath.Join(dir, "cells", "sample-seed1", name+".json")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	wantRun(t, 1, Options{Dir: dir}, 2, 7)
	wantRun(t, 2, Options{Dir: dir}, 9, 0)
}

func TestPartsAddUp(t *testing.T) {
	dir := t.TempDir()
	wantRun(t, 1, Options{Dir: dir, Only: []string{"low"}}, 6, 0)
	page := read(t, dir, "report.html")
	if strings.Contains(page, "31.0 ± 1.0") || !strings.Contains(page, "lacks 1") {
		t.Error("the report does not say that a part is missing")
	}
	wantRun(t, 1, Options{Dir: dir, Only: []string{"high"}}, 3, 3)
	page = read(t, dir, "report.html")
	if !strings.Contains(page, "11.0 ± 1.0") || !strings.Contains(page, "31.0 ± 1.0") {
		t.Error("the report lacks a finished part")
	}
	_, err := sample(1, nil).Run(t.Context(), Options{Dir: dir, Only: []string{"middle"}})
	if err == nil || !strings.Contains(err.Error(), "low, high") {
		t.Errorf("got %v", err)
	}
}

func TestDifferenceIsPaired(t *testing.T) {
	outcomes := Outcomes{}
	row := func(name string, values ...float64) (r Row) {
		for i, value := range values {
			r.Cells = append(r.Cells, Cell{Key: fmt.Sprint(name, i)})
			outcomes[r.Cells[i].Key] = Outcome{Values: map[string]float64{height.Name: value}}
		}
		return r
	}
	// The gaps 4, 5 and 6 have deviation 1, and t is 4.303 for two degrees of freedom.
	d := outcomes.Difference(row("a", 104, 5, 56), row("b", 100, 0, 50), height)
	if d.Mean != 5 || math.Abs(d.Margin-4.303/math.Sqrt(3)) > 1e-3 || !d.Clear() {
		t.Errorf("got %+v", d)
	}
	if d := outcomes.Difference(row("c", 9), row("d", 1), height); d.Clear() {
		t.Errorf("one subject gives the clear difference %+v", d)
	}
}
