package space

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// ruleBody is the body of some rules, short of any conditions.
type ruleBody struct {
	literals  []*renderedLiteral // in printed order
	typings   []*typing          // each way in which the modes give its variables types
	maps      selfMaps
	variables uint64
	bound     uint64           // the variables that a positive atom binds
	shared    []syntax.Literal // set when a rule first needs it
}

// ruleBodies collects the bodies of rules, a length at a time.
type ruleBodies struct {
	generator
	renderer *renderer
	typings  *typings
	mapper   selfMapper

	byLength [][]*ruleBody
	longest  []*ruleBody          // of the length being built
	index    map[string]*ruleBody // by canonical form; nil for a body that was dropped
}

func newRuleBodies(r *renderer, t *typings, opts Options, maxVariables int, conditions bool) *ruleBodies {
	b := &ruleBodies{renderer: r, typings: t}
	b.generator = generator{
		language: r.language, templates: r.templatesOf(syntax.BodyMode), strictTypes: opts.StrictTypes,
		maxLength: min(opts.maxBodyLength(), opts.maxRuleLength()), maxVariables: maxVariables, maxDrafts: MaxRules,
		mayBeUnsafe: conditions, consistent: true, found: b.add,
	}
	b.mapper = selfMapper{sameTypes: opts.StrictTypes && !opts.AsILASP, firstOnly: opts.AsILASP}
	b.byLength = [][]*ruleBody{{{typings: []*typing{t.of(nil)}}}}
	return b
}

// mostLiterals returns an upper bound on the length of a body.
func (b *ruleBodies) mostLiterals() int {
	if b.exhausted() {
		return b.length
	}
	return b.maxLength
}

func (b *ruleBodies) ofLength(ctx context.Context, length int) ([]*ruleBody, error) {
	for b.length < length {
		if b.exhausted() {
			return nil, nil
		}
		b.longest = nil
		b.index = map[string]*ruleBody{}
		if err := b.lengthen(ctx); err != nil {
			return nil, err
		}
		b.byLength = append(b.byLength, b.longest)
		b.index = nil
	}
	return b.byLength[length], nil
}

func (b *ruleBodies) add(d draft, form body, key []byte) error {
	if !d.isSafe() && !b.mayBeUnsafe {
		return nil
	}
	if known, ok := b.index[string(key)]; ok {
		if known != nil {
			known.typings = append(known.typings, b.typings.of(form.types))
		}
		return nil
	}
	maps, steps := b.mapper.search(form)
	var kept *ruleBody
	if !b.mapper.firstOnly || !maps.exist() {
		kept = b.newBody(form, maps)
		b.longest = append(b.longest, kept)
	}
	b.index[string(key)] = kept
	return b.attempt(steps / deadEndsPerAttempt)
}

func (b *ruleBodies) newBody(form body, maps selfMaps) *ruleBody {
	kept := &ruleBody{maps: maps, typings: []*typing{b.typings.of(form.types)}}
	kept.literals = make([]*renderedLiteral, len(form.literals))
	for i, f := range form.literals {
		literal := b.renderer.literal(f)
		kept.literals[i] = literal
		kept.variables |= literal.variables
		kept.bound |= literal.bound
	}
	slices.SortFunc(kept.literals, byText)
	return kept
}
