package syntax

// Relation compares two terms, or the two examples of an ordering.
type Relation uint8

// The relations. The zero value is an ordering's default.
const (
	Less Relation = iota
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
)

// Holds reports whether the relation holds, given the sign of a comparison.
func (r Relation) Holds(comparison int) bool {
	switch r {
	case Less:
		return comparison < 0
	case LessEqual:
		return comparison <= 0
	case Greater:
		return comparison > 0
	case GreaterEqual:
		return comparison >= 0
	case Equal:
		return comparison == 0
	}
	return comparison != 0
}

// Flip returns the relation with its sides swapped: a < b becomes b > a.
func (r Relation) Flip() Relation {
	return [...]Relation{Greater, GreaterEqual, Less, LessEqual, Equal, NotEqual}[r]
}

// Opposite returns the relation that holds exactly when r does not.
func (r Relation) Opposite() Relation {
	return [...]Relation{GreaterEqual, Greater, LessEqual, Less, NotEqual, Equal}[r]
}

// Sign is the default negation in front of a literal.
type Sign uint8

// The signs.
const (
	Positive Sign = iota
	Negative      // not
	Doubled       // not not
)

// LiteralKind says which fields of a Literal are in use.
type LiteralKind uint8

// The kinds of literal. The last two stand only in the body of a statement.
const (
	AtomLiteral        LiteralKind = iota // Atom
	ComparisonLiteral                     // Left, Relation, Right
	TrueLiteral                           // #true
	FalseLiteral                          // #false
	ChainLiteral                          // Chain
	AggregateLiteral                      // Aggregate
	ConditionalLiteral                    // Conditional; the sign is that of its own Literal
)

// Literal is one part of a body or condition. It is small, and copies share
// their terms, so that millions of bodies can be built from a few literals.
type Literal struct {
	Kind        LiteralKind
	Sign        Sign
	Relation    Relation
	Atom        *Term
	Left, Right *Term
	Aggregate   *Aggregate
	Conditional *Element
	Chain       *Chain
}

// Chain is several comparisons in a row, such as 1 < X < 3. It holds if they all do.
type Chain struct {
	Terms     []Term
	Relations []Relation // one fewer than Terms
}

// Link returns the comparison of Terms[i] with the next.
func (c *Chain) Link(i int) Literal { return Comparison(c.Terms[i], c.Relations[i], c.Terms[i+1]) }

// Atom returns the literal that holds when atom does.
func Atom(atom Term) Literal { return Literal{Atom: &atom} }

// Not returns the literal "not atom".
func Not(atom Term) Literal { return Literal{Sign: Negative, Atom: &atom} }

// Comparison returns the literal "left relation right".
func Comparison(left Term, relation Relation, right Term) Literal {
	return Literal{Kind: ComparisonLiteral, Left: &left, Relation: relation, Right: &right}
}

// Flipped returns a comparison with its sides swapped, which means the same.
func (l Literal) Flipped() Literal {
	l.Left, l.Right = l.Right, l.Left
	l.Relation = l.Relation.Flip()
	return l
}

// IsPositiveAtom reports whether l is an atom with no "not".
func (l Literal) IsPositiveAtom() bool { return l.Kind == AtomLiteral && l.Sign == Positive }

// AppendTerms appends the own terms of l: all but those in its Elements.
func (l Literal) AppendTerms(terms []Term) []Term {
	switch l.Kind {
	case AtomLiteral:
		terms = append(terms, *l.Atom)
	case ComparisonLiteral:
		terms = append(terms, *l.Left, *l.Right)
	case ChainLiteral:
		terms = append(terms, l.Chain.Terms...)
	case AggregateLiteral:
		for _, g := range l.Aggregate.Guards {
			terms = append(terms, g.Term)
		}
	}
	return terms
}

// Elements returns the elements nested in an aggregate or a conditional literal.
func (l Literal) Elements() []Element {
	switch l.Kind {
	case AggregateLiteral:
		return l.Aggregate.Elements
	case ConditionalLiteral:
		return []Element{*l.Conditional}
	}
	return nil
}

// AggregateFunc is what an aggregate computes.
type AggregateFunc uint8

// The aggregate functions.
const (
	Set AggregateFunc = iota // bare braces, which count literals
	Count
	Sum
	SumPlus
	Min
	Max
)

// Aggregate is a function of a set of elements, with up to two guards.
type Aggregate struct {
	Func     AggregateFunc
	Elements []Element
	Guards   []Guard
}

// Guard requires "aggregate Relation Term". So 2 { ... } is {GreaterEqual, 2}.
type Guard struct {
	Relation Relation
	Term     Term
}

// Element is "Terms : Literal : Condition". Only #count, #sum, #min and #max
// have Terms, and in a body these have no Literal.
type Element struct {
	Terms     []Term
	Literal   *Literal
	Condition []Literal
}

// Rule is "Head :- Body". A constraint has neither Head nor Choice.
type Rule struct {
	Pos    Pos
	Head   []Element  // a disjunction
	Choice *Aggregate // or else a choice, or an aggregate in the head
	Body   []Literal
}

// HeadElements returns the elements of the disjunction or the choice.
func (r Rule) HeadElements() []Element {
	if r.Choice != nil {
		return r.Choice.Elements
	}
	return r.Head
}

// NewRule returns the normal rule "head :- body".
func NewRule(head Term, body ...Literal) Rule {
	return Rule{Head: []Element{{Literal: &Literal{Atom: &head}}}, Body: body}
}

// Weak is the weak constraint ":~ Body.[Weight@Level, Terms]".
type Weak struct {
	Pos    Pos
	Body   []Literal
	Weight Term
	Level  Term
	Terms  []Term
}

// Const is "#const Name = Value."
type Const struct {
	Pos   Pos
	Name  string
	Value Term
}

// Signature identifies a predicate.
type Signature struct {
	Name    string
	Arity   int
	Negated bool
}

// Show is "#show Term : Body." or, with a nil Term, "#show Signature." The bare
// "#show." has the zero Signature.
type Show struct {
	Pos       Pos
	Signature Signature
	Term      *Term
	Body      []Literal
}

// Program is an ASP program. The order of its statements has no meaning.
type Program struct {
	// Facts are atoms that are values. The parser gives facts with the same text
	// one pointer, and programs that share pointers are also quicker to ground.
	Facts  []*Term
	Rules  []Rule
	Weaks  []Weak
	Consts []Const
	Shows  []Show

	// Files is as in Task. Only ReadProgram and ParseProgram set it.
	Files []string
}

// Facts returns the program that holds the given atoms.
func Facts(atoms ...Term) Program {
	p := Program{Facts: make([]*Term, len(atoms))}
	for i := range atoms {
		p.Facts[i] = &atoms[i]
	}
	return p
}

// Empty reports whether the program has no statement.
func (p Program) Empty() bool {
	return len(p.Facts)+len(p.Rules)+len(p.Weaks)+len(p.Consts)+len(p.Shows) == 0
}
