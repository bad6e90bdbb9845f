package cli

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/internal/safefile"
	"github.com/loas/loas/learner/table"
)

// fitsByPart is the JSON form of fit --by.
type fitsByPart struct {
	Version int          `json:"version"`
	By      string       `json:"by"`
	Fits    []fitSummary `json:"fits"`
}

// fitEach fits each part alone. What is finished is kept if the run is stopped.
func fitEach(c *cli.Context, parts []labelled, opts table.Options) error {
	if c.IsSet("emit-task") {
		return errors.New("--emit-task writes one task, so use --where in place of --by")
	}
	paths, err := theoryPaths(c, parts)
	if err != nil {
		return err
	}
	report := fitsByPart{Version: tableJSONVersion, By: c.String("by"), Fits: []fitSummary{}}
	var failures []error
	for i, part := range parts {
		if i > 0 && c.Context.Err() != nil {
			note(c, fmt.Sprintf("stopped early: only %d of the %d theories were fitted", i, len(parts)))
			break
		}
		heading := english.Display(report.By) + " " + english.Display(part.part)
		result, summary, err := fitPart(c, part, opts, heading+": ")
		if err != nil {
			return fmt.Errorf("%s: %w", heading, err)
		}
		report.Fits = append(report.Fits, summary)
		if !wantsJSON(c) {
			fmt.Fprintf(c.App.Writer, "%%%%%% %s\n", heading)
			printFit(c, summary)
			fmt.Fprintln(c.App.Writer)
		}
		if paths != nil {
			failures = append(failures, safefile.Write(c.Context, paths[i], theoryWriter(result.Theory)))
		}
	}
	if wantsJSON(c) {
		failures = append(failures, jsonEncoder(c.App.Writer).Encode(report))
	}
	return errors.Join(failures...)
}

// theoryPaths makes the folder of --out, and returns each part's file in it, or nil without that flag.
func theoryPaths(c *cli.Context, parts []labelled) ([]string, error) {
	if c.String("out") == "" {
		return nil, nil
	}
	var paths, inputs []string
	spellings := map[string]int{}
	for _, part := range parts {
		spellings[strings.ToLower(part.part)]++
	}
	for _, part := range parts {
		name := fileName(part.part, spellings[strings.ToLower(part.part)] > 1)
		paths = append(paths, filepath.Join(c.String("out"), name+".lp"))
	}
	for _, flag := range []string{"items", "pairs", "rankings"} {
		if c.String(flag) != "" {
			inputs = append(inputs, c.String(flag))
		}
	}
	return paths, makeFolder(c, inputs, paths)
}

// fileName escapes a value. Where another differs only in case, it escapes the
// capitals too, since many disks would take the two names for one file.
func fileName(value string, escapeCapitals bool) string {
	var name strings.Builder
	for i, letter := range []byte(value) {
		if escapeCapitals && 'A' <= letter && letter <= 'Z' {
			fmt.Fprintf(&name, "%%%02X", letter)
		} else {
			name.WriteString(url.QueryEscape(value[i : i+1]))
		}
	}
	return name.String()
}

func theoryWriter(theory *table.Theory) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, theory.String())
		return err
	}
}
