%% loas theory, version 1
%% loas noun "candidates"
% Add 3 points per unit of experience
:~ value(experience,V1).[-3*V1@1, 1, V1]
% Add 1 point per unit of recommendation
:~ value(recommendation,V1).[-V1@1, 2, V1]
