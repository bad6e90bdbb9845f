// Package tasklist finds the tasks of a benchmark, with what the index.tsv
// beside them says: their flags and their known scores.
package tasklist

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/ilaspflag"
	"github.com/loas/loas/internal/textfile"
)

const indexName = "index.tsv"

// NoSolution is the score of an unsatisfiable task, as package learner gives it.
const NoSolution int64 = 1 << 60

// Known is what an index says of a task. A nil field is unknown.
type Known struct {
	Flags        []string
	Optimum      *int64 // NoSolution if there is no solution
	UpperBound   *int64
	ILASPSeconds *float64
}

// readIndex returns the rows of an index by name, or none if there is no file.
func readIndex(path string) (map[string]Known, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(textfile.Decode(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	table := csv.NewReader(strings.NewReader(textfile.UnixLines(string(text))))
	table.Comma = '\t'
	table.FieldsPerRecord = -1
	table.LazyQuotes = true

	var header []string
	index := map[string]Known{}
	for {
		cells, err := table.Read()
		switch {
		case err == io.EOF && header == nil:
			return nil, fmt.Errorf(`%s has no header with a column "name"; its columns must be separated by tabs`, path)
		case err == io.EOF:
			return index, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if header == nil { // rows above the header are a title
			header = columnNames(cells)
			if !slices.Contains(header, "name") {
				header = nil
			}
			continue
		}
		name, known, err := readRow(header, cells)
		if _, repeated := index[name]; repeated {
			err = fmt.Errorf("task %q has two rows", name)
		} else if err == nil && name == "" && strings.TrimSpace(strings.Join(cells, "")) != "" {
			err = errors.New("the row has no name")
		}
		if err != nil {
			line, _ := table.FieldPos(0)
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		if name != "" {
			index[name] = known
		}
	}
}

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(cell)))
	}
	return names
}

func readRow(header, cells []string) (name string, known Known, err error) {
	for i, cell := range cells[:min(len(cells), len(header))] {
		cell = strings.TrimSpace(cell)
		switch header[i] {
		case "name":
			name = stem(cell)
		case "flags":
			if !absent(cell) {
				known.Flags = strings.Fields(cell)
			}
			_, err = ilaspflag.Parse(known.Flags)
		case "optimal_score":
			known.Optimum, err = readScore(cell)
		case "upper_bound":
			known.UpperBound, err = readScore(cell)
		case "ilasp_seconds", "ilasp4_seconds":
			known.ILASPSeconds, err = readSeconds(cell)
		}
		if err != nil {
			return "", known, fmt.Errorf("column %s: %w", header[i], err)
		}
	}
	return name, known, nil
}

func absent(cell string) bool {
	return slices.Contains([]string{"", "-", "unknown", "n/a", "na"}, strings.ToLower(cell))
}

func readScore(cell string) (*int64, error) {
	if absent(cell) {
		return nil, nil
	}
	if strings.EqualFold(cell, "unsat") || strings.EqualFold(cell, "unsatisfiable") {
		return new(NoSolution), nil
	}
	score, err := strconv.ParseInt(strings.TrimSuffix(cell, ".0"), 10, 60)
	if err != nil || score < 0 {
		return nil, fmt.Errorf("%q is not a whole number in plain digits, UNSAT or unknown", cell)
	}
	return &score, nil
}

func readSeconds(cell string) (*float64, error) {
	if cell == "" || cell[0] < '0' || cell[0] > '9' { // such as ">100" and "not_run"
		return nil, nil
	}
	seconds, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return nil, fmt.Errorf("%q is not a number of seconds, such as 1234.5", cell)
	}
	return &seconds, nil
}
