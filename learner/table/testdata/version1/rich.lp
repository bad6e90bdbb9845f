%% loas theory, version 1
%% loas noun "hats"
%% loas column {"name":"Unit price","atom":"unit_price","decimals":2}
%% loas column {"name":"colour","atom":"colour","categories":[{"name":"Dark red","term":"dark_red_2"},{"name":"dark_red","term":"dark_red"},{"name":"sky blue","term":"sky_blue"}]}
%% loas column {"name":"mass","atom":"mass","decimals":3,"pins":[{"number":1e-7,"integer":0},{"number":2e-7,"integer":1},{"number":3e-7,"integer":2}]}
% First, prefer hats whose Unit price is at most 25 and whose colour is not blue
:~ value(unit_price,V1), V1 <= 2500, not colour(blue).[-1@5, V1]
% Then, prefer hats whose colour is not blue and whose rating is at least 3
:~ not colour(blue), value(rating,V1), V1 >= 3.[-1@4, V1]
% Then, avoid hats whose Unit price is at least 43
:~ value(unit_price,V1), V1 >= 4300.[1@3, V1]
% Then, avoid hats whose colour is not Dark red and whose mass is at most 0.0000002
:~ not colour(dark_red_2), value(mass,V1), V1 <= 1.[1@2, V1]
% Then, avoid hats whose Unit price is at least 25, the more so the more Unit price they have
:~ value(unit_price,V1), V1 >= 2500.[V1@1, V1]
