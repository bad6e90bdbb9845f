package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/loas/loas/experiments/report"
)

func TestNamesStayTextInEveryMarkup(t *testing.T) {
	for _, c := range []struct{ name, text, markdown, latex string }{
		{"a_b & 5%", "a_b & 5%", `a\_b \& 5%`, `a\_b \& 5\%`},
		{"[a](b)|*c*", "[a](b)|*c*", `\[a\](b)\|\*c\*`, "{[}a](b)$|${*}c{*}"},
		{`\input{x}`, `\input{x}`, `\\input{x}`, `\texttt{\char92}input\{x\}`},
		{"<b>$1", "<b>$1", `\<b\>\$1`, `$<$b$>$\texttt{\char36}1`},
		{"a\nb\tc\x1b--d", "a b c --d", "a b c --d", "a b c -{}-d"},
		{"é日", "é日", "é日", `é\ifdefined\Umathcode 日\else(U+65E5)\fi{}`},
	} {
		table := report.Table{Header: []string{"task"}}
		table.Add(c.name)
		check := func(write func(io.Writer) error, line string) {
			var got strings.Builder
			if err := write(&got); err != nil || !strings.Contains(got.String(), "\n"+line+"\n") {
				t.Errorf("got %q, %v, without the line %q", got.String(), err, line)
			}
		}
		check(table.WriteText, c.text)
		check(table.WriteMarkdown, "| "+c.markdown+" |")
		check(table.WriteLaTeX, c.latex+` \\`)
	}
}
