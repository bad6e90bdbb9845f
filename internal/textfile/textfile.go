// Package textfile reads text as editors and spreadsheets save it.
package textfile

import (
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is for the caller to reword, since it knows what the limit is for.
var ErrTooLarge = errors.New("the text is too large")

// Read returns up to limit bytes of text, decoded as any byte-order mark says.
// The expected size, or 0 if that is unknown, saves copying a large file.
func Read(r io.Reader, expected, limit int64) (string, error) {
	if expected > limit {
		return "", ErrTooLarge
	}
	var text strings.Builder
	text.Grow(int(expected))
	n, err := io.Copy(&text, io.LimitReader(Decode(r), limit+1))
	if n > limit {
		return "", ErrTooLarge
	}
	return text.String(), err
}

// Decode applies and removes a byte-order mark, if there is one.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// UnixLines turns every kind of line end into a newline.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
