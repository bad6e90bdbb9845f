package explain

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Influence is the outcome of an experiment on the model: in pairs
// whose items differ in a column, the two cells are exchanged and the model is
// asked again. Unlike a rule, it cannot be fooled by correlated columns.
type Influence struct {
	Column  string `json:"column"`
	Pairs   int    `json:"pairs"`
	Changed int    `json:"changed"` // how many of the answers changed
	// Shift is how far an exchange moves the gap between the two scores on average,
	// as a share of the same for the strongest column. It is nil for a model with no scores.
	Shift *float64 `json:"shift,omitempty"`
}

const (
	// negligibleShare is too little for a rule on the column to earn its place,
	// other than by standing in for another column.
	negligibleShare = 0.005
	// A negligibleShift can only break near ties. Unless those are common, it changes fewAnswers.
	negligibleShift = 0.01
	fewAnswers      = 0.05
)

// Share is the share of answers that changed.
func (i Influence) Share() float64 { return english.Share(i.Changed, i.Pairs) }

// Negligible reports whether the column is left out of the theory.
func (i Influence) Negligible() bool {
	if i.Shift != nil {
		return *i.Shift < negligibleShift && i.Share() < fewAnswers
	}
	return i.Share() < negligibleShare
}

// triedInVain tells a column that was tried in vain from one that was not tried.
func (i Influence) triedInVain() bool { return i.Pairs > 0 && i.Negligible() }

const (
	// globalProbes per column give a share to within about four points.
	globalProbes = 600
	// A very wide table gets fewer, since the work grows with the square of its width.
	allProbes    = 120_000
	fewestProbes = 100
	// scoredProbes per column are enough around one query, since each gives a size.
	scoredProbes = 40
	// cellsPerBatch bounds the memory of one batch of questions.
	cellsPerBatch = 1 << 20
)

// A prober measures influences on a sample.
type prober struct {
	*Explainer
	sample *sample
	found  []Influence // by column
	shifts []float64   // by column: the sum over its pairs
	next   []int       // by column: the first pair not yet looked at
}

func (e *Explainer) newProber(s *sample) *prober {
	p := &prober{Explainer: e, sample: s, found: make([]Influence, len(e.columns)), next: make([]int, len(e.columns))}
	p.shifts = make([]float64, len(e.columns))
	for j, c := range e.columns {
		p.found[j].Column = c.Name
	}
	return p
}

func everyColumn(int) bool { return true }

func (p *prober) matters(column int) bool { return !p.found[column].Negligible() }

// faint reports whether a column changes few answers, and far fewer than another does.
func (p *prober) faint(column int) bool {
	const farFewer = 10
	own := p.found[column]
	if own.Shift != nil && *own.Shift*farFewer > 1 {
		return false
	}
	farMore := func(other Influence) bool { return other.Share() > farFewer*own.Share() }
	return own.Share() < fewAnswers && slices.ContainsFunc(p.found, farMore)
}

// fitInfluential fits a theory to the columns that the model reacts to.
func (e *Explainer) fitInfluential(ctx context.Context, s *sample, opts table.Options) (*Explanation, error) {
	p := e.newProber(s)
	fit := p.fitGlobal
	if s.local {
		fit = p.fitLocal
	}
	x, err := fit(ctx, opts)
	if err == nil {
		x.Influences = p.found
	}
	return x, err
}

// fitGlobal admits the faint columns only if they mend a quarter of the theory's
// mistakes. A trained model reacts a little to everything, and a spare rule on
// such noise would read as an accusation; a small but systematic effect passes.
func (p *prober) fitGlobal(ctx context.Context, opts table.Options) (*Explanation, error) {
	probes := max(fewestProbes, min(globalProbes, allProbes/max(1, len(p.columns))))
	if err := p.round(ctx, probes, everyColumn); err != nil {
		return nil, err
	}
	someFaint := false
	for j := range p.columns {
		someFaint = someFaint || p.matters(j) && p.faint(j)
	}
	strong := func(j int) bool { return p.matters(j) && !p.faint(j) }
	narrow, err := p.fitColumns(ctx, p.sample, strong, opts)
	if err != nil || !someFaint {
		return narrow, err
	}
	opts.Start = narrow.Fit.Theory
	wider, err := p.fitColumns(ctx, p.sample, p.matters, opts)
	if cancel.Only(ctx, err) || err == nil && !mendsEnough(narrow.Fit.Penalty, wider.Fit.Penalty) {
		return narrow, nil
	}
	if err != nil {
		return nil, err
	}
	// One faint column that earns its place must not bring in the others.
	earned := func(j int) bool {
		return strong(j) || mendsEnough(wider.penaltyWithout(p.columns[j].Name), wider.Fit.Penalty)
	}
	for j, c := range p.columns {
		if wider.mentions(c.Name) && !earned(j) {
			kept, err := p.fitColumns(ctx, p.sample, earned, opts)
			if cancel.Only(ctx, err) || ctx.Err() != nil {
				return narrow, nil
			}
			return kept, err
		}
	}
	return wider, nil
}

