package report

import (
	"html/template"
	"io"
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
	Curve                  // straight lines without marks
	Bars                   // a bar across from zero, or from the edge, to each point
)

// WriteSVG writes the plot as an SVG file. The same plot always gives the same bytes.
func (p Plot) WriteSVG(w io.Writer) error {
	_, err := io.WriteString(w, p.svg())
	return err
}

// inline gives the plot as an element of an HTML page.
func (p Plot) inline() template.HTML { return template.HTML(p.svg()) }
