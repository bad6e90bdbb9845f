package explain

import (
	"context"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Influence is the outcome of an experiment on the model: in training pairs
// whose items differ in a column, the two cells are exchanged and the model is
// asked again. Unlike a rule, it cannot be fooled by correlated columns.
type Influence struct {
	Column  string `json:"column"`
	Pairs   int    `json:"pairs"`
	Changed int    `json:"changed"` // how many of the answers changed
}

// negligibleShare is too little for a rule on the column to earn its place,
// other than by standing in for another column.
const negligibleShare = 0.005

// Share is the share of answers that changed.
func (i Influence) Share() float64 { return share(i.Changed, i.Pairs) }

// Negligible reports whether the column is left out of the theory.
func (i Influence) Negligible() bool { return i.Share() < negligibleShare }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

const (
	// globalProbes per column give a share to within about four points.
	globalProbes = 600
	// A local explanation needs only to know whether a column matters. It asks
	// in growing rounds, and stops at the first round with a changed answer.
	firstLocalProbes, localProbeGrowth = 8, 3
	// cellsPerBatch bounds the memory of one batch of questions.
	cellsPerBatch = 1 << 20
)

// influences has one entry for each column.
func (e *Explainer) influences(ctx context.Context, s *sample) ([]Influence, error) {
	p := prober{Explainer: e, sample: s, found: make([]Influence, len(e.columns)), next: make([]int, len(e.columns))}
	for j, c := range e.columns {
		p.found[j].Column = c.Name
	}
	if !s.local {
		return p.found, p.round(ctx, globalProbes)
	}
	for size := firstLocalProbes; size < globalProbes; size *= localProbeGrowth {
		if err := p.round(ctx, size); err != nil {
			return nil, err
		}
	}
	return p.found, nil
}

type prober struct {
	*Explainer
	sample *sample
	found  []Influence
	next   []int // by column: the first training pair not yet looked at
}

type probe struct {
	column int
	pair   table.Pair
}

// round tries up to size more pairs on each column that has changed no answer yet.
func (p *prober) round(ctx context.Context, size int) error {
	var batch []probe
	rows, train := p.sample.rows, p.sample.train
	for j := range p.columns {
		for left := size; p.found[j].Changed == 0 && left > 0 && p.next[j] < len(train); p.next[j]++ {
			if pair := train[p.next[j]]; !sameCell(rows[pair.First][j], rows[pair.Second][j]) {
				batch = append(batch, probe{j, pair})
				left--
			}
		}
		if 2*len(batch)*len(p.columns) >= cellsPerBatch || j == len(p.columns)-1 {
			if err := p.run(ctx, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return nil
}

func (p *prober) run(ctx context.Context, batch []probe) error {
	copies := newRows(2*len(batch), len(p.columns))
	questions := make([]oracle.Pair, len(batch))
	for i, b := range batch {
		first, second := copies[2*i], copies[2*i+1]
		copy(first, p.sample.rows[b.pair.First])
		copy(second, p.sample.rows[b.pair.Second])
		first[b.column], second[b.column] = second[b.column], first[b.column]
		questions[i] = oracle.Pair{First: first, Second: second}
	}
	answers, err := p.ask(ctx, questions)
	for i, answer := range answers {
		influence := &p.found[batch[i].column]
		influence.Pairs++
		if table.Label(answer) != batch[i].pair.Label {
			influence.Changed++
		}
	}
	return err
}
