package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// minSampledRules is how many candidates it takes for their joins to outweigh one more grounding of the background.
const minSampledRules = 256

// groundSample grounds what no candidate can change with the largest context.
// It only guides the order of joins, so after an error it is empty.
func (c *Candidates) groundSample(ctx context.Context, contexts []syntax.Program) (sample *Instance) {
	sample = new(Instance)
	if len(contexts) == 0 || len(c.rules) < minSampledRules {
		return sample
	}
	largest := slices.MaxFunc(contexts, func(a, b syntax.Program) int { return len(a.Facts) - len(b.Facts) })
	w := c.g.borrow()
	defer w.catch(new(error))
	w.start(ctx, MaxSteps, &c.g.base.Program)
	for _, component := range c.g.componentsWith(w, c.g.addContext(w, largest)) {
		if component.families == nil && !slices.ContainsFunc(component.defines, c.isDependent) {
			w.ground(component)
		}
	}
	sample = w.instance(c.g, new(Program))
	c.g.release(w)
	return sample
}

func (c *Candidates) isDependent(predicate functor) bool { return c.dependent[predicate] }

// meanMatches returns how many atoms the first lookup of a chain finds, where it finds any, or else the guess.
func (w *worker) meanMatches(chain *node, guess float64) float64 {
	for len(chain.children) > 0 {
		chain = chain.children[0]
		if chain.kind != matchStep {
			continue
		}
		if ix := w.index(chain.shape); ix.groups > 0 {
			return float64((len(ix.entries)-1)/ix.width) / float64(ix.groups)
		}
		break
	}
	return guess
}
