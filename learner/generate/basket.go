package generate

import "fmt"

const basketRules = `{ take(I) } :- price(I,_).
total(S) :- S = #sum { P,I : take(I), price(I,P) }.

#modeo(1, total(var(price)), (positive)).
#weight(price).
#maxp(1).

`

func basket(b *builder, orderings int) {
	items := 10
	if orderings > 1 {
		items = 20
	}
	b.baskets(orderings, items)
}

// baskets writes a chain of shops, each with its own prices. Some basket in each
// is cheaper than some basket in the next.
func (b *builder) baskets(orderings, items int) {
	minimum := 20 * items
	b.line(":- total(S), S < %d.", minimum)
	b.write(basketRules)
	b.hide([]string{"total(S)"}, "S", 1, "S")

	how := labelling{penalty: 5}
	previous := b.shop(items, minimum)
	for b.pairs < orderings {
		next := b.shop(items, minimum)
		if how.prefers(previous, next) {
			b.claimPreferred(how, previous, next)
			previous = next
		}
	}
}

// shop draws prices and one item that must be taken. It observes the baskets on
// the way from that item to all of them, of which at least two reach the minimum.
func (b *builder) shop(items, minimum int) *openExample {
	for {
		required := b.IntN(items)
		e := &openExample{inclusions: []string{fmt.Sprintf("take(%d)", required)}}
		total := 0
		for i := range items {
			price := b.between(10, 99)
			e.context += fmt.Sprintf("price(%d,%d). ", (required+i)%items, price)
			total += price
			if total >= minimum {
				e.observe(total)
			}
		}
		if e.best != nil && e.best[0] < total {
			return e
		}
	}
}
