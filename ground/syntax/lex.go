package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	variableToken
	numberToken
	stringToken
	directiveToken
	signToken // punctuation, an operator or "not"
)

// lexer splits one file into tokens, holding one at a time.
type lexer struct {
	src   string
	kind  tokenKind
	text  string // the current token, which no token of another kind can equal
	start int    // its offset in src
	notes *[]Note

	// Positions are worked out on demand, by moving this mark forward.
	mark   Pos
	marked int

	noBlocks bool // a "%*" was never closed, so the file uses it for line comments
}

// abort carries an error out of the descent; the entry points recover it.
type abort struct{ err error }

func (l *lexer) failAt(pos Pos, format string, args ...any) {
	panic(abort{Errorf(pos, format, args...)})
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.pos(), format, args...) }

func (l *lexer) note(pos Pos, format string, args ...any) {
	note := Note{pos, fmt.Sprintf(format, args...)}
	if n := len(*l.notes); n == 0 || (*l.notes)[n-1] != note { // follows may have met it already
		*l.notes = append(*l.notes, note)
	}
}

// pos returns the position of the current token.
func (l *lexer) pos() Pos {
	passed := l.src[l.marked:l.start]
	breaks := strings.Count(passed, "\n") + strings.Count(passed, "\r") - strings.Count(passed, "\r\n")
	if breaks > 0 {
		l.mark.Line += int32(breaks)
		l.mark.Column = 1
		passed = passed[strings.LastIndexAny(passed, "\r\n")+1:]
	}
	l.mark.Column += int32(utf8.RuneCountInString(passed))
	l.marked = l.start
	return l.mark
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool  { return classes[c] == 'w' }

// classes has, for each byte, 'w' if it can be part of a word, and 'p' for what
// else a plain fact may hold.
const classes = "" +
	"................................" +
	"p......wpp..pp..wwwwwwwwww......" +
	".wwwwwwwwwwwwwwwwwwwwwwwwww....w" +
	".wwwwwwwwwwwwwwwwwwwwwwwwww....." +
	"................................................................" +
	"................................................................"

func wordEnd(src string, i int) int {
	for i < len(src) && isWord(src[i]) {
		i++
	}
	return i
}

func (l *lexer) next() { l.scan(l.start + len(l.text)) }

// scan makes the first token at or after offset i the current one.
func (l *lexer) scan(i int) {
	i = l.skipBlanks(i)
	l.start = i
	if i == len(l.src) {
		l.kind = endToken
		l.text = ""
		return
	}
	end := i + 1
	switch c := l.src[i]; {
	case isDigit(c):
		l.kind = numberToken
		end = wordEnd(l.src, i)
	case isWord(c) && c != '\'':
		end = wordEnd(l.src, i)
		l.kind = wordKind(l.src[i:end])
	case c == '#':
		l.kind = directiveToken
		end = wordEnd(l.src, end)
		if l.src[i:end] == "#sum" && strings.HasPrefix(l.src[end:], "+") {
			end++
		}
	case c == '"':
		l.kind = stringToken
		end = l.stringEnd(i)
	default:
		l.kind = signToken
		end = l.signEnd(i)
	}
	l.text = l.src[i:end]
}

func wordKind(word string) tokenKind {
	if word == "not" {
		return signToken
	}
	for i := range len(word) {
		if isLower(word[i]) {
			return nameToken
		}
		if word[i] != '_' {
			break
		}
	}
	return variableToken
}

func (l *lexer) signEnd(i int) int {
	switch l.src[i] {
	case '(', ')', ',', '{', '}', '[', ']', ';', '@', '+', '-', '/', '\\', '|', '&', '?', '^', '~':
		return i + 1
	case ':', '.', '*', '<', '>', '=', '!':
		switch l.src[i:min(i+2, len(l.src))] {
		case ":-", ":~", "..", "**", "<=", ">=", "==", "!=", "<>":
			return i + 2
		}
		return i + 1
	case '$':
		l.fail("constraint variables ($) are not supported")
	}
	r, _ := utf8.DecodeRuneInString(l.src[i:])
	switch {
	case r == utf8.RuneError || r == 0:
		l.fail("unexpected byte 0x%02x: the file must be text in UTF-8", l.src[i])
	case unicode.IsLetter(r):
		l.fail("unexpected character %q: names are ASCII, so put other text in double quotes", r)
	case r == '\'' || unicode.In(r, unicode.Pi, unicode.Pf):
		l.fail("unexpected character %q: strings take straight double quotes", r)
	}
	l.fail("unexpected character %q", r)
	return 0
}

// stringEnd lets a string span lines, as the text of a #bias may.
func (l *lexer) stringEnd(i int) int {
	for i++; i < len(l.src); i++ {
		switch l.src[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	l.fail("this string is never closed")
	return 0
}

// unquote returns the text of the current string. A backslash that starts no
// escape is kept, since in a #bias it is the modulo operator.
func (l *lexer) unquote() string {
	text := l.text[1 : len(l.text)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' {
			switch text[i+1] {
			case 'n':
				c = '\n'
				i++
			case '"', '\\':
				c = text[i+1]
				i++
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

func (l *lexer) skipBlanks(i int) int {
	for i < len(l.src) {
		switch c := l.src[i]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			i++
		case c == '%':
			i = l.commentEnd(i)
		case c < utf8.RuneSelf:
			return i
		default:
			// Pasted text brings no-break spaces, and joined files byte-order marks.
			r, size := utf8.DecodeRuneInString(l.src[i:])
			if !unicode.IsSpace(r) && r != '\uFEFF' {
				return i
			}
			i += size
		}
	}
	return i
}

func (l *lexer) commentEnd(i int) int {
	if !l.noBlocks && strings.HasPrefix(l.src[i:], "%*") {
		if end, ok := blockEnd(l.src, i); ok {
			return end
		}
		l.noBlocks = true
		l.start = i
		l.note(l.pos(), `this "%%*" is never closed, so from here on "%%*" starts a comment of one line, as in ILASP`)
	}
	if n := strings.IndexAny(l.src[i:], "\r\n"); n >= 0 {
		return i + n
	}
	return len(l.src)
}

// blockEnd finds the end of the block comment at i. Block comments nest.
func blockEnd(src string, i int) (int, bool) {
	for depth := 0; i+1 < len(src); i++ {
		switch src[i : i+2] {
		case "%*":
			depth++
			i++
		case "*%":
			i++
			depth--
			if depth == 0 {
				return i + 1, true
			}
		}
	}
	return 0, false
}

func (l *lexer) accept(text string) bool {
	if l.text != text {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.expected(`"` + text + `"`)
	}
}

func (l *lexer) expected(what string) {
	if l.kind == endToken {
		l.fail("expected %s, but the text ends here", what)
	}
	l.fail("expected %s, found %.40q", what, l.text)
}

// follows reports whether the token after the current one starts with prefix.
func (l *lexer) follows(prefix string) bool {
	ahead := *l
	return strings.HasPrefix(l.src[ahead.skipBlanks(l.start+len(l.text)):], prefix)
}
