package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/internal/textfile"
	"github.com/loas/loas/learner/table/internal/asp"
	"github.com/loas/loas/learner/table/internal/header"
)

const (
	// MaxTheorySize is the most bytes in a theory file. Real ones have a few thousand.
	MaxTheorySize = 16 << 20
	// MaxTheoryRules is the most weak constraints in a theory. Real ones have tens.
	MaxTheoryRules = 2000
)

// String returns the theory as a file: an ASP program with the rules of each effect
// under its English, and all that ReadTheory needs to apply it to new items.
func (t *Theory) String() string { return t.Annotated(nil) }

// Annotated is String with remarks[i] as a further comment above rule i.
func (t *Theory) Annotated(remarks []string) string {
	var b strings.Builder
	h := header.Header{Version: t.version, Decimals: t.decimals, Noun: t.Noun, Encodings: t.encodings}
	b.WriteString(h.String())
	if t.background != nil && !t.background.Empty() {
		b.WriteString(strings.TrimSuffix(t.background.String(), "\n") + "\n")
	}
	weaks := t.ASP()
	for _, effect := range t.Effects() {
		fmt.Fprintf(&b, "%% %s\n", effect.English)
		for _, i := range effect.Rules {
			if i < len(remarks) && remarks[i] != "" {
				fmt.Fprintf(&b, "%%   %s\n", english.Display(remarks[i]))
			}
			fmt.Fprintln(&b, weaks[i])
		}
	}
	return b.String()
}

// ReadTheory reads a theory that loas saved, or any ASP program with weak
// constraints over the facts of an item. The name appears in messages.
func ReadTheory(ctx context.Context, name string, r io.Reader) (*Theory, error) {
	text, err := cancel.Await(ctx, func() (string, error) { return textfile.Read(r, 0, MaxTheorySize) })
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s: a theory may have at most %d MB", name, MaxTheorySize>>20)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	h, err := header.Parse(name, text)
	if err != nil {
		return nil, err
	}
	program, err := syntax.ParseProgram(ctx, name, text)
	if err != nil {
		return nil, err
	}
	if len(program.Weaks) > MaxTheoryRules {
		return nil, fmt.Errorf("%s: a theory may have at most %d weak constraints", name, MaxTheoryRules)
	}
	t := &Theory{
		Included: program.Files, Noun: h.Noun, version: h.Version, decimals: h.Decimals, encodings: h.Encodings,
	}
	t.Rules, t.background, err = asp.Rules(program, h.Encodings)
	if err != nil {
		return nil, err
	}
	return t, nil
}
