package space

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver"
)

// biasFact is a fact that may describe a rule.
type biasFact struct {
	atom    syntax.Term
	matters bool // some atom of the #bias may match it
	index   int  // among those that matter
}

// biasFilter tells whether a #bias has an answer set with some facts.
//
// It grounds the first few sets of facts one by one. Once that has cost as much as it
// would to ground the #bias for all the facts met so far, it does so, and evaluates
// later sets on that circuit. The answers do not depend on which way they are found.
type biasFilter struct {
	bias     syntax.Program
	grounder *ground.Grounder
	patterns map[syntax.Signature][]*syntax.Term // the atoms that the #bias tests
	consts   map[string]bool

	byText  map[string]*biasFact
	matter  []*biasFact
	answers map[string]bool // of the sets that were ground
	key     []byte
	alone   int // how many were

	circuit   *circuit
	noCircuit bool          // the #bias is not stratified
	spent     time.Duration // on single sets, since the last try at a circuit
	price     time.Duration // what the next try may take
}

// firstPrice is enough for the circuit of a #bias of some dozen rules.
const firstPrice = 500 * time.Microsecond

// maxAnswers bounds the memory of remembered answers.
const maxAnswers = 1 << 18

func newBiasFilter(ctx context.Context, bias syntax.Program, predicates []syntax.Signature) (*biasFilter, error) {
	if err := refuseDerivedDescriptions(bias, predicates); err != nil {
		return nil, err
	}
	var sample []syntax.Term
	for _, predicate := range predicates {
		sample = append(sample, syntax.Fun(predicate.Name, make([]syntax.Term, predicate.Arity)...))
	}
	grounder, err := ground.Compile(ctx, bias, syntax.Facts(sample...))
	if err != nil {
		return nil, err
	}
	f := &biasFilter{
		bias: bias, grounder: grounder, patterns: map[syntax.Signature][]*syntax.Term{}, consts: constNames(bias),
		byText: map[string]*biasFact{}, answers: map[string]bool{}, price: firstPrice,
	}
	addPattern := func(atom *syntax.Term) {
		positive := atom.Signature()
		positive.Negated = false // -p and p exclude each other
		pattern := syntax.Fun(atom.Name, atom.Args...)
		f.patterns[positive] = append(f.patterns[positive], &pattern)
	}
	for _, rule := range bias.Rules {
		eachAtom(literalsOf(rule), addPattern)
	}
	for _, fact := range bias.Facts {
		addPattern(fact)
	}
	return f, nil
}

func (f *biasFilter) tests(predicate syntax.Signature) bool { return f.patterns[predicate] != nil }

func (f *biasFilter) fact(atom syntax.Term) *biasFact {
	text := atom.String()
	if known := f.byText[text]; known != nil {
		return known
	}
	fact := &biasFact{atom: atom, index: len(f.matter)}
	fact.matters = slices.ContainsFunc(f.patterns[atom.Signature()], func(pattern *syntax.Term) bool {
		return mayMatch(pattern, &atom, f.consts)
	})
	if fact.matters {
		f.matter = append(f.matter, fact)
	}
	f.byText[text] = fact
	return fact
}

// holds takes facts that matter.
func (f *biasFilter) holds(ctx context.Context, facts []*biasFact) (bool, error) {
	if f.circuit != nil && f.circuit.knows(facts) {
		return f.circuit.holds(facts), nil
	}
	f.key = f.key[:0]
	for _, fact := range facts {
		f.key = binary.AppendUvarint(f.key, uint64(fact.index))
	}
	if ok, known := f.answers[string(f.key)]; known {
		return ok, nil
	}
	began := time.Now()
	ok, err := f.groundAlone(ctx, facts)
	if err != nil {
		return false, err
	}
	if len(f.answers) < maxAnswers {
		f.answers[string(f.key)] = ok
	}
	f.alone++
	f.spent += time.Since(began)
	if !f.noCircuit && f.spent > f.price {
		f.tryCircuit(ctx)
	}
	return ok, nil
}

func (f *biasFilter) groundAlone(ctx context.Context, facts []*biasFact) (bool, error) {
	var context syntax.Program
	for _, fact := range facts {
		context.Facts = append(context.Facts, &fact.atom)
	}
	instance, err := f.grounder.Ground(ctx, context)
	if err != nil || instance.Inconsistent() {
		return false, err
	}
	if instance.Decided() {
		return true, nil
	}
	for _, err := range solver.AnswerSets(ctx, &instance.Program) {
		return err == nil, err
	}
	return false, nil
}

// tryCircuit gives up on a #bias that takes too long when all facts may hold together.
func (f *biasFilter) tryCircuit(ctx context.Context) {
	const patience = 8 // a circuit saves far more than the sets ground so far have cost
	ctx, release := context.WithTimeout(ctx, patience*f.price)
	defer release()
	began := time.Now()
	built, err := newCircuit(ctx, f.bias, f.matter)
	f.spent = 0
	switch {
	case ctx.Err() != nil:
		f.price *= 4
	case err != nil:
		f.noCircuit = true
	default:
		f.circuit = built
		f.price = max(firstPrice, time.Since(began))
	}
}
