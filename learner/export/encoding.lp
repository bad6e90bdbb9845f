% A learning task. The optimum is its score; use(C,L) puts candidate C on the
% level with index L, where 0 is the highest.

% The hypothesis.
allowed(C,L) :- anywhere(C), level(L).
{ use(C,L) : allowed(C,L) } 1 :- level(L), not multi.
{ use(C,L) : allowed(C,L) } :- level(L), multi.
filled(L) :- use(_,L).
:- may_move_up(L), filled(L), not filled(L-1).

% pair(P,O) is an answer set of each example of ordering O. Where one rule has
% a level to itself, all that matters is which side it favours.
less(P,L) :- use(C,L), favours_first(P,C), not summed(L).
greater(P,L) :- use(C,L), favours_second(P,C), not summed(L).

% Elsewhere the gaps, first cost less second, add up.
term(P,L,W,(rule,C)) :- use(C,L), gap(P,C,W), summed(L).
term(P,L,W,background) :- background_gap(P,L,W).

% A pair may be left open: holds(P,S,A) is then atom A of side S, 1 or -1, and
% costs(P,S,T) says that tuple T of some cost counts there.
term(P,L,S*W,(S,T)) :- use(C,L), side(P,S,G), tuple(G,rule(C),T,W), costs(P,S,T).
term(P,L,S*W,(S,T)) :- side(P,S,G), tuple(G,level(L),T,W), costs(P,S,T).
term(P,L,W,(rule,C)) :- use(C,L), gap(P,C,W), side(P,_,_).

adds_up(P,L) :- pair(P,_), summed(L).
adds_up(P,L) :- side(P,_,_), level(L).
less(P,L) :- adds_up(P,L), #sum { W,T : term(P,L,W,T) } < 0.
greater(P,L) :- adds_up(P,L), #sum { W,T : term(P,L,W,T) } > 0.

% The first level that does not tie decides.
reaches(P,0) :- pair(P,_).
reaches(P,L+1) :- reaches(P,L), level(L), not less(P,L), not greater(P,L).
wrong(P) :- pair(P,O), reaches(P,L), less(P,L), not accepts(O,less).
wrong(P) :- pair(P,O), reaches(P,L), greater(P,L), not accepts(O,greater).
wrong(P) :- pair(P,O), reaches(P,L), not level(L), not accepts(O,equal).
uncovered(O) :- cautious(O), pair(P,O), wrong(P).
uncovered(O) :- brave(O), wrong(P) : pair(P,O).

% The score.
:- uncovered(O), penalty(O,0).
#minimize { N,C,L : use(C,L), length(C,N); N,O : uncovered(O), penalty(O,N); 0 }.
#show use/2.

#defined accepts/2. #defined anywhere/1. #defined background_gap/3. #defined brave/1.
#defined cautious/1. #defined costs/3. #defined favours_first/2. #defined favours_second/2.
#defined gap/3. #defined holds/3. #defined length/2. #defined level/1. #defined may_move_up/1.
#defined multi/0. #defined pair/2. #defined penalty/2. #defined side/3. #defined summed/1.
#defined tuple/4.

