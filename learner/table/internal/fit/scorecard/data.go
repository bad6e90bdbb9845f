package scorecard

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// maxCuts is the most places for a threshold in one column.
const maxCuts = 128

// data is the table cut down to the items that some pair mentions.
type data struct {
	table       *body.Table
	pairs       []body.Pair
	weights     []float64 // by pair: its penalty, over the mean of all
	meanPenalty float64
	columns     []column
	counting    []int32     // 0, 1, 2... past any column's bins and tests
	bases       []body.Body // those of one literal
	largest     []int64     // by column: its greatest magnitude in the whole table
}

// column sorts items into bins that no test splits, so that a sum over the items
// that pass a test is a sum over a range of bins. Bin 0 is for empty cells.
type column struct {
	bins  []int32 // by item
	count int
	span  int64 // from the least value to the greatest

	tests  []body.Test
	ranges []binRange // by test
	short  int        // so many tests at the start take one literal
	wraps  bool       // some range runs past the last bin and on from the first
}

func newData(ctx context.Context, whole *body.Table, pairs []body.Pair) *data {
	d := &data{weights: make([]float64, len(pairs))}
	var rows []int32
	d.pairs, rows = renumber(pairs, whole.Items)
	var total float64
	for _, p := range pairs {
		total += float64(p.Penalty)
	}
	d.meanPenalty = total / float64(len(pairs))
	for i, p := range pairs {
		d.weights[i] = float64(p.Penalty) / d.meanPenalty
	}
	d.table = &body.Table{Items: len(rows), Rich: whole.Rich, Columns: slices.Clone(whole.Columns)}
	d.columns = make([]column, len(whole.Columns))
	d.largest = make([]int64, len(whole.Columns))
	for i := range d.table.Columns {
		c := &d.table.Columns[i]
		if c.Ignored || ctx.Err() != nil {
			*c = body.Column{Ignored: true}
			continue
		}
		d.largest[i] = largest(c.Values)
		values := make([]int32, len(rows))
		for item, row := range rows {
			values[item] = c.Values[row]
		}
		c.Values = values
		c.Ignored = slices.Min(values) == slices.Max(values)
		if !c.Ignored {
			d.addColumn(i)
		}
	}
	return d
}

// renumber numbers the items in the order in which the pairs mention them, and
// returns the row that each had.
func renumber(pairs []body.Pair, items int) (renumbered []body.Pair, rows []int32) {
	numbers := slices.Repeat([]int32{-1}, items)
	number := func(row int32) int32 {
		if numbers[row] < 0 {
			numbers[row] = int32(len(rows))
			rows = append(rows, row)
		}
		return numbers[row]
	}
	renumbered = slices.Clone(pairs)
	for i, p := range pairs {
		renumbered[i].First = number(p.First)
		renumbered[i].Second = number(p.Second)
	}
	return renumbered, rows
}

func largest(values []int32) int64 {
	var most int32
	for _, v := range values {
		if v != body.Absent {
			most = max(most, v, -v)
		}
	}
	return int64(most)
}

// addColumn bins a column, and adds its bodies of one literal to the bases.
func (d *data) addColumn(index int) {
	source := d.table.Columns[index]
	values := append(slices.Clone(source.Values), body.Absent)
	slices.Sort(values)
	values = slices.Compact(values)
	c := &d.columns[index]
	var runs []binRange // of values, by test
	for _, t := range d.table.Tests(index, maxCuts) {
		if run := runOf(t, values); run.from < run.to {
			c.tests = append(c.tests, t)
			runs = append(runs, run)
		}
	}
	binOf := binValues(len(values), runs)
	end := binOf[len(values)]
	c.count = int(end)
	for i, t := range c.tests {
		bins := binRange{from: binOf[runs[i].from], to: binOf[runs[i].to]}
		if t.Op == rule.IsNot && source.Categories == 0 {
			bins = binRange{from: bins.to, to: end} // 0 is the least value, and no cell is empty
		} else if t.Op == rule.IsNot {
			bins = binRange{from: bins.to, to: end + bins.from}
			c.wraps = true
		}
		c.ranges = append(c.ranges, bins)
		if b := body.Of(t); b.Length() == 1 {
			d.bases = append(d.bases, b)
			c.short = i + 1
		}
	}
	c.bins = make([]int32, len(source.Values))
	for item, v := range source.Values {
		i, _ := slices.BinarySearch(values, v)
		c.bins[item] = binOf[i]
	}
	if source.Categories == 0 {
		c.span = int64(values[len(values)-1]) - int64(values[1])
		d.bases = append(d.bases, body.Value(index))
	}
	for len(d.counting) < max(2*c.count, len(c.tests)) {
		d.counting = append(d.counting, int32(len(d.counting)))
	}
}

// runOf returns the run of the sorted values that pass a test or, for IsNot,
// that fail it. The first value is body.Absent.
func runOf(t body.Test, values []int32) binRange {
	from, _ := slices.BinarySearch(values, t.Value)
	to, _ := slices.BinarySearch(values, t.Value+1)
	if t.Op == rule.Present || t.Op == rule.AtMost {
		from = 1
	}
	if t.Op == rule.Present || t.Op == rule.AtLeast {
		to = len(values)
	}
	return binRange{from: int32(from), to: int32(to)}
}

// binValues returns the bin of each of so many values, and then the number of
// bins. A bin starts wherever a run starts or ends.
func binValues(values int, runs []binRange) []int32 {
	edges := []int32{0, 1, int32(values)}
	for _, run := range runs {
		edges = append(edges, run.from, run.to)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	binOf := make([]int32, values+1)
	for bin, edge := range edges[1:] {
		for i := edges[bin]; i < edge; i++ {
			binOf[i] = int32(bin)
		}
	}
	binOf[values] = int32(len(edges) - 1)
	return binOf
}

// usable returns the first few bodies that the bias allows, each once.
func (d *data) usable(bodies []body.Body, most int) []body.Body {
	var kept []body.Body
	for _, b := range bodies {
		if len(kept) < most && d.table.Allows(b) && !slices.Contains(kept, b) {
			kept = append(kept, b)
		}
	}
	return kept
}

// term is a body with its values, which are scaled so that one ridge suits all.
type term struct {
	body   body.Body
	values []float64 // by item: the body's value over unit
	unit   float64
	weight float64
}

func (d *data) newTerm(b body.Body) term {
	t := term{body: b, values: make([]float64, d.table.Items), unit: 1}
	body.Evaluate(d.table, b, t.values)
	if _, scaled := b.Times(); scaled {
		t.unit = max(2*standardDeviation(t.values), 1)
		for i := range t.values {
			t.values[i] /= t.unit
		}
	}
	return t
}

func standardDeviation[T int64 | float64](values []T) float64 {
	var mean, squares float64
	for _, v := range values {
		mean += float64(v)
	}
	mean /= float64(len(values))
	for _, v := range values {
		squares += (float64(v) - mean) * (float64(v) - mean)
	}
	return math.Sqrt(squares / float64(len(values)))
}
