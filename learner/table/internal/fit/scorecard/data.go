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
	d := &data{pairs: slices.Clone(pairs), weights: make([]float64, len(pairs))}
	numbers := make([]int32, whole.Items) // from 1
	var rows []int32
	var total float64
	for i, p := range pairs {
		for _, item := range [2]*int32{&d.pairs[i].First, &d.pairs[i].Second} {
			if numbers[*item] == 0 {
				rows = append(rows, *item)
				numbers[*item] = int32(len(rows))
			}
			*item = numbers[*item] - 1
		}
		total += float64(p.Penalty)
	}
	d.meanPenalty = total / float64(len(pairs))
	for i, p := range pairs {
		d.weights[i] = float64(p.Penalty) / d.meanPenalty
	}
	d.table = &body.Table{Items: len(rows), Rich: whole.Rich, Columns: slices.Clone(whole.Columns)}
	for i, c := range whole.Columns {
		d.largest = append(d.largest, largest(c.Values))
		values := make([]int32, len(rows))
		for item, row := range rows {
			values[item] = c.Values[row]
		}
		d.table.Columns[i].Values = values
		d.table.Columns[i].Ignored = c.Ignored || slices.Min(values) == slices.Max(values) || ctx.Err() != nil
		d.addColumn(i)
	}
	return d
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

func (d *data) addColumn(index int) {
	source := d.table.Columns[index]
	if source.Ignored {
		d.columns = append(d.columns, column{})
		return
	}
	values := append(slices.Clone(source.Values), body.Absent)
	slices.Sort(values)
	values = slices.Compact(values)
	// A test passes, or fails, one run of the sorted values.
	var c column
	edges := []int32{0, 1}
	for _, t := range d.table.Tests(index, maxCuts) {
		from, _ := slices.BinarySearch(values, t.Value)
		to, _ := slices.BinarySearch(values, t.Value+1)
		if t.Op == rule.Present || t.Op == rule.AtMost {
			from = 1
		}
		if t.Op == rule.Present || t.Op == rule.AtLeast {
			to = len(values)
		}
		if from < to {
			c.tests, c.ranges = append(c.tests, t), append(c.ranges, binRange{int32(from), int32(to)})
			edges = append(edges, int32(from), int32(to))
		}
	}
	edges = append(edges, int32(len(values)))
	slices.Sort(edges)
	edges = slices.Compact(edges)
	binOf := make([]int32, len(values)+1)
	for bin, edge := range edges[1:] {
		for i := edges[bin]; i < edge; i++ {
			binOf[i] = int32(bin)
		}
	}
	c.count = len(edges) - 1
	binOf[len(values)] = int32(c.count)
	for i, t := range c.tests {
		from, to := binOf[c.ranges[i].from], binOf[c.ranges[i].to]
		if t.Op == rule.IsNot && source.Categories == 0 {
			from, to = to, int32(c.count) // 0 is the least value, and no cell is empty
		} else if t.Op == rule.IsNot {
			from, to, c.wraps = to, from+int32(c.count), true
		}
		c.ranges[i] = binRange{from, to}
		if b := body.Of(t); b.Length() == 1 {
			d.bases, c.short = append(d.bases, b), i+1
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
	d.columns = append(d.columns, c)
	for len(d.counting) < max(2*c.count, len(c.tests)) {
		d.counting = append(d.counting, int32(len(d.counting)))
	}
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
		t.unit = max(2*spread(t.values), 1)
		for i := range t.values {
			t.values[i] /= t.unit
		}
	}
	return t
}

// spread is the standard deviation.
func spread[T int64 | float64](values []T) float64 {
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
