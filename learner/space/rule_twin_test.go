package space_test

import (
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// plainElement is a literal with its conditions, all as text.
type plainElement struct {
	literal    string
	conditions []string
}

// plainRule has variables V1 to V9.
type plainRule struct {
	length     int
	bounds     string // of a choice
	head, body []plainElement
}

func toPlain(r space.Rule) plainRule {
	element := func(e syntax.Element) plainElement {
		plain := plainElement{literal: e.Literal.String()}
		for _, condition := range e.Condition {
			plain.conditions = append(plain.conditions, condition.String())
		}
		return plain
	}
	plain := plainRule{length: r.Length}
	if choice := r.Rule.Choice; choice != nil {
		plain.bounds = fmt.Sprint(choice.Guards[0].Term, "..", choice.Guards[1].Term)
	}
	for _, e := range r.Rule.HeadElements() {
		plain.head = append(plain.head, element(e))
	}
	for _, l := range r.Rule.Body {
		e := syntax.Element{Literal: &l}
		if l.Kind == syntax.ConditionalLiteral {
			e = *l.Conditional
		}
		plain.body = append(plain.body, element(e))
	}
	return plain
}

// substitute sends V1 to the variable with the first digit of to, and so on.
func substitute(text, to string) string {
	bytes := []byte(text)
	for i := 1; i < len(bytes); i++ {
		if v := int(bytes[i] - '1'); bytes[i-1] == 'V' && v < len(to) {
			bytes[i] = to[v]
		}
	}
	return string(bytes)
}

// canonical returns the least text of the rule over all renamings of three variables.
func (r plainRule) canonical() string {
	var forms []string
	for _, order := range []string{"123", "132", "213", "231", "312", "321"} {
		join := func(elements []plainElement) string {
			var texts []string
			for _, e := range elements {
				parts := []string{substitute(e.literal, order)}
				for _, condition := range e.conditions {
					parts = append(parts, substitute(condition, order))
				}
				slices.Sort(parts[1:])
				texts = append(texts, strings.Join(parts, " : "))
			}
			slices.Sort(texts)
			return strings.Join(texts, "; ")
		}
		forms = append(forms, r.bounds+" "+join(r.head)+" :- "+join(r.body))
	}
	return fmt.Sprint(r.length, " ~ ", slices.Min(forms))
}

func variablesOf(literals ...string) (set uint) {
	for _, text := range literals {
		for i := range len(text) - 1 {
			if text[i] == 'V' {
				set |= 1 << (text[i+1] - '1')
			}
		}
	}
	return set
}

func boundBy(literals ...string) (set uint) {
	for _, l := range literals {
		if !strings.HasPrefix(l, "not ") && !strings.Contains(l, "<") {
			set |= variablesOf(l)
		}
	}
	return set
}

// subsets returns those of at most size items.
func subsets[T string | placed](items []T, size int) [][]T {
	all := [][]T{nil}
	for _, item := range items {
		for _, subset := range all {
			if len(subset) < size {
				all = append(all, append(slices.Clip(subset), item))
			}
		}
	}
	return all
}

// placed is a condition on an element of a rule.
type placed struct {
	element int
	literal string
}

// plainBias is a bias for rules, and the slow twin of its generator.
type plainBias struct {
	heads, choices, bodies, conditions []plainMode

	maxV, minHL, maxHL int
	oneHeadVariable    bool
	disjunction        bool
	needsTwo           bool // a #bias refuses bodies of one literal
	oneNegation        bool // a #bias refuses two negated literals, which no longer body can mend
	opts               space.Options
}

func (b plainBias) String() string {
	text := fmt.Sprintf("#constant(c,a). #constant(c,b). #maxv(%d). #minhl(%d). #maxhl(%d).", b.maxV, b.minHL, b.maxHL)
	for i, modes := range [][]plainMode{b.heads, b.choices, b.bodies, b.conditions} {
		for _, m := range modes {
			text += "\n" + strings.Replace(m.String(), "#modeo", (syntax.HeadMode+syntax.ModeKind(i)).String(), 1)
		}
	}
	if b.oneHeadVariable {
		text += " #disallow_multiple_head_variables."
	}
	if b.disjunction {
		text += ` #bias("allow_disjunction.").`
	}
	if b.needsTwo {
		text += ` #bias(":- #count { L : body(L) } = 1.").`
	}
	if b.oneNegation {
		text += ` #bias(":- 2 { body(naf(A)) }. :- body(q(X)), body(s(X)).").`
	}
	return text
}

func (b plainBias) refuses(body []string) bool {
	hasBoth := func(l string) bool { return l[0] == 'q' && slices.Contains(body, "s"+l[1:]) }
	negated := strings.Count(strings.Join(body, ""), "not ")
	return b.needsTwo && len(body) == 1 || b.oneNegation && (negated > 1 || slices.ContainsFunc(body, hasBoth))
}

func allInstances(modes []plainMode, types string) (all []string, byMode [][]string) {
	for _, m := range modes {
		byMode = append(byMode, m.instances(types))
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(byMode...)))), byMode
}

