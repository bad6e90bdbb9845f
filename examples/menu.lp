% One main course and any sides, within a budget: loas solve --optimal examples/menu.lp
main(risotto;fish).  side(salad;bread).
price(risotto,9).  price(fish,14).  price(salad,4).  price(bread,2).

1 { order(D) : main(D) } 1.
{ order(D) : side(D) }.
:- #sum { P,D : order(D), price(D,P) } > 18.

:~ not order(salad).[1@2]
:~ order(D), price(D,P).[P@1, D]
#show order/1.
