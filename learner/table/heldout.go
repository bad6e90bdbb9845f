package table

import (
	"fmt"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table/internal/fit"
)

// HeldOut says what to expect on new data. The whole fit is repeated without a
// fifth of the items, groups or people at a time, and tested on those.
type HeldOut struct {
	Unit  string `json:"unit"` // "items", "groups" or "people"
	Units int    `json:"units"`
	Pairs int    `json:"pairs"`
	// Agreement is what Confusion.Ordered measures: chance gives a half.
	Agreement Estimate `json:"agreement"`
	// TopOne is what Ranking.TopOne measures. Only choices have it.
	TopOne *Estimate `json:"top_1,omitempty"`
}

// Estimate is a share with its 95% interval.
type Estimate struct {
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// String is such as "83.1% (95% interval 79.0% to 86.5%)".
func (e Estimate) String() string {
	return fmt.Sprintf("%s (95%% interval %s to %s)",
		english.Percent(e.Share), english.Percent(e.Low), english.Percent(e.High))
}

// Supported reports whether the theory clearly does better than chance. It is false for nil.
func (h *HeldOut) Supported() bool { return h != nil && h.Agreement.Low > 0.5 }

// Warning says why the theory is not to be trusted, or is "" if it is Supported.
func (h *HeldOut) Warning() string {
	const (
		hopeful  = 0.7 // an agreement that more data would probably confirm
		fewUnits = 10
	)
	switch {
	case h.Supported():
		return ""
	case h == nil:
		return "there are too few preferences to hold any out, so nothing shows that the theory holds on new items"
	case h.Agreement.Share >= hopeful || h.Units < fewUnits:
		return fmt.Sprintf("there are too few %s to show that the theory does better than chance on new ones", h.Unit)
	}
	return fmt.Sprintf("the data supports no rule: on unseen %s the fit does no better than chance", h.Unit)
}

func newHeldOut(v *fit.Validation, choices bool) *HeldOut {
	if v == nil {
		return nil
	}
	h := &HeldOut{Unit: string(v.Unit), Units: v.Units, Pairs: v.Pairs, Agreement: Estimate(v.Agreement)}
	if choices {
		h.TopOne = new(Estimate(v.TopOne))
	}
	return h
}

// Trial is the agreement of one model on held-out items, groups or people.
type Trial struct {
	Model     Model   `json:"model"`
	Pairs     int     `json:"pairs"`
	Agreement float64 `json:"agreement"`
}
