// Package report writes results for people: self-contained HTML pages, SVG
// plots, and tables as text, CSV, Markdown and LaTeX. Every string handed to it stays text.
package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"
)

// Page is one HTML document that needs no other file and runs no script.
type Page struct {
	Title    string
	Subtitle string
	Summary  []Block // shown above the first section
	Sections []Section
}

// Section is a headed part of a page.
type Section struct {
	Title  string
	Blocks []Block
}

// Block is a piece of a page: Text, Warning, Code, List, Stats, Table, Plot,
// Columns, Grid or Details.
type Block interface {
	// view names the template that shows the block.
	view() string
}

// Text is a paragraph.
type Text string

// Warning is a paragraph that the reader must not miss.
type Warning string

// Code is shown verbatim in a fixed-width font.
type Code string

// List is a bulleted list.
type List []string

// Stats is a row of headline figures.
type Stats []Stat

// Stat is one headline figure, with an optional remark below it.
type Stat struct{ Label, Value, Note string }

// Columns sets its blocks side by side where the window is wide enough.
type Columns []Block

// Grid sets its blocks in rows of equal cells.
type Grid []Block

// Details hides its blocks until the reader opens it.
type Details struct {
	Summary string
	Blocks  []Block
}

func (Text) view() string    { return "text" }
func (Warning) view() string { return "warning" }
func (Code) view() string    { return "code" }
func (List) view() string    { return "list" }
func (Stats) view() string   { return "stats" }
func (Columns) view() string { return "columns" }
func (Grid) view() string    { return "grid" }
func (Details) view() string { return "details" }
func (Table) view() string   { return "table" }
func (Plot) view() string    { return "plot" }

//go:embed page.html
var layoutSource string

var layout = sync.OnceValue(func() *template.Template {
	t := template.New("page")
	return template.Must(t.Funcs(template.FuncMap{
		"show": func(b Block) (template.HTML, error) {
			var out strings.Builder
			err := t.ExecuteTemplate(&out, b.view(), b)
			return template.HTML(out.String()), err
		},
		"svg":     Plot.inline,
		"numeric": Table.numericColumns,
	}).Parse(layoutSource))
})

// WriteHTML writes the page to w.
func (p Page) WriteHTML(w io.Writer) error {
	return layout().Execute(w, p)
}
