package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/textfile"
	"github.com/loas/loas/learner/table/internal/naming"
)

// A saved theory is an ASP program. What ASP cannot hold is in comments that
// start with these.
const (
	versionMark = "%% loas theory, version "
	nounMark    = "%% loas noun "
	columnMark  = "%% loas column "

	fileVersion = 1
)

const (
	// MaxTheorySize is the most bytes in a theory file. Real ones have a few thousand.
	MaxTheorySize = 16 << 20
	// MaxTheoryRules is the most weak constraints in a theory. Real ones have tens.
	MaxTheoryRules = 2000
)

// String returns the theory as a file: an ASP program with each rule under its
// English reading, and all that ReadTheory needs to apply it to new items.
func (t *Theory) String() string { return t.Annotated(nil) }

// Annotated is String with remarks[i] as a further comment above rule i.
func (t *Theory) Annotated(remarks []string) string {
	var b strings.Builder
	if t.ownScales {
		fmt.Fprintf(&b, "%s%d\n", versionMark, fileVersion)
	}
	if t.Noun != "" {
		fmt.Fprintf(&b, "%s%s\n", nounMark, jsonLine(t.Noun))
	}
	for _, e := range t.encodings {
		if e, needed := e.essential(); needed {
			fmt.Fprintf(&b, "%s%s\n", columnMark, jsonLine(e))
		}
	}
	if t.general != nil && !t.general.Empty() {
		b.WriteString(strings.TrimSuffix(t.general.String(), "\n") + "\n")
	}
	english := t.English()
	for i, rule := range t.ASP() {
		fmt.Fprintf(&b, "%% %s\n", english[i])
		if i < len(remarks) && remarks[i] != "" {
			fmt.Fprintf(&b, "%%   %s\n", Display(remarks[i]))
		}
		fmt.Fprintln(&b, rule)
	}
	return b.String()
}

func jsonLine[T string | encoding](v T) []byte {
	line, _ := json.Marshal(v) // strings and finite numbers always marshal
	return line
}

// essential leaves out what a reader would assume anyway.
func (e encoding) essential() (_ encoding, needed bool) {
	alike := map[string]int{}
	for _, k := range e.Categories {
		alike[naming.Fold(k.Name)]++
	}
	e.Categories = slices.DeleteFunc(slices.Clone(e.Categories), func(k category) bool {
		return k.Name == k.Term && alike[naming.Fold(k.Name)] == 1
	})
	return e, e.Name != e.Atom || e.Decimals != 0 || len(e.Pins)+len(e.Categories) > 0
}

// ReadTheory reads a theory that loas saved, or any ASP program with weak
// constraints over the facts of an item. The name appears in messages.
func ReadTheory(ctx context.Context, name string, r io.Reader) (*Theory, error) {
	text, err := textfile.Read(r, 0, MaxTheorySize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s: a theory may have at most %d MB", name, MaxTheorySize>>20)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t := &Theory{}
	for i, line := range strings.Split(textfile.UnixLines(text), "\n") {
		if err := t.readMark(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	program, err := syntax.ParseProgram(ctx, name, text)
	if err != nil {
		return nil, err
	}
	if len(program.Weaks) > MaxTheoryRules {
		return nil, fmt.Errorf("%s: a theory may have at most %d weak constraints", name, MaxTheoryRules)
	}
	if err := t.setRules(program); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Theory) readMark(line string) error {
	if version, ok := strings.CutPrefix(line, versionMark); ok {
		if t.ownScales = true; version != strconv.Itoa(fileVersion) {
			return fmt.Errorf("the theory has version %q, and this loas reads version %d", version, fileVersion)
		}
	} else if noun, ok := strings.CutPrefix(line, nounMark); ok {
		if err := json.Unmarshal([]byte(noun), &t.Noun); err != nil {
			return fmt.Errorf("the noun is not a JSON string: %w", err)
		}
	} else if column, ok := strings.CutPrefix(line, columnMark); ok {
		if err := t.readColumn(column); err != nil {
			return fmt.Errorf("bad description of a column: %w", err)
		}
	}
	return nil
}

func (t *Theory) readColumn(text string) error {
	var e encoding
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		return err
	}
	switch {
	case !t.ownScales:
		return fmt.Errorf("the line %q must come first", versionMark+strconv.Itoa(fileVersion))
	case e.Name == "" || !naming.IsIdentifier(e.Atom):
		return errors.New("it needs a name, and an ASP name as its atom")
	case len(t.encodings) >= MaxTheoryRules:
		return fmt.Errorf("a theory may describe at most %d columns", MaxTheoryRules)
	case slices.ContainsFunc(t.encodings, func(old encoding) bool { return old.Name == e.Name || old.Atom == e.Atom }):
		return fmt.Errorf("%q is described twice", e.Name)
	}
	names, terms := make([]string, len(e.Categories)), make([]string, len(e.Categories))
	for i, k := range e.Categories {
		if names[i], terms[i] = k.Name, k.Term; k.Name == "" || !naming.IsConstant(k.Term) {
			return errors.New("each category needs a name, and an ASP constant as its term")
		}
	}
	for _, list := range [][]string{names, terms} {
		if name, repeated := firstRepeat(list); repeated {
			return fmt.Errorf("the category %q is described twice", name)
		}
	}
	t.encodings = append(t.encodings, e)
	return e.scale.check()
}
