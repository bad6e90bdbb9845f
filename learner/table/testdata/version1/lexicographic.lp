%% loas theory, version 1
%% loas noun "hats"
%% loas column {"name":"Größe","atom":"gro_e"}
%% loas column {"name":"colour","atom":"colour","categories":[{"name":"Dark red","term":"dark_red_2"},{"name":"dark_red","term":"dark_red"},{"name":"sky blue","term":"sky_blue"}]}
%% loas column {"name":"Unit price","atom":"unit_price","decimals":2}
%% loas column {"name":"mass","atom":"mass","decimals":3,"pins":[{"number":1e-7,"integer":0},{"number":2e-7,"integer":1},{"number":3e-7,"integer":2}]}
% First, prefer hats whose colour is Dark red, the more so the more Größe they have
:~ colour(dark_red_2), value(gro_e,V1).[-V1@5, V1]
% Then, avoid hats whose colour is blue, the more so the more Unit price they have
:~ colour(blue), value(unit_price,V1).[V1@4, V1]
% Then, prefer hats with more rating
:~ value(rating,V1).[-V1@3, V1]
% Then, prefer hats with more mass
:~ value(mass,V1).[-V1@2, V1]
% Then, prefer hats with less Unit price
:~ value(unit_price,V1).[V1@1, V1]
