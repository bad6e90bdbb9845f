package loas_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualQuotesTheExampleStrategiesAsTheyAre(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	page := read("docs/strategies.md")
	for _, name := range []string{"propose", "climb"} {
		source := read("examples/strategy/cmd/loas-parts/" + name + ".go")
		_, search, found := strings.Cut(source, "func ("+name+") Search")
		search, _, _ = strings.Cut(search, "\n}\n")
		if !found || !strings.Contains(page, search) {
			t.Errorf("docs/strategies.md does not quote the Search of %s", name)
		}
	}
}
