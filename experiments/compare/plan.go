package compare

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/loas/loas/internal/tasklist"
)

// Plan is what a comparison is about to do.
type Plan struct {
	Inputs []string // every file that it reads or runs

	entries []tasklist.Entry
}

// makePlan reads every task, since a fault in the last should not come to light after hours.
func makePlan(ctx context.Context, config Config, paths []string) (Plan, error) {
	entries, err := tasklist.Find(paths...)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{entries: entries}
	for _, entry := range entries {
		s, err := readSubject(ctx, entry, config.Flags)
		if err != nil {
			return Plan{}, err
		}
		plan.Inputs = append(plan.Inputs, s.task.Files...)
		plan.Inputs = append(plan.Inputs, entry.IndexPath())
		for _, solver := range config.Solvers {
			if path := solver.file(s); path != "" {
				plan.Inputs = append(plan.Inputs, path)
			}
		}
	}
	return plan, nil
}

// programFile finds a program as running it would. It is empty if there is none.
func programFile(name string) string {
	path, _ := exec.LookPath(name)
	return path
}

// The files of SaveTables and SavePlots.
const (
	textFile     = "results.txt"
	csvFile      = "results.csv"
	jsonFile     = "results.json"
	markdownFile = "table.md"
	latexFile    = "table.tex"
	cactusFile   = "cactus.svg"
	reportFile   = "report.html"
)

func curveFile(task string) string {
	return "curve-" + strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(task) + ".svg"
}

// Files lists what SaveTables and SavePlots may write into a folder.
func (p Plan) Files(folder string) []string {
	files := []string{textFile, csvFile, jsonFile, markdownFile, latexFile, cactusFile, reportFile}
	for _, entry := range p.entries {
		files = append(files, curveFile(entry.Name))
	}
	for i, name := range files {
		files[i] = filepath.Join(folder, name)
	}
	return files
}
