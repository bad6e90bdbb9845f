package grid

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/experiments/report"
)

// Result is a finished run. Its JSON form covers the parts that were asked for.
type Result struct {
	Version    int      `json:"version"`
	Experiment string   `json:"experiment"`
	Seed       uint64   `json:"seed"`
	Computed   int      `json:"cells_computed"`
	Reused     int      `json:"cells_reused"`
	Report     string   `json:"report"` // the path of the HTML page
	Findings   []string `json:"findings"`
	Summary    []Entry  `json:"summary"`

	experiment *Experiment
	outcomes   Outcomes
	parts      []finishedPart
}

const resultVersion = 1

// Entry sums up one measure of one row over its subjects.
type Entry struct {
	Part      string   `json:"part"`
	Setting   string   `json:"setting"`
	Measure   string   `json:"measure"`
	Mean      float64  `json:"mean"`
	Deviation float64  `json:"sd"`
	Min       float64  `json:"min"`
	Max       float64  `json:"max"`
	Published *float64 `json:"published,omitempty"`
}

type finishedPart struct {
	Part
	Conclusion
	asked bool
}

func (p finishedPart) findings() []string {
	if p.Headline == "" {
		return p.Findings
	}
	return append([]string{p.Headline}, p.Findings...)
}

func (e *Experiment) conclude(outcomes Outcomes, asked []string) *Result {
	r := &Result{
		Version:    resultVersion,
		Experiment: e.Name,
		Seed:       e.Seed,
		Findings:   []string{},
		experiment: e,
		outcomes:   outcomes,
	}
	for _, part := range e.Parts {
		if !outcomes.complete(part) {
			continue
		}
		finished := finishedPart{Part: part, asked: slices.Contains(asked, part.Name)}
		if part.Conclude != nil {
			finished.Conclusion = part.Conclude(outcomes)
		}
		r.parts = append(r.parts, finished)
		if finished.asked {
			r.Findings = append(r.Findings, finished.findings()...)
			r.Summary = append(r.Summary, outcomes.entries(part)...)
		}
	}
	return r
}

func (o Outcomes) entries(part Part) []Entry {
	var entries []Entry
	for _, row := range part.Rows {
		for _, m := range part.Measures {
			values := o.values(row, m)
			if len(values) == 0 {
				continue
			}
			entry := Entry{
				Part:      part.Name,
				Setting:   setting(part, row),
				Measure:   m.Name,
				Mean:      stat.Mean(values, nil),
				Deviation: deviation(values),
				Min:       slices.Min(values),
				Max:       slices.Max(values),
			}
			if published, ok := row.Published[m.Name]; ok {
				entry.Published = &published
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

func setting(part Part, row Row) string {
	var pieces []string
	for i, label := range row.Labels {
		pieces = append(pieces, part.Labels[i]+": "+label)
	}
	return strings.Join(pieces, "; ")
}

// table shows each row's means and deviations, with the published figure as a note.
func (o Outcomes) table(part Part) report.Table {
	t := report.Table{Header: slices.Clone(part.Labels)}
	for _, m := range part.Measures {
		t.Header = append(t.Header, m.Title)
	}
	for _, row := range part.Rows {
		cells := report.Cells(row.Labels...)
		for _, m := range part.Measures {
			var cell report.Cell
			switch values := o.values(row, m); {
			case len(values) == 0:
				cell.Text = "–"
			case m.OutOf != nil:
				cell.Text = fmt.Sprintf("%.0f/%.0f", o.Total(row, m), o.Total(row, *m.OutOf))
			case slices.Min(values) == slices.Max(values):
				cell.Text = fmt.Sprintf(m.Format, values[0])
			default:
				cell.Text = fmt.Sprintf(m.Format+" ± "+m.Format, o.Mean(row, m), deviation(values))
			}
			if published, ok := row.Published[m.Name]; ok {
				format := m.Format
				if m.Name == Seconds().Name {
					format = "%.0f"
				}
				cell.Note = fmt.Sprintf("paper "+format, published)
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func csvNumber(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }

// cellTable has a line for each cell of a part.
func (o Outcomes) cellTable(part Part, subject string) report.Table {
	t := report.Table{Header: append(slices.Clone(part.Labels), subject)}
	var measures []Measure
	for _, m := range part.Measures {
		measures = append(measures, m)
		if m.OutOf != nil && !slices.Contains(measures, *m.OutOf) {
			measures = append(measures, *m.OutOf)
		}
	}
	for i, label := range t.Header {
		t.Header[i] = strings.ToLower(label)
	}
	for _, m := range measures {
		t.Header = append(t.Header, m.Name)
	}
	for _, row := range part.Rows {
		for _, cell := range row.Cells {
			line := append(slices.Clone(row.Labels), cell.Subject)
			for _, m := range measures {
				text := ""
				if value, ok := o[cell.Key].Values[m.Name]; ok {
					text = csvNumber(value)
				}
				line = append(line, text)
			}
			t.Add(line...)
		}
	}
	return t
}

func (r *Result) summaryTable() report.Table {
	t := report.Table{Header: []string{"part", "setting", "measure", "mean", "sd", "min", "max", "published"}}
	for _, part := range r.parts {
		for _, e := range r.outcomes.entries(part.Part) {
			published := ""
			if e.Published != nil {
				published = csvNumber(*e.Published)
			}
			if e.Measure != Seconds().Name {
				t.Add(e.Part, e.Setting, e.Measure,
					csvNumber(e.Mean), csvNumber(e.Deviation), csvNumber(e.Min), csvNumber(e.Max), published)
			}
		}
	}
	return t
}

func (r *Result) page() report.Page {
	e := r.experiment
	page := report.Page{Title: e.Title, Subtitle: fmt.Sprintf("loas experiment %s, seed %d", e.Name, e.Seed)}
	var headlines report.List
	for _, part := range r.parts {
		blocks := []report.Block{report.Text(part.Method)}
		if findings := part.findings(); len(findings) > 0 {
			blocks = append(blocks, report.List(findings))
		}
		blocks = append(blocks, r.outcomes.table(part.Part))
		if part.Plot != nil {
			blocks = append(blocks, *part.Plot)
		}
		page.Sections = append(page.Sections, report.Section{Title: part.Title, Blocks: append(blocks, part.More...)})
		if part.Headline != "" {
			headlines = append(headlines, part.Headline)
		}
	}
	page.Summary = append([]report.Block{headlines}, e.Preface...)
	if missing := len(e.Parts) - len(r.parts); missing > 0 {
		warning := fmt.Sprintf("Of the experiment's %d parts, this report lacks %d.", len(e.Parts), missing)
		page.Summary = append(page.Summary, report.Warning(warning))
	}
	page.Sections = append(page.Sections, e.Closing...)
	return page
}

// WriteText writes the tables and findings of the parts that were asked for.
func (r *Result) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, part := range r.parts {
		if !part.asked {
			continue
		}
		t := r.outcomes.table(part.Part)
		fmt.Fprintf(out, "%s (%s)\n\n%s\n", part.Title, part.Name, strings.Join(t.Header, "\t"))
		for _, row := range t.Rows {
			var texts []string
			for _, cell := range row {
				if cell.Note != "" {
					cell.Text += " [" + cell.Note + "]"
				}
				texts = append(texts, cell.Text)
			}
			fmt.Fprintln(out, strings.Join(texts, "\t"))
		}
		for _, finding := range part.findings() {
			fmt.Fprintf(out, "\n%s\n", finding)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%d cells computed, %d reused. Report: %s\n", r.Computed, r.Reused, r.Report)
	return out.Flush()
}
