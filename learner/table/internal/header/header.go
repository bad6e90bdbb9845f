// Package header reads and writes the comments of a theory file that hold what
// ASP cannot: its version, its noun, and the names and scales of its columns.
package header

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/textfile"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
)

const (
	versionMark = "%% loas theory, version "
	nounMark    = "%% loas noun "
	columnMark  = "%% loas column "

	pointMark = "%% loas point "

	// Version is the latest. Version 2 added typical values, dates and the size of a point.
	Version = 2
	// maxDecimals keeps the size of a point a finite float.
	maxDecimals = 300
	// maxColumns is far more than a theory that anyone could read would use.
	maxColumns = 2000
)

// Header is what the comments say.
type Header struct {
	Version   int // 0 for a plain ASP program, which has no scales of its own
	Decimals  int // a point is a cost of minus 10^Decimals
	Noun      string
	Encodings encoding.List
}

// String returns the comments, one to a line.
func (h Header) String() string {
	var b strings.Builder
	if h.Version > 0 {
		fmt.Fprintf(&b, "%s%d\n", versionMark, h.Version)
	}
	if h.Decimals != 0 {
		b.WriteString(pointMark + jsonLine(point{Decimals: h.Decimals}))
	}
	if h.Noun != "" {
		b.WriteString(nounMark + jsonLine(h.Noun))
	}
	for _, e := range h.Encodings {
		if e, needed := essential(e); needed {
			b.WriteString(columnMark + jsonLine(e))
		}
	}
	return b.String()
}

type point struct {
	Decimals int `json:"decimals"`
}

func jsonLine[T string | point | encoding.Encoding](v T) string {
	line, _ := json.Marshal(v) // strings and finite numbers always marshal
	return string(line) + "\n"
}

// essential leaves out what a reader would assume anyway.
func essential(e encoding.Encoding) (_ encoding.Encoding, needed bool) {
	alike := map[string]int{}
	for _, k := range e.Categories {
		alike[naming.Fold(k.Name)]++
	}
	e.Categories = slices.DeleteFunc(slices.Clone(e.Categories), func(k encoding.Category) bool {
		return k.Name == k.Term && alike[naming.Fold(k.Name)] == 1
	})
	return e, e.Name != e.Atom || e.Decimals != 0 || len(e.Pins)+len(e.Categories)+len(e.Known) > 0 ||
		e.Date || e.Typical != nil
}

// Parse finds the comments anywhere in the text of a theory. The name appears in messages.
func Parse(name, text string) (Header, error) {
	var h Header
	for i, line := range strings.Split(textfile.UnixLines(text), "\n") {
		if err := h.parseLine(strings.TrimSpace(line)); err != nil {
			return Header{}, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	return h, nil
}

func (h *Header) parseLine(line string) error {
	if given, ok := strings.CutPrefix(line, versionMark); ok {
		h.Version, _ = strconv.Atoi(given)
		if h.Version < 1 || h.Version > Version {
			return fmt.Errorf("the theory has version %q, and this loas reads versions 1 to %d", given, Version)
		}
	} else if size, ok := strings.CutPrefix(line, pointMark); ok {
		var p point
		err := json.Unmarshal([]byte(size), &p)
		if err != nil || p.Decimals < -maxDecimals || p.Decimals > maxDecimals {
			return fmt.Errorf(`a point is described as {"decimals":N}, with N between -%d and %[1]d`, maxDecimals)
		}
		h.Decimals = p.Decimals
	} else if noun, ok := strings.CutPrefix(line, nounMark); ok {
		if err := json.Unmarshal([]byte(noun), &h.Noun); err != nil {
			return fmt.Errorf("the noun is not a JSON string: %w", err)
		}
	} else if column, ok := strings.CutPrefix(line, columnMark); ok {
		if err := h.parseColumn(column); err != nil {
			return fmt.Errorf("bad description of a column: %w", err)
		}
	}
	return nil
}

func (h *Header) parseColumn(text string) error {
	var e encoding.Encoding
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		return err
	}
	clashes := func(old encoding.Encoding) bool { return old.Name == e.Name || old.Atom == e.Atom }
	switch {
	case h.Version == 0:
		return fmt.Errorf("the line %q must come first", versionMark+strconv.Itoa(Version))
	case e.Name == "" || !naming.IsIdentifier(e.Atom):
		return errors.New("it needs a name, and an ASP name as its atom")
	case len(h.Encodings) >= maxColumns:
		return fmt.Errorf("a theory may describe at most %d columns", maxColumns)
	case slices.ContainsFunc(h.Encodings, clashes):
		return fmt.Errorf("%q is described twice", e.Name)
	}
	if err := checkCategories(e.Categories); err != nil {
		return err
	}
	h.Encodings = append(h.Encodings, e)
	return e.Scale.Check()
}

func checkCategories(categories []encoding.Category) error {
	var names, terms []string
	for _, k := range categories {
		if k.Name == "" || !naming.IsConstant(k.Term) {
			return errors.New("each category needs a name, and an ASP constant as its term")
		}
		names = append(names, k.Name)
		terms = append(terms, k.Term)
	}
	for _, list := range [][]string{names, terms} {
		if name, repeated := naming.FirstRepeat(list); repeated {
			return fmt.Errorf("the category %q is described twice", name)
		}
	}
	return nil
}
