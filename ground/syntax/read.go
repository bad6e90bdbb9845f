package syntax

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/loas/loas/internal/textfile"
)

const (
	// MaxIncludeDepth is the longest chain of #include. Real ones have two or three files.
	MaxIncludeDepth = 64
	// MaxFileSize is the most bytes in a file: over ten times a task with 10,000
	// examples of 200 facts.
	MaxFileSize = 512 << 20
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ParseTask parses the text of a task. The name appears in positions, and its
// directory is one of those where an #include looks.
func ParseTask(ctx context.Context, name, text string) (*Task, error) {
	return run(ctx, taskScope, func(p *parser) { p.source(Pos{name, 1, 1}, text) })
}

// ParseProgram is ParseTask for plain ASP, such as a theory.
func ParseProgram(ctx context.Context, name, text string) (Program, error) {
	return background(run(ctx, programScope, func(p *parser) { p.source(Pos{name, 1, 1}, text) }))
}

// ReadTask reads several files as one task. The path Stdin reads stdin, which
// may otherwise be nil.
func ReadTask(ctx context.Context, stdin io.Reader, paths ...string) (*Task, error) {
	return run(ctx, taskScope, func(p *parser) { p.files(stdin, paths) })
}

// ReadProgram is ReadTask for plain ASP, such as a theory.
func ReadProgram(ctx context.Context, stdin io.Reader, paths ...string) (Program, error) {
	return background(run(ctx, programScope, func(p *parser) { p.files(stdin, paths) }))
}

func background(t *Task, err error) (Program, error) {
	if err != nil {
		return Program{}, err
	}
	t.Background.Files = t.Files
	return t.Background, nil
}

func (p *parser) files(stdin io.Reader, paths []string) {
	for _, path := range paths {
		if path != Stdin || stdin == nil {
			p.file(Pos{}, path)
			continue
		}
		text, err := readText(stdin, 0)
		if err != nil {
			p.failAt(Pos{File: "<stdin>"}, "%v", err)
		}
		p.source(Pos{"<stdin>", 1, 1}, text)
	}
}

func readFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	text, err := readText(f, info.Size())
	if err == errTooLarge {
		err = Errorf(Pos{File: path}, "%v", err)
	}
	return text, err
}

var errTooLarge = fmt.Errorf("the text is larger than %d MB", MaxFileSize>>20)

// readText reads r, which is expected to hold size bytes.
func readText(r io.Reader, size int64) (string, error) {
	text, err := textfile.Read(r, size, MaxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		err = errTooLarge
	}
	return text, err
}
