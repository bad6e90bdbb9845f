% Which journeys does a commuter prefer? Each example is one journey, as its legs.

#pos(a, {}, {}, { mode(1,bus). minutes(1,20). }).
#pos(b, {}, {}, { mode(1,bus). minutes(1,35). }).
#pos(c, {}, {}, { mode(1,walk). minutes(1,10). dark(1). }).
#pos(d, {}, {}, { mode(1,walk). minutes(1,25). }).
#pos(e, {}, {}, { mode(1,walk). minutes(1,5). mode(2,bus). minutes(2,10). dark(2). }).
#pos(f, {}, {}, { mode(1,bus). minutes(1,10). mode(2,walk). minutes(2,5). dark(2). }).

% The first is preferred. An ordering may be left uncovered at the price after the @.
#brave_ordering(o1@5, a, b).
#brave_ordering(o2@5, b, c).
#brave_ordering(o3@5, d, b).
#brave_ordering(o4@5, e, a).
#brave_ordering(o5@5, a, d).
#brave_ordering(o6@5, c, f).

% What a rule may say.
#modeo(1, mode(var(leg), const(mode)), (positive)).
#modeo(1, minutes(var(leg), var(time)), (positive)).
#modeo(1, dark(var(leg))).
#constant(mode, walk).
#constant(mode, bus).
#weight(1).
#weight(time).
#maxp(2).
