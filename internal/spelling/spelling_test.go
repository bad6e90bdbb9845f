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

func TestEditDistance(t *testing.T) {
	for words, want := range map[[2]string]int{
		{"", "leg"}: 3, {"leg", "leg"}: 0, {"cost", "costs"}: 1, {"lge", "leg"}: 2, {"kitten", "sitting"}: 5,
	} {
		if got := editDistance(words[0], words[1]); got != want {
			t.Errorf("%q: got %d, want %d", words, got, want)
		}
	}
}