// rules tries every head, body and set of conditions under every typing.
func (b plainBias) rules() map[string]bool {
	rules := map[string]bool{}
	for ts := range b.maxV + 1 {
		types := strings.Repeat("T", ts) + strings.Repeat("U", b.maxV-ts)
		literals, byMode := allInstances(b.bodies, types)
		conditions, _ := allInstances(b.conditions, types)
		heads := b.headsOf(types)
		for _, body := range subsets(literals, *b.opts.MaxBodyLength) {
			if !withinRecalls(body, b.bodies, byMode) || b.refuses(body) {
				continue
			}
			for _, head := range heads {
				room := b.opts.MaxRuleLength - len(head.head) - len(body)
				var places []placed
				for element := range len(head.head) + len(body) {
					for _, condition := range conditions {
						places = append(places, placed{element, condition})
					}
				}
				for _, chosen := range subsets(places, room) {
					if rule, ok := b.assemble(head, body, chosen, types); ok && room >= 0 {
						rules[rule.canonical()] = true
					}
				}
			}
		}
	}
	return rules
}

// headsOf returns rules with no body.
func (b plainBias) headsOf(types string) (heads []plainRule) {
	add := func(atoms []string, cost int, bounds string) {
		if b.oneHeadVariable && (bounds != "" || len(atoms) > 1) && bits.OnesCount(variablesOf(atoms...)) > 1 {
			return
		}
		head := plainRule{length: cost, bounds: bounds}
		for _, atom := range atoms {
			head.head = append(head.head, plainElement{literal: atom})
		}
		heads = append(heads, head)
	}
	atoms, _ := allInstances(b.heads, types)
	for _, set := range subsets(atoms, b.opts.MaxRuleLength) {
		if len(set) == 0 && !b.opts.NoConstraints || len(set) == 1 || len(set) > 1 && b.disjunction {
			add(set, len(set), "")
		}
	}
	atoms, _ = allInstances(b.choices, types)
	for _, set := range subsets(atoms, b.maxHL) {
		for upper := 1; upper <= b.maxHL && len(set) >= b.minHL && !b.opts.NoAggregates; upper++ {
			cost := 0
			for lower := upper; lower >= 0; lower-- {
				for _, subset := range subsets(set, len(set)) {
					if len(subset) == lower || lower > len(set) {
						cost += len(set)
					}
				}
				add(set, cost, fmt.Sprint(lower, "..", upper))
			}
		}
	}
	return heads
}

func (b plainBias) assemble(rule plainRule, body []string, conditions []placed, types string) (plainRule, bool) {
	elements := slices.Clone(rule.head)
	for _, literal := range body {
		elements = append(elements, plainElement{literal: literal})
	}
	inHead := len(rule.head)
	var atoms []string
	for _, e := range elements {
		atoms = append(atoms, strings.TrimPrefix(e.literal, "not "))
	}
	if len(elements) == 0 || len(slices.Compact(slices.Sorted(slices.Values(atoms)))) < len(atoms) {
		return rule, false
	}
	inBody := len(body)
	for _, c := range conditions {
		e := &elements[c.element]
		isPlainHead := c.element < inHead && rule.bounds == "" && !b.disjunction
		if isPlainHead || c.literal == e.literal || strings.Contains(e.literal, "<") {
			return rule, false
		}
		e.conditions = append(e.conditions, c.literal)
		if c.element >= inHead {
			inBody++
		}
	}
	global, ok := b.globals(elements, inHead)
	if !ok || inBody > *b.opts.MaxBodyLength || b.isDropped(atoms[:inHead], body, len(conditions) > 0, types) {
		return rule, false
	}
	rule.length += len(body) + len(conditions)
	rule.head, rule.body = elements[:inHead], elements[inHead:]
	for v := range types {
		if b.opts.StrictTypes && global&(1<<v) != 0 {
			rule.body = append(rule.body, plainElement{literal: fmt.Sprintf("%c(V%d)", types[v]-'A'+'a', v+1)})
		}
	}
	return rule, true
}

