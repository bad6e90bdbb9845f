%% loas theory, version 2
%% loas noun "candidates"
%% loas column {"name":"experience","atom":"experience","typical":{"number":3}}
%% loas column {"name":"recommendation","atom":"recommendation","typical":{"number":3}}
% experience: +3 points per unit
:~ value(experience,V1).[-3*V1@1, 1, V1]
% recommendation: +1 point per unit
:~ value(recommendation,V1).[-V1@1, 2, V1]
