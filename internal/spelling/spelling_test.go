package spelling

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"costs", "cost", "p", "leg", "crime_rating"}
	for name, want := range map[string]string{
		"cots": "costs", "cst": "cost", "lge": "leg", "crimeRating": "crime_rating", "q": "", "rent": "", "leg": "",
	} {
		if got, ok := Nearest(name, known); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
