package space

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// maxRuleAttempts is as maxAttempts, for the longer and more symmetric bodies of rules.
const maxRuleAttempts = 30 * MaxRules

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
	bias     *draftBias // or nil

	templateCounts []int // by shape; a body has other typings only if one of its shapes has several

	byLength [][]*ruleBody
	longest  []*ruleBody          // of the length being built
	index    map[string]*ruleBody // by canonical form; nil for a body that was dropped

	keptBodies   grow.Slab[ruleBody]
	keptTypings  grow.Slab[*typing]
	keptLiterals grow.Slab[*renderedLiteral]
}

func newRuleBodies(r *renderer, t *typings, opts Options, maxVariables int, conditions bool) *ruleBodies {
	b := &ruleBodies{renderer: r, typings: t}
	b.generator = generator{
		language: r.language, templates: r.templatesOf(syntax.BodyMode), strictTypes: opts.StrictTypes,
		maxLength: min(opts.maxBodyLength(), opts.maxRuleLength()), maxVariables: maxVariables, maxDrafts: MaxRules,
		maxAttempts: maxRuleAttempts, mayBeUnsafe: conditions, consistent: true, found: b.add,
	}
	b.mapper = selfMapper{sameTypes: opts.StrictTypes && !opts.AsILASP, firstOnly: opts.AsILASP}
	b.templateCounts = make([]int, len(r.shapes))
	for _, t := range b.templates {
		b.templateCounts[t.shape]++
	}
	b.byLength = [][]*ruleBody{{{typings: []*typing{t.of(nil)}}}}
	return b
}

// requireHeads leaves out the bodies that only a constraint could have.
func (b *ruleBodies) requireHeads(opts Options) {
	b.maxLength = min(b.maxLength, opts.maxRuleLength()-1)
	b.headsAddTypes = b.strictTypes || b.mayBeUnsafe
	for _, mode := range b.modes {
		if isHead(mode.kind) {
			b.headTypes = append(b.headTypes, mode.distinctTypes())
		}
	}
	slices.SortFunc(b.headTypes, slices.Compare)
	b.headTypes = slices.CompactFunc(b.headTypes, slices.Equal)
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

func (b *ruleBodies) add(d draft, form body, key []byte) (grows bool, err error) {
	if b.bias != nil {
		if ok, err := b.bias.admits(b.ctx, b.renderer, form.literals); !ok {
			return false, err
		}
	}
	if !d.isSafe() && !b.mayBeUnsafe {
		return true, nil
	}
	mayComeAgain := slices.ContainsFunc(form.literals, func(f filled) bool { return b.templateCounts[f.shape] > 1 })
	if mayComeAgain {
		if known, ok := b.index[string(key)]; ok {
			if known != nil {
				known.typings = append(known.typings, b.typings.of(form.types))
			}
			return true, nil
		}
	}
	maps, steps := b.mapper.search(b.ctx, form)
	var kept *ruleBody
	if !b.mapper.firstOnly || !maps.exist() {
		kept = b.newBody(form, maps)
		b.longest = append(b.longest, kept)
	}
	if mayComeAgain {
		b.index[string(key)] = kept
	}
	return true, b.attempt(steps)
}

func (b *ruleBodies) newBody(form body, maps selfMaps) *ruleBody {
	kept := &b.keptBodies.Make(1)[0]
	kept.maps = maps
	kept.typings = b.keptTypings.Copy(b.typings.of(form.types))
	kept.literals = b.keptLiterals.Make(len(form.literals))
	for i, f := range form.literals {
		literal := b.renderer.literal(f)
		kept.literals[i] = literal
		kept.variables |= literal.variables
		kept.bound |= literal.bound
	}
	slices.SortFunc(kept.literals, byText)
	return kept
}
