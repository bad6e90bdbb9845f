package syntax

// Task is a learning task as written. Nothing is resolved or defaulted: ids may
// be unknown or repeated, and absent limits are nil.
type Task struct {
	Background Program
	Examples   []Example
	Orderings  []Ordering

	Modes      []Mode // #modeo
	Constants  []Constant
	Weights    []Term // each an integer, an interval or the name of a type
	MaxP       *int   // of two statements, the later wins
	MaxV       *int
	MaxPenalty *int
	Bias       Program     // the text of every #bias, parsed
	Candidates []Candidate // the explicit weak constraints

	HeadModes      []Mode          // #modeh
	ChoiceModes    []Mode          // #modeha
	BodyModes      []Mode          // #modeb
	ConditionModes []Mode          // #modec
	MinHL, MaxHL   *int            // atoms in the head of a choice rule
	RuleCandidates []RuleCandidate // the explicit rules of all other kinds

	OneHeadVariable bool // #disallow_multiple_head_variables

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
	Inclusions []Term // ground atoms, perhaps with arithmetic; "_" stands for any value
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

// HasRuleModes reports whether any #modeh, #modeha or #modeb may generate rules.
func (t *Task) HasRuleModes() bool { return len(t.HeadModes)+len(t.ChoiceModes)+len(t.BodyModes) > 0 }

// HasBias reports whether the task has any mode or explicit rule to learn from.
func (t *Task) HasBias() bool {
	return t.HasRuleModes() || len(t.Modes)+len(t.Candidates)+len(t.RuleCandidates) > 0
}

// ModeKind is the directive of a Mode.
type ModeKind uint8

// The kinds of mode.
const (
	WeakMode      ModeKind = iota // #modeo
	HeadMode                      // #modeh
	ChoiceMode                    // #modeha
	BodyMode                      // #modeb
	ConditionMode                 // #modec
)

var modeDirectives = []string{"#modeo", "#modeh", "#modeha", "#modeb", "#modec"}

func (k ModeKind) String() string { return modeDirectives[k] }

// modeLists returns the task's lists of modes, by kind.
func (t *Task) modeLists() []*[]Mode {
	return []*[]Mode{&t.Modes, &t.HeadModes, &t.ChoiceModes, &t.BodyModes, &t.ConditionModes}
}

// ModesOf returns the modes of one kind.
func (t *Task) ModesOf(kind ModeKind) []Mode { return *t.modeLists()[kind] }

// Mode is a mode declaration. The list of the task that holds it decides its kind.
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

// RuleCandidate is the explicit rule "Length ~ Rule": a normal rule, a
// constraint, a choice rule or a disjunction.
type RuleCandidate struct {
	Length int
	Rule   Rule
}
