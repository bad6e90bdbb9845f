package syntax

// The checks here name the cause of a common slip, where the grammar alone
// could only say which token it expected.

import (
	"strings"
)

// directives are offered in place of an unknown one.
var directives = []string{
	"#pos", "#neg", "#brave_ordering", "#cautious_ordering", "#modeo", "#constant", "#weight", "#bias",
	"#maxp", "#maxv", "#max_penalty", "#const", "#show", "#include", "#minimize", "#maximize", "#count", "#sum",
	"#modeh", "#modeha", "#modeb", "#modec", "#minhl", "#maxhl", "#disallow_multiple_head_variables",
}

// refuseNumericVariable fails if a mode holds FastLAS's num_var(...), which would pass for a plain term.
func (l *lexer) refuseNumericVariable(pos Pos, t Term) {
	if t.Kind == Function && t.Name == "num_var" && len(t.Args) > 0 {
		l.failAt(pos, "num_var is FastLAS's syntax, which is not supported: "+
			"write var(TYPE), and declare a comparison such as var(TYPE) >= const(TYPE)")
	}
	for _, arg := range t.Args {
		l.refuseNumericVariable(pos, arg)
	}
}

// refuseHyphen fails if the current name runs on through a hyphen.
func (l *lexer) refuseHyphen(what string) {
	end := l.start + len(l.text)
	for end < len(l.src) && l.src[end] == '-' {
		end = wordEnd(l.src, end+1)
	}
	if word := l.src[l.start:end]; word != l.text {
		l.fail("%s cannot hold a hyphen, as %.40q does: write %.40s", what, word, strings.ReplaceAll(word, "-", "_"))
	}
}

// refuseBadID fails unless the current token can start an id, and ends where its name does.
func (l *lexer) refuseBadID() {
	if l.kind == stringToken {
		l.fail("an id has no quotes: it starts with a small letter, and holds letters, digits and _")
	}
	if l.kind != nameToken {
		l.expected("an id, which starts with a small letter")
	}
	l.refuseHyphen("an id")
	rest := l.src[l.start+len(l.text):]
	if len(rest) > 1 && strings.IndexByte(" .:/+#", rest[0]) >= 0 && isWord(rest[1]) {
		l.fail("an id cannot hold %q: write _ in its place, or a comma between two ids", rest[0])
	}
}

// refuseCostList fails at the "[" of an ordering such as (o, e, [2@1], <).
func (l *lexer) refuseCostList() {
	if l.text == "[" {
		l.fail("an ordering against a list of costs is not supported: compare two examples")
	}
}

// refuseForeignRelation fails at a comparison that is written as in another language.
func (l *lexer) refuseForeignRelation() {
	switch rest := l.src[l.start:]; {
	case strings.HasPrefix(rest, "=<"):
		l.fail(`write "<=" in place of "=<"`)
	case strings.HasPrefix(rest, "=>"):
		l.fail(`write ">=" in place of "=>"`)
	}
}

// looksHyphenated reports whether t is a name with hyphens, read as subtraction.
func looksHyphenated(t Term) bool {
	if t.Kind != Binary || t.Op != Subtract {
		return false
	}
	left := t.Args[0]
	return left.IsAtom() && len(left.Args) == 0 || looksHyphenated(left)
}
