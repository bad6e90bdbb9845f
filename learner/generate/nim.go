package generate

import "fmt"

const nimRules = `heap(1..3).
amount(1..7).
place(1). place(2). place(4).
allowed(H,K) :- size(H,N), amount(K), K <= N.
1 { take(H,K) : allowed(H,K) } 1.
:- wanted(H,K), not take(H,K).
untouched(H) :- heap(H), not take(H,_).
removed(K) :- take(_,K).
left(H,N) :- size(H,N), untouched(H).
left(H,N-K) :- size(H,N), take(H,K).
digit(H,B) :- left(H,N), place(B), (N/B)\2 = 1.
running(0,B,0) :- place(B).
running(H,B,T+1) :- heap(H), running(H-1,B,T), digit(H,B).
running(H,B,T) :- heap(H), running(H-1,B,T), not digit(H,B).
column(B,T) :- running(3,B,T).

#modeo(1, column(var(place),var(tally)), (positive)).
#modeo(1, left(var(heap),var(size)), (positive)).
#modeo(1, removed(var(size)), (positive)).
#modeo(1, untouched(var(heap))).
#modeo(1, var(tally)-var(tally)/2*2 = const(rest)).
#modeo(1, var(size)-var(size)/3*3 = const(rest)).
#modeo(1, var(size)+var(size) > const(limit)).
#constant(rest, 0..1).
#constant(limit, 6).
#weight(1).
#weight(-1).
#maxv(3).
#maxp(3).

`

type heaps [3]int

func nim(b *builder, orderings int) {
	b.write(nimRules)
	b.hide([]string{"column(B,T)", "T-T/2*2 = 1"}, "1", 3, "B", "T")
	b.hide([]string{"left(H,N)", "N-N/3*3 = 0"}, "-1", 2, "H", "N")
	b.hide([]string{"left(H,N)", "removed(K)", "N+K > 6"}, "1", 1, "H", "N", "K")
	b.label(orderings, labelling{}, func() (*state, *state) {
		h := heaps{b.between(1, 7), b.between(1, 7), b.between(1, 7)}
		move := func() *state {
			heap := b.IntN(len(h))
			return h.take(heap, b.between(1, h[heap]))
		}
		return move(), move()
	})
}

func (h heaps) take(heap, amount int) *state {
	s := &state{
		context: fmt.Sprintf("size(1,%d). size(2,%d). size(3,%d). wanted(%d,%d).", h[0], h[1], h[2], heap+1, amount),
		costs:   make([]int, 3),
	}
	h[heap] -= amount
	for place, left := range h {
		// The number of odd columns is that of the ones in the heaps' exclusive or.
		s.costs[0] += (h[0] ^ h[1] ^ h[2]) >> place & 1
		s.costs[1] -= count(left%3 == 0)
		s.costs[2] += count(left+amount > 6)
	}
	return s
}
