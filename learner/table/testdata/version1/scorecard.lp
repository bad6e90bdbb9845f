%% loas theory, version 1
%% loas noun "hats"
%% loas column {"name":"Unit price","atom":"unit_price","decimals":2}
%% loas column {"name":"colour","atom":"colour","categories":[{"name":"Dark red","term":"dark_red_2"},{"name":"dark_red","term":"dark_red"},{"name":"sky blue","term":"sky_blue"}]}
%% loas column {"name":"mass","atom":"mass","decimals":3,"pins":[{"number":1e-7,"integer":0},{"number":2e-7,"integer":1},{"number":3e-7,"integer":2}]}
%% loas column {"name":"Größe","atom":"gro_e"}
% Subtract 5 points per 10 of Unit price
:~ value(unit_price,V1).[5*V1/1000@1, 1, V1]
% Add 6 points per unit of rating for hats whose colour is not blue
:~ not colour(blue), value(rating,V1).[-6*V1@1, 2, V1]
% Add 14 points for hats whose mass is at least 0.0000003
:~ value(mass,V1), V1 >= 2.[-14@1, 3, V1]
% Subtract 12 points for hats whose Größe is 0
:~ value(gro_e,0).[12@1, 4]
% Add 18 points for hats whose colour is Dark red
:~ colour(dark_red_2).[-18@1, 5]
