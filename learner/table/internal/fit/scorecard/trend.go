package scorecard

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// findTrends must come before any term is priced.
func (s *space) findTrends(t teacher) {
	const (
		leastCorrelation = 0.97
		leastTrend       = 0.7
		mostSetback      = 0.1 // of the effect's range. Beyond that it has a peak or a trough
	)
	for i, effect := range t.effects {
		c := &s.columns[i]
		if effect == nil || c.Categories > 0 {
			continue
		}
		values := make([]float64, len(effect))
		for item, v := range c.filled {
			values[item] = float64(min(max(v, c.bulk[0]), c.bulk[1]))
		}
		r := stat.Correlation(values, effect, nil)
		c.steady = math.Abs(r) >= leastCorrelation
		if math.Abs(r) < leastTrend || len(c.distinct) <= 2 || math.IsNaN(r) {
			continue
		}
		trend := math.Copysign(1, r)
		if c.setback(effect, trend) <= mostSetback*(floats.Max(effect)-floats.Min(effect)) {
			c.trend = trend
		}
	}
}

// setback is the furthest that an effect, by item, goes against a trend.
func (c *column) setback(effect []float64, trend float64) float64 {
	byValue := map[int32]float64{}
	for item, v := range c.Values {
		byValue[v] = trend * effect[item]
	}
	peak := math.Inf(-1)
	var setback float64
	for _, v := range c.distinct {
		peak = max(peak, byValue[v])
		setback = max(setback, peak-byValue[v])
	}
	return setback
}
