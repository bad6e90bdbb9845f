package ground

import (
	"encoding/binary"

	"github.com/loas/loas/ground/syntax"
)

type exprKind uint8

const (
	constantExpr exprKind = iota
	variableExpr
	functionExpr
	unaryExpr
	binaryExpr
	wildcardExpr // "_" under not
)

// expr is a compiled term.
type expr struct {
	kind    exprKind
	op      syntax.Op
	value   value
	slot    int32
	functor functor
	args    []expr
	pos     *syntax.Pos // for errors, since the joins of queries are interleaved
}

// appendKey appends bytes that identify e.
func (e *expr) appendKey(key []byte) []byte {
	key = append(key, byte(e.kind), byte(e.op))
	// Each kind uses at most one of these three fields.
	key = binary.LittleEndian.AppendUint32(key, uint32(e.value)|uint32(e.slot)|uint32(e.functor))
	for i := range e.args {
		key = e.args[i].appendKey(key)
	}
	return key
}

func (m *machine) eval(e *expr) value {
	if e.kind == variableExpr {
		return m.slots[e.slot]
	}
	return m.compute(e)
}

func (m *machine) compute(e *expr) value {
	if e.kind == constantExpr {
		return e.value
	}
	m.at = e.pos
	if e.kind == functionExpr {
		m.tick(3 + len(e.args)) // interning misses the cache
		from := len(m.stack)
		m.push(e.args)
		return m.build(e.functor, from)
	}
	m.tick(1)
	if e.kind == unaryExpr {
		return m.unary(e.op, m.eval(&e.args[0]))
	}
	a, okA := m.integer(m.eval(&e.args[0]))
	b, okB := m.integer(m.eval(&e.args[1]))
	if !okA || !okB {
		return undefined
	}
	n, ok := arithmetic(a, e.op, b)
	if !ok {
		return undefined
	}
	if !fits(n) {
		term := syntax.Arith(syntax.Int(int(a)), e.op, syntax.Int(int(b)))
		refuse("overflow: %s is outside the range of 32 bits", term)
	}
	return m.number(n)
}

func (m *machine) unary(op syntax.Op, v value) value {
	n, ok := m.integer(v)
	switch {
	case !ok && op == syntax.Minus && v != undefined:
		return m.complement(v)
	case !ok:
		return undefined
	case op == syntax.BitNot:
		return m.number(^n)
	case op == syntax.Absolute:
		return m.number(max(n, -n))
	}
	return m.number(-n)
}

// arithmetic applies a binary operator to integers of 32 bits. A result that
// does not fit them is only known not to fit.
func arithmetic(a int64, op syntax.Op, b int64) (result int64, defined bool) {
	switch op {
	case syntax.Add:
		return a + b, true
	case syntax.Subtract:
		return a - b, true
	case syntax.Multiply:
		return a * b, true
	case syntax.BitAnd:
		return a & b, true
	case syntax.BitOr:
		return a | b, true
	case syntax.BitXor:
		return a ^ b, true
	case syntax.Power:
		return power(a, b)
	}
	if b == 0 {
		return 0, false
	}
	if op == syntax.Divide {
		return a / b, true
	}
	return a % b, true
}

func power(base, exponent int64) (result int64, defined bool) {
	if exponent < 0 {
		return 0, base != 0 // as in clingo, even for a base of 1
	}
	if exponent > 64 {
		exponent = 64 + exponent%2 // enough to overflow, or to give the sign of -1
	}
	for result = 1; exponent > 0 && fits(result); exponent-- {
		result *= base
	}
	return result, true
}

// match reports whether v has the form of pattern. It binds the variables
// whose slots are undefined, and compares the others.
func (m *machine) match(pattern *expr, v value, slots []value) bool {
	switch pattern.kind {
	case wildcardExpr:
		return true
	case constantExpr:
		return v == pattern.value
	case variableExpr:
		if slots[pattern.slot] == undefined {
			slots[pattern.slot] = v
		}
		return slots[pattern.slot] == v
	case functionExpr:
		if v.small() {
			return false
		}
		f, args := m.split(v)
		if f != pattern.functor {
			return false
		}
		for i, a := range args {
			if !m.match(&pattern.args[i], a, slots) {
				return false
			}
		}
		return true
	}
	m.tick(1)
	if !pattern.unbound(slots) {
		return m.eval(pattern) == v
	}
	inner, v := m.invert(pattern, v)
	return v != undefined && m.match(inner, v, slots)
}

func (e *expr) unbound(slots []value) bool {
	for i := range e.args {
		if e.args[i].unbound(slots) {
			return true
		}
	}
	return e.kind == variableExpr && slots[e.slot] == undefined
}

// invert solves one operator of a linear term: it returns the operand that is
// not constant, and the value that makes the term equal v.
func (m *machine) invert(e *expr, v value) (*expr, value) {
	n, ok := m.integer(v)
	inner := &e.args[0]
	if e.kind == unaryExpr {
		if !ok {
			return inner, m.complement(v)
		}
		n = -n
	} else {
		known := &e.args[1]
		knownFirst := inner.kind == constantExpr
		if knownFirst {
			inner, known = known, inner
		}
		k, isInteger := m.integer(known.value)
		ok = ok && isInteger
		switch {
		case !ok:
		case e.op == syntax.Multiply:
			ok = n%k == 0
			n = n / k
		case e.op == syntax.Add:
			n -= k
		case knownFirst:
			n = k - n
		default:
			n += k
		}
	}
	if !ok || !fits(n) {
		return inner, undefined
	}
	return inner, m.number(n)
}
