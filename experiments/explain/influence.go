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
	// A very wide table gets fewer, since the work grows with the square of its width.
	allProbes, fewestProbes = 120_000, 100
	// cellsPerBatch bounds the memory of one batch of questions.
	cellsPerBatch = 1 << 20
)

// A prober measures influences on a sample.
type prober struct {
	*Explainer
	sample *sample
	found  []Influence // by column
	next   []int       // by column: the first training pair not yet looked at
}

func (e *Explainer) newProber(s *sample) *prober {
	p := &prober{Explainer: e, sample: s, found: make([]Influence, len(e.columns)), next: make([]int, len(e.columns))}
	for j, c := range e.columns {
		p.found[j].Column = c.Name
	}
	return p
}

func everyColumn(int) bool { return true }

func (p *prober) matters(column int) bool { return !p.found[column].Negligible() }

// fitInfluential fits a theory to the columns that the model reacts to.
func (e *Explainer) fitInfluential(ctx context.Context, s *sample, opts table.Options) (*Explanation, error) {
	p := e.newProber(s)
	var err error
	if s.local {
		// Most of a local explanation's time is the model's. A theory that turns out
		// to use no idle column saves trying the others.
		var x *Explanation
		if x, err = e.fitColumns(ctx, s, s.varies, opts); err != nil {
			return nil, err
		}
		used := func(j int) bool { return x.rulesOn(e.columns[j].Name) != "" }
		if err = p.screen(ctx, used); err != nil {
			return nil, err
		}
		if x.Influences = p.found; x.leftOut() == "" {
			return x, nil
		}
		err = p.screen(ctx, everyColumn)
	} else {
		err = p.round(ctx, max(fewestProbes, min(globalProbes, allProbes/max(1, len(e.columns)))), everyColumn)
	}
	if err != nil {
		return nil, err
	}
	x, err := e.fitColumns(ctx, s, p.matters, opts)
	if err == nil {
		x.Influences = p.found
	}
	return x, err
}

// screen finds out only whether each wanted column matters. It asks in growing
// rounds, and is done with a column once an answer has changed.
func (p *prober) screen(ctx context.Context, wanted func(column int) bool) error {
	for _, size := range [...]int{4, 12, 36, 108} {
		if err := p.round(ctx, size, wanted); err != nil {
			return err
		}
	}
	return nil
}

type probe struct {
	column int
	pair   table.Pair
}

// round tries up to size more pairs on each wanted column that has changed no answer yet.
func (p *prober) round(ctx context.Context, size int, wanted func(column int) bool) error {
	var batch []probe
	rows, train := p.sample.rows, p.sample.train
	for j := range p.columns {
		open := p.found[j].Changed == 0 && wanted(j)
		for left := size; open && left > 0 && p.next[j] < len(train); p.next[j]++ {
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
