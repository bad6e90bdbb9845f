package report

import (
	"fmt"
	"html/template"
	"image/color"
	"io"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Plot is a chart of one or more series, with a legend to its right.
type Plot struct {
	Title   string
	Caption string // shown below the plot on a page; not part of the SVG
	X, Y    Axis
	Series  []Series
}

// Series is one curve. A series without a name is left out of the legend.
type Series struct {
	Name   string
	Style  Style
	Dashed bool
	Twin   bool // in the colour and shape of the series before it
	Points []Point
}

// Point is a measurement. Points with a coordinate that is not finite are not drawn.
type Point struct {
	X, Y   float64
	Spread float64 // if positive, an error bar from Y-Spread to Y+Spread
}

// Style says how the points of a series are drawn.
type Style int

const (
	Line      Style = iota // marks joined by straight lines
	Step                   // marks, each value holding until the next
	Marks                  // marks alone
	Reference              // a grey dashed line without marks, for a baseline
)

// Sizes in points.
const (
	plotWidth, plotHeight = 400, 260
	legendGap             = 12
	legendRow             = 16
)

// WriteSVG writes the plot as an SVG file. The same plot always gives the same bytes.
func (p Plot) WriteSVG(w io.Writer) error {
	chart := plot.New()
	chart.Title.Text, chart.Title.Padding = printable(p.Title), 8
	chart.Title.TextStyle.Font = sans(12)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColour, gridColour
	chart.Add(grid)

	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Top, legend.Left, legend.Padding = sans(11), true, true, 4
	var legendWidth, legendHeight vg.Length

	x, y := p.ranges()
	nth := 0
	for i, s := range p.Series {
		if i > 0 && !s.Twin {
			nth++
		}
		sample, err := s.addTo(chart, nth, x, y)
		if err != nil {
			return fmt.Errorf("plotting %q: %w", s.Name, err)
		}
		if name := printable(s.Name); name != "" {
			legend.Add(name, sample...)
			legendWidth = max(legendWidth, legendGap+legend.ThumbnailWidth+legend.TextStyle.Width(name+"  "))
			legendHeight += legendRow
		}
	}
	p.X.apply(&chart.X, x)
	p.Y.apply(&chart.Y, y)

	svg := vgsvg.New(plotWidth+legendWidth, max(plotHeight, legendHeight+2*legendRow))
	whole := draw.New(svg)
	whole.SetColor(color.White)
	whole.Fill(whole.Rectangle.Path())
	chart.Draw(draw.Crop(whole, 2, -legendWidth-4, 2, -4))
	legend.Draw(draw.Crop(whole, plotWidth+legendGap, 0, 0, -legendRow))

	var out strings.Builder
	if _, err := svg.WriteTo(&out); err != nil {
		return err
	}
	// The font is not embedded, so name others with the same metrics.
	_, err := io.WriteString(w, strings.ReplaceAll(out.String(),
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	return err
}

// inline gives the plot as an element of an HTML page.
func (p Plot) inline() (template.HTML, error) {
	var out strings.Builder
	if err := p.WriteSVG(&out); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(out.String(), "<svg")
	label := template.HTMLEscapeString(printable(p.Y.Label + " against " + p.X.Label))
	return template.HTML(`<svg role="img" aria-label="` + label + `"` + element), nil
}

// addTo draws the series as the nth of the chart and returns its sample for the legend.
func (s Series) addTo(chart *plot.Plot, n int, x, y span) ([]plot.Thumbnailer, error) {
	var points plotter.XYs
	var bars struct {
		plotter.XYs
		plotter.YErrors
	}
	for _, pt := range s.Points {
		if !pt.finite() {
			continue
		}
		at := plotter.XY{X: x.clamp(pt.X), Y: y.clamp(pt.Y)}
		points = append(points, at)
		if pt.Spread > 0 {
			bars.XYs = append(bars.XYs, at)
			bars.YErrors = append(bars.YErrors, struct{ Low, High float64 }{
				at.Y - y.clamp(pt.Y-pt.Spread), y.clamp(pt.Y+pt.Spread) - at.Y})
		}
	}
	line, marks, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, err
	}
	colour, shape := look(n)
	line.Color, line.Width = colour, 1.5
	marks.Color, marks.Shape, marks.Radius = colour, shape, 2.5
	if s.Dashed || s.Style == Reference {
		line.Dashes = []vg.Length{5, 3}
	}
	if len(bars.XYs) > 0 {
		errorBars, err := plotter.NewYErrorBars(bars)
		if err != nil {
			return nil, err
		}
		errorBars.Color, errorBars.Width = colour, 0.8
		chart.Add(errorBars)
	}
	switch s.Style {
	case Marks:
		chart.Add(marks)
		return []plot.Thumbnailer{marks}, nil
	case Reference:
		line.Color, line.Width = axisColour, 1
		chart.Add(line)
		return []plot.Thumbnailer{line}, nil
	case Step:
		line.StepStyle = plotter.PostStep
	}
	chart.Add(line, marks)
	return []plot.Thumbnailer{line, marks}, nil
}

var (
	gridColour = color.Gray{Y: 0xe8}
	axisColour = color.Gray{Y: 0x70}
)

// look gives the nth series a colour of Okabe and Ito's palette, which
// colour-blind readers can tell apart, and a shape that survives printing in grey.
func look(n int) (color.Color, draw.GlyphDrawer) {
	colours := [...]color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x22, 0x22, 0x22, 0xff},
	}
	shapes := [...]draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{},
	}
	return colours[n%len(colours)], shapes[n%len(shapes)]
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// printable replaces what XML cannot hold: control characters and invalid UTF-8.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text)
}
