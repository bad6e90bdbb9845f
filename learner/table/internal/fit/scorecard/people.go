package scorecard

import "gonum.org/v1/gonum/floats"

// shareByPerson weighs down the pairs of a person who has many, since they repeat one taste. The total stays.
func (c *comparisons) shareByPerson(people []int32) {
	const few = 10 // units of weight, such as choices, that still say much each
	c.people = people
	total := c.edges.totalWeight()
	own := map[int32]float64{}
	for _, e := range c.edges {
		own[people[e.first]] += e.weight
	}
	for i, e := range c.edges {
		c.edges[i].weight /= few + own[people[e.first]]
	}
	scale := total / c.edges.totalWeight()
	for i := range c.edges {
		c.edges[i].weight *= scale
	}
}

// designEffect is how many times more a useless term gains by chance because each person repeats one
// taste. It is measured on the teacher's effects, at its expansion, and is at least 1.
func (c *comparisons) designEffect(t teacher, x *expansion) float64 {
	if c.people == nil {
		return 1
	}
	var gains, effects float64
	pulls := make([]float64, len(c.people)) // by person
	for _, effect := range t.effects {
		if effect == nil {
			continue
		}
		clear(pulls)
		for item, person := range c.people {
			pulls[person] += effect[item] * x.gradient[item]
		}
		if size := x.hessian.square(effect); size > 0 {
			gains += floats.Dot(pulls, pulls) / size
			effects++
		}
	}
	if gains == 0 {
		return 1
	}
	return max(gains/effects/x.dispersion(), 1)
}