// globals returns the global variables, and whether all variables and conditions are in order.
func (b plainBias) globals(elements []plainElement, inHead int) (global uint, ok bool) {
	var plainBody, conditions []string
	for i, e := range elements {
		conditions = append(conditions, e.conditions...)
		if e.conditions == nil || b.opts.StrictTypes {
			global |= variablesOf(e.literal) &^ boundBy(e.conditions...)
		}
		if e.conditions == nil && i >= inHead {
			plainBody = append(plainBody, e.literal)
		}
	}
	var locals uint
	for _, e := range elements {
		local := (variablesOf(e.literal) | variablesOf(e.conditions...)) &^ global
		if local&^boundBy(e.conditions...) != 0 || local&locals != 0 {
			return 0, false
		}
		locals |= local
	}
	lostByILASP := b.opts.AsILASP && locals != 0 && global&^variablesOf(conditions...) != 0
	repeats := slices.ContainsFunc(conditions, func(c string) bool { return slices.Contains(plainBody, c) })
	return global, !lostByILASP && !repeats && (b.opts.StrictTypes || global == boundBy(plainBody...))
}

// isDropped tries every substitution of three variables.
func (b plainBias) isDropped(head, body []string, hasConditions bool, types string) bool {
	for n := range 27 {
		to := string([]byte{'1' + byte(n%3), '1' + byte(n/3%3), '1' + byte(n/9)})
		var moved, reached uint
		keepsTypes := true
		for v := range types {
			if image := int(to[v] - '1'); variablesOf(body...)&(1<<v) != 0 {
				reached |= 1 << image
				if image != v {
					moved |= 1 << v
					keepsTypes = keepsTypes && image < len(types) && types[v] == types[image]
				}
			}
		}
		leavesBody := func(l string) bool { return !slices.Contains(body, substitute(l, to)) }
		if moved == 0 || slices.ContainsFunc(body, leavesBody) {
			continue
		}
		shorter := slices.DeleteFunc(slices.Clone(body), func(l string) bool { return variablesOf(l)&^reached != 0 })
		isInSpace := len(shorter) < len(body) && !b.refuses(shorter)
		meansTheSame := moved&variablesOf(head...) == 0 && !hasConditions && (keepsTypes || !b.opts.StrictTypes)
		if b.opts.AsILASP || isInSpace && meansTheSame {
			return true
		}
	}
	return false
}

func randomBias(random *rand.Rand) plainBias {
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	modes := func(count int, inHead bool) (modes []plainMode) {
		patterns := []string{"p", "q(T)", "q(T)", "q(U)", "s(T)", "q(C)", "r(T,T)", "r(T,T)", "r(T,U)", "T < T"}
		if inHead {
			patterns = patterns[:len(patterns)-1]
		}
		for range count {
			modes = append(modes, plainMode{
				pattern: patterns[random.IntN(len(patterns))], recall: random.IntN(3), distinct: oneIn(3),
				positive: inHead || oneIn(2), negative: !inHead && oneIn(8),
			})
		}
		return modes
	}
	b := plainBias{
		heads: modes(random.IntN(3), true), bodies: modes(1+random.IntN(3), false),
		maxV: 2, minHL: 1 + random.IntN(4)/3, maxHL: 1 + random.IntN(2),
		oneHeadVariable: oneIn(4), needsTwo: oneIn(5), oneNegation: oneIn(4),
		opts: space.Options{
			MaxBodyLength: new(2 + random.IntN(2)), MaxRuleLength: 3 + random.IntN(2),
			NoConstraints: oneIn(3), NoAggregates: oneIn(10), StrictTypes: oneIn(4), AsILASP: oneIn(2),
		},
	}
	if oneIn(2) {
		b.maxV = 3
		b.bodies = b.bodies[:min(2, len(b.bodies))]
		b.opts.MaxRuleLength = 3
		return b
	}
	b.choices = modes(random.IntN(3), true)
	b.disjunction = oneIn(4)
	if oneIn(2) {
		b.conditions = modes(1, false)
		b.opts.MaxRuleLength = 3
	}
	return b
}

func TestRulesMatchPlainEnumeration(t *testing.T) {
	for seed := range uint64(300) {
		b := randomBias(rand.New(rand.NewPCG(seed, 1)))
		want := b.rules()
		got := map[string]bool{}
		for _, r := range allRules(t, b.String(), b.opts) {
			text := toPlain(reparsed(t, r)).canonical()
			if got[text] || !want[text] {
				t.Fatalf("seed %d, %+v\n%v\n%v is a copy, or not wanted", seed, b.opts, b, r)
			}
			got[text] = true
		}
		if maps.DeleteFunc(want, func(text string, _ bool) bool { return got[text] }); len(want) > 0 {
			t.Fatalf("seed %d, %+v\n%v\nlacks %q", seed, b.opts, b, slices.Sorted(maps.Keys(want)))
		}
	}
}
