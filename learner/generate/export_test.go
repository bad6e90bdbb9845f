package generate

// QuickFamilies returns the families, with backgrounds that the learner gets
// through at once in place of the hard ones. The same code labels both.
func QuickFamilies() []Family {
	small := map[string]func(b *builder, orderings int){
		"assign":   func(b *builder, orderings int) { b.assignments(orderings, 5, 2) },
		"tour":     func(b *builder, orderings int) { b.tours(orderings, 5) },
		"machines": func(b *builder, orderings int) { b.schedules(orderings, 5) },
		"basket":   func(b *builder, orderings int) { b.baskets(orderings, 3) },
		"cascade":  func(b *builder, orderings int) { b.cascades(orderings, []int{3, 2, 1}, 2) },
	}
	families := append(Families(), RuleFamilies()...)
	for i, family := range families {
		if write, ok := small[family.Name]; ok {
			families[i].write = write
		}
	}
	return families
}
