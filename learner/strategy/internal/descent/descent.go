// Package descent is the loop that the local searches share: it exchanges one
// rule at a time until no exchange helps.
package descent

// Result is what came of one exchange.
type Result int

const (
	Unchanged       Result = iota // no exchange at that position lowers the score
	Improved                      // go on to the position before
	ImprovedAddNext               // go on by trying to add a rule
	Stop                          // the search must end
)

// Run calls exchange on each position of a hypothesis in turn, from the last to
// the first and round again, until a whole round changes nothing.
//
// exchange takes out the rule at position out and puts in at most one. The
// position size(), which holds no rule, stands for a plain addition.
func Run(size func() int, exchange func(out int) Result) {
	out := size()
	for unchanged := 0; unchanged <= size(); {
		if out < 0 || out > size() {
			out = size()
		}
		switch exchange(out) {
		case Unchanged:
			unchanged++
			out--
		case Improved:
			unchanged = 0
			out--
		case ImprovedAddNext:
			unchanged = 0
			out = size()
		case Stop:
			return
		}
	}
}
