package ground

import (
	"context"
	"fmt"

	"github.com/loas/loas/ground/syntax"
)

// machine evaluates terms for one goroutine, and counts its work.
type machine struct {
	*symbols
	consts map[string]value
	slots  []value // the bound variables, in the order they were bound
	stack  []value

	ctx            context.Context
	at             *syntax.Pos   // the statement in hand
	fact           *syntax.Term  // or the fact, which has no position
	candidateRules []syntax.Rule // of which that statement may be one
	untilCheck     int           // steps until the next look at ctx
	stepsLeft      int64
	chasing        bool // candidates keep deriving atoms from each other's
}

// A refusal or an abort unwinds a join, so that its inner loops need no error
// results. Every entry point defers catch.
type (
	refusal string // about the statement in hand
	abort   struct{ err error }
)

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (m *machine) catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		failure := &syntax.Error{Message: string(r)}
		if m.at != nil {
			failure.Pos = *m.at
			failure.Message = nameUnplaced(m.candidateRules, m.at) + failure.Message
		} else if m.fact != nil {
			failure.Message = fmt.Sprintf("in the fact %.60s: %s", *m.fact, r)
		}
		*err = failure
	case abort:
		*err = r.err
	default:
		panic(r)
	}
}

// nameUnplaced returns the start of a message about a generated rule, which has no position to go by, or else "".
func nameUnplaced(rules []syntax.Rule, at *syntax.Pos) string {
	for i := range rules {
		if &rules[i].Pos == at && *at == (syntax.Pos{}) {
			return fmt.Sprintf("in the candidate \"%.200s\": ", rules[i])
		}
	}
	return ""
}

// stepsPerCheck takes well under a millisecond of joining.
const stepsPerCheck = 4096

// begin starts a piece of work that may take the given number of steps.
func (m *machine) begin(ctx context.Context, steps int64) {
	m.ctx = ctx
	m.at = nil
	m.stack = m.stack[:0]
	m.untilCheck = stepsPerCheck
	m.stepsLeft = steps
	m.checkLimits()
}

func (m *machine) tick(steps int) {
	m.untilCheck -= steps
	if m.untilCheck < 0 {
		m.checkLimits()
	}
}

func (m *machine) checkContext() { abortIfEnded(m.ctx) }

func abortIfEnded(ctx context.Context) {
	if err := ctx.Err(); err != nil {
		panic(abort{err})
	}
}

func (m *machine) checkLimits() {
	m.checkContext()
	m.stepsLeft -= int64(stepsPerCheck - m.untilCheck)
	if m.stepsLeft < 0 && m.chasing {
		refuse("grounding takes more than %d million steps: does a rule derive atoms without end?", MaxSteps/1_000_000)
	} else if m.stepsLeft < 0 {
		refuse("grounding takes more than %d million steps: this rule joins too many combinations", MaxSteps/1_000_000)
	}
	m.untilCheck = stepsPerCheck
}

// constant interns a term that is a value, with #const applied.
func (m *machine) constant(t *syntax.Term) value {
	if t.Kind == syntax.Integer {
		return m.number(int64(t.Int))
	}
	if t.Kind == syntax.Function && len(t.Args) == 0 {
		if v, ok := m.consts[t.Name]; ok && t.Negated {
			return m.unary(syntax.Minus, v)
		} else if ok {
			return v
		}
	}
	return m.constantAtom(t)
}

// constantAtom is constant for an atom, whose own name no #const replaces.
func (m *machine) constantAtom(t *syntax.Term) value {
	m.tick(len(t.Args))
	from := len(m.stack)
	for i := range t.Args {
		v := m.constant(&t.Args[i])
		m.stack = append(m.stack, v)
	}
	return m.build(m.functorOf(t), from)
}

// build pops the arguments from stack[from:] and applies f to them.
func (m *machine) build(f functor, from int) value {
	args := m.stack[from:]
	m.stack = m.stack[:from]
	for _, a := range args {
		if a == undefined {
			return undefined
		}
	}
	return m.intern(m.ctx, f, args)
}

// push evaluates terms onto the stack, and reports whether all are defined.
func (m *machine) push(terms []expr) bool {
	defined := true
	for i := range terms {
		v := m.eval(&terms[i])
		m.stack = append(m.stack, v)
		defined = defined && v != undefined
	}
	return defined
}

// pop removes stack[from:] and returns it, valid until the next push.
func (m *machine) pop(from int) []value {
	top := m.stack[from:]
	m.stack = m.stack[:from]
	return top
}
