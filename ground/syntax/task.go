package syntax

// Task is a learning task as written. Nothing is resolved or defaulted: ids may
// be unknown or repeated, and absent limits are nil.
type Task struct {
	Background Program
	Examples   []Example
	Orderings  []Ordering

	Modes      []Mode
	Constants  []Constant
	Weights    []Term // each an integer, an interval or the name of a type
	MaxP       *int   // of two statements, the later wins
	MaxV       *int
	MaxPenalty *int
	Bias       Program // the text of every #bias, parsed
	Candidates []Candidate

	WeightPositions []Pos // of each of Weights, if they were parsed

	Notes []Note   // what the parser skipped or ignored
	Files []string // the path of each file that was read, included ones too; not standard input
}

// Example is a #pos or #neg statement.
type Example struct {
	Pos        Pos
	ID         string // a ground term as it prints, or empty
	Penalty    int    // 0 makes the example hard
	Negative   bool
	Inclusions []Term // ground atoms, perhaps with arithmetic
	Exclusions []Term
	Context    Program // only Facts and Rules
}

// Ordering is a #brave_ordering or #cautious_ordering: "First Relation Second",
// where less is preferred.
type Ordering struct {
	Pos           Pos
	ID            string // a ground term as it prints, or empty
	Penalty       int    // 0 makes the ordering hard
	First, Second string // ids of examples
	Relation      Relation
	Cautious      bool
}

// Mode is a #modeo declaration.
type Mode struct {
	Pos     Pos
	Recall  int     // 0 means no cap
	Literal Literal // a positive atom or comparison, with var(type) and const(type) as plain terms

	Positive, Negative, AntiReflexive, Symmetric bool
}

// Constant is "#constant(Type, Value)." The value has no variable, but may hold
// intervals, pools and arithmetic.
type Constant struct {
	Pos   Pos
	Type  string
	Value Term
}

// Candidate is the explicit rule "Length ~ Rule". Its level is an integer of at
// least 0.
type Candidate struct {
	Length int
	Rule   Weak
}
