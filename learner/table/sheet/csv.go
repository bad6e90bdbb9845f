package sheet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loas/loas/internal/textfile"
)

func (g *grid) readText(r io.Reader) (string, error) {
	text, err := textfile.Read(r, 0, MaxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return "", fmt.Errorf("%s: a table may have at most %d MB", g.name, MaxFileSize>>20)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", g.name, err)
	}
	text = textfile.UnixLines(text)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		at := strings.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return "", g.errorf(strings.Count(text[:at], "\n")+1, `this is not UTF-8 text; save the table as "CSV UTF-8"`)
	}
	return text, nil
}

const separators = "\t;,|"

// findSeparator takes the one that gives the most leading rows one width. A
// comma comes after the others, since it is also common inside cells.
func findSeparator(text string) (rest string, separator rune) {
	first, _, _ := strings.Cut(text, "\n")
	named, ok := strings.CutPrefix(strings.ToLower(first), "sep=")
	if ok && len(named) == 1 && strings.Contains(separators, named) {
		return text[len(first):], rune(named[0])
	}
	separator = ','
	most := 0
	for _, candidate := range separators {
		var rows []row
		for reader := newReader(text, candidate); len(rows) < leadingRows; {
			cells, err := reader.Read()
			if err == io.EOF {
				break
			}
			rows = append(rows, row{cells: cells})
		}
		if width, count := usualWidth(rows); width > 1 && count > most {
			separator = candidate
			most = count
		}
	}
	return text, separator
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// usualWidth returns the commonest number of cells in a row, or the greatest of
// several, and how many rows have it.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		w := len(r.cells)
		counts[w]++
		if w > 1 && (counts[w] > count || counts[w] == count && w > width) {
			width = w
			count = counts[w]
		}
	}
	return max(width, 1), count
}

// split leaves out empty rows.
func (g *grid) split(ctx context.Context, text string) ([]row, error) {
	if strings.Count(text, string(g.separator))+strings.Count(text, "\n") > MaxCells {
		return nil, fmt.Errorf("%s: a table may have at most %d cells", g.name, MaxCells)
	}
	var rows []row
	for reader := newReader(text, g.separator); ctx.Err() == nil; {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, g.errorf(bad.StartLine, `%v; a cell with a quote in it is written as "5"" wide"`, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		if len(cells) > MaxColumns {
			return nil, g.errorf(line, "a table may have at most %d columns", MaxColumns)
		}
		for i, cell := range cells {
			cells[i] = strings.TrimFunc(cell, invisible)
		}
		if filled(cells) > 0 {
			rows = append(rows, row{line: line, cells: cells})
		}
	}
	return nil, context.Cause(ctx)
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }
