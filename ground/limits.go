package ground

// Input past one of these limits is refused with its position. Together they
// keep a refusal within a few seconds and 2 GB.
const (
	// MaxGroundBytes bounds the estimated memory of one grounding: about six
	// million facts or a million rules. Examples have thousands.
	MaxGroundBytes = 400 << 20
	// MaxInterval is the most values that an interval is run through. Few more
	// could be kept as atoms.
	MaxInterval = 5_000_000
	// MaxSteps is the most partial matches tried in one grounding. It ends joins
	// that would run for hours and yield nothing.
	MaxSteps = 250_000_000
	// MaxTermSize is the most symbols in one ground term, and so bounds its depth.
	// It ends rules that build ever larger terms.
	MaxTermSize = 50_000
	// MaxTermBytes bounds the distinct terms of a background and all its
	// contexts: about ten million.
	MaxTermBytes = 256 << 20
	// MaxProgramSize is the most terms and literals in a program's rules once
	// pools are expanded: some 150,000 rules. Facts do not count.
	MaxProgramSize = 4_000_000
	// MaxBody is the most literals in a body, and MaxVariables the most variables
	// in a rule. Ordering a join takes time in their product.
	MaxBody      = 10_000
	MaxVariables = 1000
	// MaxCost is the largest cost of a query, in either direction. It leaves room
	// to add up thousands of costs in 64 bits.
	MaxCost = 1 << 48
)

// What each thing counts toward MaxGroundBytes, with room for slices to grow.
const (
	atomBytes = 64
	ruleBytes = 256
	wordBytes = 8
)