// penaltyWithout is that of the training pairs, for the theory less its rules on a column.
func (x *Explanation) penaltyWithout(column string) int64 {
	var rules []int
	for i, r := range x.Fit.Theory.Rules {
		if slices.Contains(r.Columns(), column) {
			rules = append(rules, i)
		}
	}
	return int64(len(x.Train) - x.rightWithout(rules, x.Train))
}

// mendsEnough reports whether mistakes fall by a quarter, and by more than chance.
func mendsEnough(before, after int64) bool {
	return 4*after < 3*before && float64(before-after) > 2*math.Sqrt(float64(before+after))
}

// fitLocal first tries only the columns that a theory wants, since much of a
// local explanation's time is the model's.
func (p *prober) fitLocal(ctx context.Context, opts table.Options) (*Explanation, error) {
	if p.sample.scores != nil {
		if err := p.round(ctx, scoredProbes, everyColumn); err != nil {
			return nil, err
		}
		return p.fitColumns(ctx, p.sample, p.matters, opts)
	}
	x, err := p.fitColumns(ctx, p.sample, p.sample.varies, opts)
	if err != nil {
		return nil, err
	}
	if err := p.screen(ctx, func(j int) bool { return x.mentions(p.columns[j].Name) }); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.found, Influence.triedInVain) {
		return x, nil
	}
	if err := p.screen(ctx, everyColumn); err != nil {
		return nil, err
	}
	return p.fitColumns(ctx, p.sample, p.matters, opts)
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
	rows, pairs := p.sample.rows, p.sample.probes
	if pairs == nil {
		pairs = p.sample.train
	}
	for j := range p.columns {
		open := p.found[j].Changed == 0 && wanted(j)
		for left := size; open && left > 0 && p.next[j] < len(pairs); p.next[j]++ {
			if pair := pairs[p.next[j]]; !sameCell(rows[pair.First][j], rows[pair.Second][j]) {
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
	if p.sample.scores != nil {
		p.compareShifts()
	}
	return nil
}

// compareShifts sets the Shift of each column that was tried.
func (p *prober) compareShifts() {
	mean := func(j int) float64 { return p.shifts[j] / float64(max(p.found[j].Pairs, 1)) }
	strongest := math.SmallestNonzeroFloat64
	for j := range p.found {
		strongest = max(strongest, mean(j))
	}
	for j := range p.found {
		p.found[j].Shift = new(mean(j) / strongest)
	}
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
	var answers []oracle.Label
	var err error
	if p.sample.scores == nil {
		answers, err = p.ask(ctx, questions)
	} else {
		answers, err = p.addShifts(ctx, batch, copies)
	}
	for i, answer := range answers {
		influence := &p.found[batch[i].column]
		influence.Pairs++
		if answer != batch[i].pair.Label {
			influence.Changed++
		}
	}
	return err
}

// addShifts scores the two copies of each probe, and returns the labels that follow.
func (p *prober) addShifts(ctx context.Context, batch []probe, copies []oracle.Item) ([]oracle.Label, error) {
	scores, err := p.score(ctx, copies)
	if err != nil {
		return nil, err
	}
	answers := make([]oracle.Label, len(batch))
	for i, b := range batch {
		first, second := scores[2*i], scores[2*i+1]
		answers[i] = table.LabelOf(first, second)
		shift := math.Abs(first-p.sample.scores[b.pair.First]) + math.Abs(second-p.sample.scores[b.pair.Second])
		if !math.IsInf(shift, 0) {
			p.shifts[b.column] += shift
		}
	}
	return answers, nil
}
