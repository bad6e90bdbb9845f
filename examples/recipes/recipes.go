// Package recipes embeds the Italian gastronomic recipes dataset and its survey, as CSV text.
// The data is CC BY 4.0; README.md in this folder describes it.
package recipes

import _ "embed"

// Credit must go with anything made from this data.
const Credit = "Data: the Italian gastronomic recipes dataset (https://zenodo.org/records/14068000), CC BY 4.0, " +
	"from Fossemò, Mignosi, Placidi, Raggioli, Spezialetti and D'Asaro, arXiv:2604.06838; reformatted and cut to " +
	"ten users."

// Embedded strings stay in the binary's read-only pages, so they cost nothing until they are read.
var (
	// Items has an id and 24 features for each recipe. The feature "category" is categorical.
	//go:embed recipes.csv
	Items string

	// Names has the columns id and name.
	//go:embed recipe-names.csv
	Names string

	// Preferences has the columns user, first, second and label.
	//go:embed preferences.csv
	Preferences string

	// Ratings has the columns user, feature and rating.
	//go:embed ratings.csv
	Ratings string
)
