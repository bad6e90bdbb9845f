package costmodel

import (
	"slices"
	"sync"

	"github.com/loas/loas/ground"
)

// keptHints is enough for the extremes of the last few hypotheses.
const keptHints = 6

// Hints are the answer sets of an example that searches found last. They save the
// audit, which verifies them, from finding hard ones again. Their order depends on
// timing, so no search may read them. A nil *Hints keeps nothing.
type Hints struct {
	mu     sync.Mutex
	models []ground.Model // the latest first
}

// Add keeps a model, which must not change.
func (h *Hints) Add(model ground.Model) {
	if h == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.models = slices.Insert(h.models[:min(len(h.models), keptHints-1)], 0, model)
}

// All returns the models, the latest first.
func (h *Hints) All() []ground.Model {
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.models)
}
