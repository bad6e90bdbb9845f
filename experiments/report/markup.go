package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Printable keeps a message or a file's name from breaking a table or steering a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// lines returns the header and the rows, with each cell escaped, and put into the format strong if it is that.
func (t Table) lines(escape func(string) string, strong string) (lines [][]string) {
	for _, row := range slices.Concat([][]Cell{Cells(t.Header...)}, t.Rows) {
		line := make([]string, len(row))
		for i, cell := range row {
			line[i] = escape(Printable(cell.Text))
			if cell.Strong {
				line[i] = fmt.Sprintf(strong, line[i])
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// WriteText writes the table as aligned columns, and then its caption.
func (t Table) WriteText(w io.Writer) error {
	var aligned bytes.Buffer
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, line := range t.lines(func(text string) string { return text }, "%s") {
		fmt.Fprintln(columns, strings.Join(line, "\t")+"\t")
	}
	columns.Flush() // into memory, which cannot fail
	var text strings.Builder
	for line := range strings.Lines(aligned.String() + t.Caption) {
		text.WriteString(strings.TrimRight(Printable(line), " ") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteMarkdown writes a table in GitHub's Markdown, and then its caption.
func (t Table) WriteMarkdown(w io.Writer) error {
	rule := make([]string, len(t.Header))
	for i, numeric := range t.numericColumns()[:len(rule)] {
		rule[i] = "---"
		if numeric {
			rule[i] = "--:"
		}
	}
	var text strings.Builder
	for _, line := range slices.Insert(t.lines(markdown, "**%s**"), 1, rule) {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(line, " | "))
	}
	for line := range strings.Lines(t.Caption) {
		fmt.Fprintf(&text, "\n%s\n", markdown(strings.TrimSpace(Printable(line))))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func markdown(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|&~$#", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// WriteLaTeX writes a tabular that needs no package, and then its caption, for \input.
func (t Table) WriteLaTeX(w io.Writer) error {
	var text strings.Builder
	text.WriteString(`\begin{tabular}{`)
	for _, numeric := range t.numericColumns() {
		if numeric {
			text.WriteByte('r')
		} else {
			text.WriteByte('l')
		}
	}
	text.WriteString("}\n\\hline\n")
	lines := t.lines(latex, `\textbf{%s}`)
	for i, line := range lines {
		text.WriteString(strings.Join(line, " & ") + " \\\\\n")
		if i == 0 || i == len(t.Rows) || i == len(t.Rows)-t.Totals {
			text.WriteString("\\hline\n")
		}
	}
	text.WriteString("\\end{tabular}\n")
	if t.Caption != "" {
		text.WriteString("\n\\smallskip{\\footnotesize\n")
		for line := range strings.Lines(t.Caption) {
			text.WriteString(latex(strings.TrimSpace(Printable(line))) + "\n")
		}
		text.WriteString("\\par}\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// latex escapes text so that it prints as it is, in the default fonts too.
func latex(text string) string {
	var escaped strings.Builder
	var previous rune
	for _, r := range norm.NFC.String(text) {
		if r == previous && (r == '-' || r == ',') {
			escaped.WriteString("{}") // or the two would be joined
		}
		previous = r
		switch {
		case strings.ContainsRune("#%&_{}", r):
			escaped.WriteString(`\` + string(r))
		case strings.ContainsRune("[*", r): // which the \\ of the row above would take for its argument
			escaped.WriteString("{" + string(r) + "}")
		case strings.ContainsRune("<>|", r):
			escaped.WriteString("$" + string(r) + "$")
		case strings.ContainsRune("$\\^~\"`", r): // the roman font has other signs in their places
			fmt.Fprintf(&escaped, `\texttt{\char%d}`, r)
		case r == '\'':
			escaped.WriteString("'{}")
		case r <= unicode.MaxASCII || isInDefaultFonts(r):
			escaped.WriteRune(r)
		default: // pdfLaTeX would stop at it
			fmt.Fprintf(&escaped, `\ifdefined\Umathcode %c\else(U+%04X)\fi{}`, r, r)
		}
	}
	return escaped.String()
}

// isInDefaultFonts reports whether pdfLaTeX can set a letter outside ASCII with no package.
func isInDefaultFonts(r rune) bool {
	return 'À' <= r && r <= 'ž' && !strings.ContainsRune("Ð×Þð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų", r)
}
