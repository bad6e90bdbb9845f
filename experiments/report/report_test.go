package report

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

const markup = `<script>alert("x")</script> & $\frac 100%d`

// svgTexts parses the plot as strict XML and returns its text elements.
func svgTexts(t *testing.T, p Plot) []string {
	t.Helper()
	var out strings.Builder
	if err := p.WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "NaN") || strings.Contains(out.String(), "Inf") {
		t.Errorf("the plot has a coordinate that is not finite:\n%s", out.String())
	}
	var texts []string
	for d := xml.NewDecoder(strings.NewReader(out.String())); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && strings.TrimSpace(string(text)) != "" {
			texts = append(texts, string(text))
		}
	}
}

func TestPlotKeepsTextAsText(t *testing.T) {
	texts := svgTexts(t, Plot{
		Title:  markup,
		X:      Axis{Label: "bell\a\xff"},
		Series: []Series{{Name: "寿司 <b>", Points: []Point{{X: 1, Y: 2}}}},
	})
	for _, want := range []string{markup, "bell \ufffd", "寿司 <b>"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q among %q", want, texts)
		}
	}
}

func TestPlotDrawsAwkwardData(t *testing.T) {
	for name, points := range map[string][]Point{
		"none":       nil,
		"one":        {{X: 1, Y: 1}},
		"zeros":      {{}, {}},
		"negative":   {{X: -1, Y: -5}, {X: 3, Y: 2, Spread: 7}},
		"not finite": {{X: math.NaN(), Y: 1}, {X: 1, Y: math.Inf(1)}, {X: 2, Y: 2, Spread: math.NaN()}},
		"wide":       {{X: 1e-9, Y: 1e-9}, {X: 1e18, Y: 1e18}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, axis := range []Axis{
				{},
				{Log: true},
				{Log: true, Max: 5},
				{Log: true, Ticks: []Tick{{0, "0"}, {1, "1"}}},
			} {
				for style := Line; style <= Reference; style++ {
					texts := svgTexts(t, Plot{X: axis, Y: axis, Series: []Series{{Style: style, Points: points}}})
					if len(texts) < 2 {
						t.Errorf("axis %+v has the labels %q", axis, texts)
					}
				}
			}
		})
	}
}

func TestTicksAreRound(t *testing.T) {
	texts := svgTexts(t, Plot{
		X:      Axis{Log: true},
		Series: []Series{{Points: []Point{{X: 0.03, Y: 0.5}, {X: 7, Y: 0.8}}}},
	})
	if got, want := strings.Join(texts, " "), "0.01 0.1 1 10 0.50 0.55 0.60 0.65 0.70 0.75 0.80"; got != want {
		t.Errorf("ticks %s, want %s", got, want)
	}
}

func TestTwinsShareAColour(t *testing.T) {
	points := []Point{{X: 1, Y: 1}, {X: 2, Y: 2}}
	for twin, wantSecondColour := range map[bool]bool{true: false, false: true} {
		var out strings.Builder
		err := Plot{Series: []Series{{Points: points}, {Points: points, Twin: twin}}}.WriteSVG(&out)
		if err != nil || strings.Contains(out.String(), "#D55E00") != wantSecondColour {
			t.Errorf("twin %v: error %v with\n%s", twin, err, &out)
		}
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	blocks := []Block{
		Text(markup), Warning(markup), Code(markup), List{markup}, Stats{{markup, markup, markup}},
		Table{
			Caption: markup,
			Header:  []string{markup},
			Rows:    [][]Cell{{{Text: markup, Note: markup, Shade: 0.5}, {Text: "1"}}},
		},
		Plot{Title: markup, Caption: markup, X: Axis{Label: markup}},
	}
	page := Page{Title: markup, Subtitle: markup, Summary: blocks, Sections: []Section{
		{Title: markup, Blocks: []Block{Columns(blocks), Details{Summary: markup, Blocks: blocks}}},
	}}
	var out strings.Builder
	if err := page.WriteHTML(&out); err != nil {
		t.Fatal(err)
	}
	html := out.String()
	if strings.Contains(html, "<script") || strings.Contains(html, "ZgotmplZ") || strings.Contains(html, "<?xml") {
		t.Errorf("the page holds markup that it should not:\n%s", html)
	}
	if got, want := strings.Count(html, "&lt;script&gt;"), 5+3*15; got != want {
		t.Errorf("the text appears %d times, want %d", got, want)
	}
}

func TestCSVDefusesFormulas(t *testing.T) {
	given := []string{"=1+1", " @SUM(A1)", "\t+x", "-1+2", "-Inf", "-0.5", "+3", "1e-3", "a,\"b\"\n=c", ""}
	want := []string{"'=1+1", "' @SUM(A1)", "'\t+x", "'-1+2", "'-Inf", "-0.5", "+3", "1e-3", "a,\"b\"\n=c", ""}
	table := Table{Header: given}
	table.Add(given...)
	var out strings.Builder
	if err := table.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || len(records) != 2 || !slices.Equal(records[0], want) || !slices.Equal(records[1], want) {
		t.Errorf("read back %q, %v; want twice %q", records, err, want)
	}
}
