% Which rotas does a ward allow, and which does it prefer? One nurse is on duty each night.

nurse(ann). nurse(bob). nurse(eve).
night(mon). night(tue). night(wed).
next(mon,tue). next(tue,wed).
1 { duty(N,D) : nurse(N) } 1 :- night(D).

% Rotas that the ward has used. Each context says who asked for a night off.
#pos(a, {duty(ann,mon), duty(bob,tue), duty(ann,wed)}, {}, { asked_off(eve,tue). }).
#pos(b, {duty(ann,mon), duty(eve,tue), duty(bob,wed)}, {}, { asked_off(eve,tue). }).
#pos(c, {duty(bob,mon), duty(eve,tue), duty(ann,wed)}, {}, { asked_off(bob,mon). asked_off(bob,wed). }).
#pos(d, {duty(eve,mon), duty(bob,tue), duty(ann,wed)}, {}, { asked_off(bob,mon). asked_off(bob,wed). }).

% No rota that it allows has these duties.
#neg(x, {duty(ann,mon), duty(ann,tue)}, {}).
#neg(y, {duty(bob,tue), duty(bob,wed)}, {}).

% The first is preferred.
#brave_ordering(o1, a, b).
#brave_ordering(o2, d, c).

% What a hard constraint may say.
#modeb(2, duty(var(nurse), var(night)), (positive)).
#modeb(1, next(var(night), var(night)), (positive)).
#modeb(1, asked_off(var(nurse), var(night)), (positive)).

% What a weak constraint may say.
#modeo(1, duty(var(nurse), var(night)), (positive)).
#modeo(1, asked_off(var(nurse), var(night)), (positive)).
#weight(1).
#maxp(1).
