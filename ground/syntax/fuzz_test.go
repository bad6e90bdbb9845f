package syntax

import (
	"errors"
	"strings"
	"testing"
)

// FuzzParseTask checks that any text is refused with a position, or prints as
// text that parses and prints the same again.
func FuzzParseTask(f *testing.F) {
	for _, c := range printCases {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "#include") {
			t.Skip("it would read files")
		}
		task, err := ParseTask(t.Context(), "f", text)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Pos.Line == 0 {
				t.Fatalf("error without a position: %v", err)
			}
			return
		}
		printed := task.String()
		again, err := ParseTask(t.Context(), "f", printed)
		if err != nil {
			t.Fatalf("%q does not parse: %v", printed, err)
		}
		if again.String() != printed {
			t.Fatalf("%q prints as %q", printed, again)
		}
	})
}
