package report

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plots are written as SVG directly. A plotting library would parse its fonts
// at every start of the program, which takes as long as learning a small task.

// Sizes in points.
const (
	plotWidth    = 400
	plotHeight   = 260
	fontSize     = 11
	letterWidth  = 0.56 * fontSize // a generous mean for a sans-serif face
	tickLength   = 4
	legendRow    = 16
	legendSample = 20
	gap          = 6
	barWidth     = 9
)

const (
	gridColour = "#E8E8E8"
	axisColour = "#707070"
)

// colours are Okabe and Ito's, which colour-blind readers can tell apart.
var colours = [...]string{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222"}

// shapes are paths around the current point, so that series differ in grey print too.
var shapes = [...]string{
	"m-2,0a2,2 0 1 0 4,0a2,2 0 1 0-4,0",
	"m-2,-2h4v4h-4z",
	"m0,-2.6l2.4,4.2h-4.8z",
	"m0,-2.8l2.8,2.8l-2.8,2.8l-2.8,-2.8z",
	"m-2.5,-2.5l5,5m0,-5l-5,5",
}

type canvas struct {
	strings.Builder
	left, right, top, bottom float64 // of the area inside the axes
	x, y                     func(float64) float64
}

func textWidth(text string) float64 { return letterWidth * float64(utf8.RuneCountInString(text)) }

func (p Plot) svg() string {
	xSpan, ySpan := p.ranges()
	xTicks := p.X.ticks(xSpan)
	yTicks := p.Y.ticks(ySpan)
	var tickWidth, legendWidth, legendHeight float64
	for _, t := range yTicks {
		tickWidth = max(tickWidth, textWidth(t.Label))
	}
	for _, s := range p.Series {
		if s.Name != "" {
			legendWidth = max(legendWidth, legendSample+2*gap+textWidth(s.Name))
			legendHeight += legendRow
		}
	}
	c := &canvas{
		left:   fontSize + tickWidth + 3*gap,
		right:  plotWidth - 3*gap,
		top:    fontSize + 2*gap,
		bottom: plotHeight - 2*fontSize - 3*gap,
	}
	c.x = p.X.scale(xSpan, c.left, c.right)
	c.y = p.Y.scale(ySpan, c.bottom, c.top)

	width := plotWidth + legendWidth
	height := max(plotHeight, c.top+legendHeight)
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" `+
		`width="%.0[2]fpt" height="%.0[3]fpt" viewBox="0 0 %.0[2]f %.0[3]f" `+
		`font-family="Arial,Helvetica,sans-serif" font-size="%d">`+"\n"+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n",
		escaped(p.description()), width, height, fontSize)
	c.text(plotWidth/2, fontSize+2, "middle", `font-size="12"`, p.Title)
	c.axes(p, xTicks, yTicks)
	nth := 0
	row := c.top + legendRow/2
	for i, s := range p.Series {
		if i > 0 && !s.Twin {
			nth++
		}
		c.series(s, nth)
		if s.Name != "" {
			sample := fmt.Sprintf("M%d,%.1fh%d", plotWidth, row, legendSample)
			c.trace(s, nth, sample, [][2]float64{{plotWidth + legendSample/2, row}})
			c.text(plotWidth+legendSample+gap, row+fontSize/3, "start", "", s.Name)
			row += legendRow
		}
	}
	c.WriteString("</svg>\n")
	return c.String()
}

// description is for a reader who cannot see the plot.
func (p Plot) description() string {
	if p.X.Label != "" && p.Y.Label != "" {
		return p.Y.Label + " against " + p.X.Label
	}
	return cmp.Or(p.Title, p.X.Label, p.Y.Label)
}

func (c *canvas) axes(p Plot, xTicks, yTicks []Tick) {
	const small = `font-size="10"`
	for _, t := range xTicks {
		c.path(gridColour, 1, "", fmt.Sprintf("M%.1f,%.1fV%.1f", c.x(t.At), c.top, c.bottom+tickLength))
		c.text(c.x(t.At), c.bottom+tickLength+fontSize, "middle", small, t.Label)
	}
	for _, t := range yTicks {
		c.path(gridColour, 1, "", fmt.Sprintf("M%.1f,%.1fH%.1f", c.left-tickLength, c.y(t.At), c.right))
		c.text(c.left-gap, c.y(t.At)+fontSize/3, "end", small, t.Label)
	}
	c.path(axisColour, 0.8, "", fmt.Sprintf("M%.1f,%.1fV%.1fH%.1f", c.left, c.top, c.bottom, c.right))
	c.text((c.left+c.right)/2, plotHeight-gap, "middle", "", p.X.Label)
	c.text(-(c.top+c.bottom)/2, fontSize+2, "middle", `transform="rotate(-90)"`, p.Y.Label)
}

func (c *canvas) series(s Series, nth int) {
	var line, bars strings.Builder
	var marks [][2]float64
	for _, pt := range s.Points {
		if !pt.finite() {
			continue
		}
		x, y := c.x(pt.X), c.y(pt.Y)
		step := "L%.1f,%.1f"
		if s.Style == Bars {
			step = fmt.Sprintf("M%.1f,%.1f", c.x(0), y) + step
		} else if len(marks) == 0 {
			step = "M%.1f,%.1f"
		} else if s.Style == Step {
			step = "H%.1fV%.1f"
		}
		fmt.Fprintf(&line, step, x, y)
		marks = append(marks, [2]float64{x, y})
		if pt.Spread > 0 {
			fmt.Fprintf(&bars, "M%.1f,%.1fh5h-2.5V%.1fh-2.5h5", x-2.5, c.y(pt.Y-pt.Spread), c.y(pt.Y+pt.Spread))
		}
	}
	c.path(colours[nth%len(colours)], 0.8, "", bars.String())
	c.trace(s, nth, line.String(), marks)
}

// trace draws a line and its marks, as far as the style of the series has them.
func (c *canvas) trace(s Series, nth int, line string, marks [][2]float64) {
	const dashed = `stroke-dasharray="5 3"`
	colour := colours[nth%len(colours)]
	switch {
	case s.Style == Reference:
		c.path(axisColour, 1, dashed, line)
		return
	case s.Style == Curve:
		c.path(colour, 2, "", line)
		return
	case s.Style == Bars:
		c.path(colour, barWidth, `stroke-opacity="0.6"`, line)
		return
	case s.Style == Marks:
	case s.Dashed:
		c.path(colour, 1.5, dashed, line)
	default:
		c.path(colour, 1.5, "", line)
	}
	var outlines strings.Builder
	for _, at := range marks {
		fmt.Fprintf(&outlines, "M%.1f,%.1f%s", at[0], at[1], shapes[nth%len(shapes)])
	}
	c.path(colour, 1, `style="fill:`+colour+`"`, outlines.String())
}

func (c *canvas) path(colour string, width float64, attributes, steps string) {
	if steps != "" {
		fmt.Fprintf(c, `<path fill="none" stroke="%s" stroke-width="%g" %s d="%s"/>`+"\n",
			colour, width, attributes, steps)
	}
}

func (c *canvas) text(x, y float64, anchor, attributes, text string) {
	if text != "" {
		fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s" %s>%s</text>`+"\n",
			x, y, anchor, attributes, escaped(text))
	}
}

// escaped also replaces what XML cannot hold: control characters and invalid UTF-8.
func escaped(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text))
}
