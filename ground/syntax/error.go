package syntax

import "fmt"

// Pos is a place in a file. Lines and columns count from 1, columns in
// characters. Values that were not parsed have the zero Pos.
type Pos struct {
	File         string
	Line, Column int32
}

// String returns "file:line:column", without the parts that are unknown.
func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return fmt.Sprintf("%d:%d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// At returns " at file:line:column" for use in a sentence, or "" for the zero Pos.
func (p Pos) At() string {
	if p == (Pos{}) {
		return ""
	}
	return " at " + p.String()
}

func (p Pos) prefix(message string) string {
	if p == (Pos{}) {
		return message
	}
	return p.String() + ": " + message
}

// Error is a fault in the input, with its place.
type Error struct {
	Pos     Pos
	Message string
}

// Errorf returns an *Error at pos.
func Errorf(pos Pos, format string, args ...any) error {
	return &Error{pos, fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Pos.prefix(e.Message) }

// Note is a remark on the input that does not stop it being used.
type Note struct {
	Pos     Pos
	Message string
}

func (n Note) String() string { return n.Pos.prefix(n.Message) }
