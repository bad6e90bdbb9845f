package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/learner/table/internal/encoding"
)

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder string

// With the zero DateOrder, a reader goes by the dates that can be read only one way.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

func (o DateOrder) check() error {
	if o != "" && o != DayFirst && o != MonthFirst {
		return fmt.Errorf("the order of dates is %s or %s, not %q", DayFirst, MonthFirst, o)
	}
	return nil
}

var (
	plainDates = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2006-01", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Jan 2006", "January 2006",
	}
	dayFirstDates   = []string{"2/1/2006", "2-1-2006", "2/1/06"}
	monthFirstDates = []string{"1/2/2006", "1-2-2006", "1/2/06"}
	timesOfDay      = []string{
		" 15:04:05", " 15:04", "T15:04:05Z07:00", "T15:04:05", "T15:04", " 15:04:05Z07:00", " 3:04 PM", " 3:04:05 PM",
	}
)

// dateReader tries first the layout that last worked.
type dateReader struct {
	dates []string
	last  string
}

func newDateReader(order DateOrder) *dateReader {
	if order == MonthFirst {
		return &dateReader{dates: slices.Concat(plainDates, monthFirstDates)}
	}
	return &dateReader{dates: slices.Concat(plainDates, dayFirstDates)}
}

// read returns days since 1970, or NaN.
func (r *dateReader) read(cell string) float64 {
	const shortest, longest = len("1/2/06"), 40
	if len(cell) < shortest || len(cell) > longest || !strings.ContainsAny(cell, "0123456789") {
		return math.NaN()
	}
	days := func(moment time.Time) float64 { return float64(moment.Unix()) / encoding.SecondsPerDay }
	if moment, err := time.Parse(r.last, cell); err == nil {
		return days(moment)
	}
	times := []string{""}
	if strings.Contains(cell, ":") {
		times = timesOfDay
	}
	for _, date := range r.dates {
		for _, timeOfDay := range times {
			if moment, err := time.Parse(date+timeOfDay, cell); err == nil {
				r.last = date + timeOfDay
				return days(moment)
			}
		}
	}
	return math.NaN()
}

// holdsDates reports whether most of the column's leading values are dates.
func (g *grid) holdsDates(column int) bool {
	dayFirst, monthFirst := newDateReader(DayFirst), newDateReader(MonthFirst)
	values, dates := 0, 0
	for _, r := range g.rows {
		cell := r.cells[column]
		if cell == "" || isMissing(cell) {
			continue
		}
		if !isNumber(cell) && (!math.IsNaN(dayFirst.read(cell)) || !math.IsNaN(monthFirst.read(cell))) {
			dates++
		}
		values++
		if values == leadingRows {
			break
		}
	}
	return 2*dates > values
}

// dates reads a column in the order that the user chose, or else in the only one that fits.
func (g *grid) dates(column int, chosen DateOrder) ([]float64, error) {
	name := g.header.cells[column]
	dayFirst, dayFailure := g.datesInOrder(column, DayFirst)
	monthFirst, monthFailure := g.datesInOrder(column, MonthFirst)
	dates, failure := dayFirst, dayFailure
	if chosen == MonthFirst || chosen == "" && monthFailure > dayFailure {
		dates, failure = monthFirst, monthFailure
	}
	if failure < len(g.rows) {
		r := g.rows[failure]
		return nil, g.errorf(r.line, "column %q holds dates, but this row has %.60q; "+
			"empty the cell, or use --categorical %[1]q or --ignore %[1]q", name, r.cells[column])
	}
	for i, r := range g.rows {
		if chosen == "" && dayFailure == monthFailure && math.Abs(dayFirst[i]-monthFirst[i]) > 0 {
			return nil, g.errorf(r.line, "%q in column %q could be %s or %s; say which with --dates dmy or --dates mdy",
				r.cells[column], name, encoding.FormatDate(dayFirst[i]), encoding.FormatDate(monthFirst[i]))
		}
	}
	return dates, nil
}

// datesInOrder also returns the first row that has no such date, or else the number of rows.
func (g *grid) datesInOrder(column int, order DateOrder) (dates []float64, failure int) {
	reader := newDateReader(order)
	dates = make([]float64, len(g.rows))
	for i, r := range g.rows {
		cell := r.cells[column]
		dates[i] = reader.read(cell)
		if math.IsNaN(dates[i]) && cell != "" && !isMissing(cell) {
			return nil, i
		}
	}
	return dates, len(g.rows)
}
