package table

import "github.com/loas/loas/internal/english"

// Confusion counts pairs by their true label and the label that a theory gives
// them. The zero value is ready to use. A measure of no pairs is 0.
type Confusion struct {
	counts [3][3]int // by true label, then by predicted, each plus 1
}

// Labels returns the three labels in the order in which they are shown.
func Labels() [3]Label { return [3]Label{First, Tie, Second} }

// Add counts one pair.
func (c *Confusion) Add(truth, predicted Label) { c.counts[truth+1][predicted+1]++ }

// Merge counts all the pairs of other.
func (c *Confusion) Merge(other Confusion) {
	for i, row := range other.counts {
		for j, n := range row {
			c.counts[i][j] += n
		}
	}
}

// Count returns how many pairs with the label truth were given predicted.
func (c Confusion) Count(truth, predicted Label) int { return c.counts[truth+1][predicted+1] }

// Total returns the number of pairs.
func (c Confusion) Total() int { return c.labelled(First) + c.labelled(Tie) + c.labelled(Second) }

// Right returns the number of pairs that were given their true label.
func (c Confusion) Right() int {
	return c.Count(First, First) + c.Count(Tie, Tie) + c.Count(Second, Second)
}

// Agreement is the share of pairs that were given their true label.
func (c Confusion) Agreement() float64 { return english.Share(c.Right(), c.Total()) }

// Fidelity is the mean one-against-rest accuracy over the three labels, which
// is (1 + 2 × agreement) / 3.
func (c Confusion) Fidelity() float64 { return english.Share(c.Total()+2*c.Right(), 3*c.Total()) }

// Ordered is the share of the pairs with a preference that are put in that
// order. A predicted tie counts a half, so chance gives a half.
func (c Confusion) Ordered() float64 {
	halves := 2*(c.Count(First, First)+c.Count(Second, Second)) + c.Count(First, Tie) + c.Count(Second, Tie)
	return english.Share(halves, 2*(c.labelled(First)+c.labelled(Second)))
}

// Precision is the unweighted mean over the labels that some pair has. One that was never predicted counts as 0.
func (c Confusion) Precision() float64 { return c.sumOfShares(c.predicted) / c.occurring() }

// Recall is the unweighted mean over the labels that some pair has.
func (c Confusion) Recall() float64 { return c.sumOfShares(c.labelled) / c.occurring() }

// PaperPrecision is the mean over all three labels, as in Fossemò et al. One that was never predicted counts as 0.
func (c Confusion) PaperPrecision() float64 { return c.sumOfShares(c.predicted) / 3 }

// PaperRecall is the mean over all three labels, as in Fossemò et al. One that no pair has counts as 0.
func (c Confusion) PaperRecall() float64 { return c.sumOfShares(c.labelled) / 3 }

// Commonest returns the most frequent true label and its share, which is the
// agreement of always answering with it.
func (c Confusion) Commonest() (Label, float64) {
	best := First
	for _, l := range Labels() {
		if c.labelled(l) > c.labelled(best) {
			best = l
		}
	}
	return best, english.Share(c.labelled(best), c.Total())
}

func (c Confusion) labelled(l Label) int {
	return c.Count(l, First) + c.Count(l, Tie) + c.Count(l, Second)
}

func (c Confusion) predicted(l Label) int {
	return c.Count(First, l) + c.Count(Tie, l) + c.Count(Second, l)
}

func (c Confusion) sumOfShares(whole func(Label) int) float64 {
	var sum float64
	for _, l := range Labels() {
		sum += english.Share(c.Count(l, l), whole(l))
	}
	return sum
}

// occurring counts the labels that have a pair, and is at least 1.
func (c Confusion) occurring() float64 {
	var n float64
	for _, l := range Labels() {
		if c.labelled(l) > 0 {
			n++
		}
	}
	return max(n, 1)
}
