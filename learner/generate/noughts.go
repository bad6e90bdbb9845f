package generate

import "fmt"

const noughtsRules = `square(1..9).
centre(5).
corner(1). corner(3). corner(7). corner(9).
row(1,2,3). row(4,5,6). row(7,8,9). row(1,4,7). row(2,5,8). row(3,6,9). row(1,5,9). row(3,5,7).
aligned(A,B,C) :- row(A,B,C).
aligned(B,A,C) :- aligned(A,B,C).
aligned(A,C,B) :- aligned(A,B,C).
taken(S) :- before(mark(P,S)).
0 { play(put(S)) } 1 :- square(S).
:- play(put(S)), taken(S).
:- play(put(S)), play(put(T)), S < T.
:- wanted(M), not play(M).
after(mark(P,S)) :- before(mark(P,S)).
after(mark(x,S)) :- play(put(S)).
after(blank(S)) :- square(S), not taken(S), not play(put(S)).

#modeo(3, after(mark(const(player),var(square))), (positive)).
#modeo(2, after(blank(var(square))), (positive)).
#modeo(1, aligned(var(square),var(square),var(square)), (positive)).
#modeo(1, corner(var(square)), (positive)).
#modeo(1, centre(var(square)), (positive)).
#constant(player, x).
#constant(player, o).
#weight(1).
#weight(-1).
#maxv(4).
#maxp(3).

`

// board holds 'x', 'o' or 0 for each square, row by row.
type board [9]byte

var boardLines = [8][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}

func noughts(b *builder, orderings int) {
	b.task.MultiWC = true
	b.task.MaxLength = 4
	b.write(noughtsRules)
	won := []string{"aligned(A,B,C)", "after(mark(x,A))", "after(mark(x,B))", "after(mark(x,C))"}
	b.hide(won, "-1", 3, "A", "B", "C")
	threatened := []string{"aligned(A,B,C)", "after(mark(o,A))", "after(mark(o,B))", "after(blank(C))"}
	b.hide(threatened, "1", 2, "A", "B", "C")
	b.hide([]string{"after(mark(x,A))", "centre(A)"}, "-1", 1, "A")
	b.hide([]string{"after(mark(x,A))", "corner(A)"}, "-1", 1, "A")
	b.label(orderings, labelling{}, func() (*state, *state) {
		for {
			var before board
			squares := b.Perm(len(before))
			marks := b.between(0, 6)
			for i, square := range squares[:marks] {
				before[square] = "xo"[(marks-i)%2] // o has just moved
			}
			if before.lines('x', 3) == 0 && before.lines('o', 3) == 0 {
				return before.play(squares[marks]), before.play(squares[marks+1])
			}
		}
	})
}

// lines counts the lines that hold n marks of a player and nothing else.
func (bd board) lines(player byte, n int) (lines int) {
	for _, line := range boardLines {
		var own, blank int
		for _, square := range line {
			own += count(bd[square] == player)
			blank += count(bd[square] == 0)
		}
		lines += count(own == n && blank == 3-n)
	}
	return lines
}

func (bd board) play(move int) *state {
	var context string
	for square, mark := range bd {
		if mark != 0 {
			context += fmt.Sprintf("before(mark(%c,%d)). ", mark, square+1)
		}
	}
	bd[move] = 'x'
	var centreAndCorners int
	for square := 0; square < len(bd); square += 2 {
		centreAndCorners += count(bd[square] == 'x')
	}
	return &state{
		context: context + fmt.Sprintf("wanted(put(%d)).", move+1),
		costs:   []int{-bd.lines('x', 3), bd.lines('o', 2), -centreAndCorners},
	}
}
