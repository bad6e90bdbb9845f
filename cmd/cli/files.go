package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/safefile"
)

// inputFlag names a file that a command reads.
func inputFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, TakesFile: true, Usage: usage}
}

// outputFileFlag tells the guard that its file is written, not read.
type outputFileFlag struct{ *cli.StringFlag }

// outputFlag names a file that a command writes.
func outputFlag(name, usage string, aliases ...string) cli.Flag {
	return outputFileFlag{&cli.StringFlag{Name: name, Aliases: aliases, TakesFile: true, Usage: usage}}
}

// errStderrIsInput is not printed, since that would do the harm.
var errStderrIsInput = errors.New("standard error is redirected onto an input")

// guardNamedFiles runs before every command, for the inputs that its command line names.
func guardNamedFiles(c *cli.Context) error {
	inputs := c.Args().Slice()
	for _, flag := range c.Command.Flags {
		if f, ok := flag.(*cli.StringFlag); ok && f.TakesFile && c.IsSet(f.Name) {
			inputs = append(inputs, c.String(f.Name))
		}
	}
	return guard(c, inputs)
}

// guard refuses to go on if an output would land on an input or on another
// output. A command calls it for inputs that it finds, such as included files,
// and for the files that it will write into a folder.
func guard(c *cli.Context, inputPaths []string, inFolder ...string) error {
	var inputs []safefile.File
	for _, path := range inputPaths {
		if path == syntax.Stdin {
			inputs = append(inputs, safefile.Opened(stdinName, os.Stdin))
		} else {
			inputs = append(inputs, safefile.Named(path, path))
		}
	}
	outputs := []safefile.File{safefile.Opened("standard error", os.Stderr)}
	if safefile.Check(outputs, inputs) != nil {
		return errStderrIsInput
	}
	outputs = append(outputs, safefile.Opened("standard output", os.Stdout))
	for _, flag := range c.Command.Flags {
		if f, ok := flag.(outputFileFlag); ok && c.String(f.Name) != "" {
			path := c.String(f.Name)
			outputs = append(outputs, safefile.Named(fmt.Sprintf("--%s %s", f.Name, path), path))
		}
	}
	for _, path := range inFolder {
		outputs = append(outputs, safefile.Named(path, path))
	}
	return safefile.Check(outputs, inputs)
}

// readProgram reads the files as one ASP program.
func readProgram(c *cli.Context, paths ...string) (syntax.Program, error) {
	program, err := cancel.Await(c.Context, func() (syntax.Program, error) {
		return syntax.ReadProgram(c.Context, c.App.Reader, paths...)
	})
	if err != nil {
		return program, err
	}
	return program, guard(c, program.Files)
}

const stdinName = "<stdin>"

// inputReader parses an input, and also returns notes for the user.
type inputReader[T any] func(name string, r io.Reader) (value T, notes []string, err error)

// readInput gives read the named file, or standard input for "-". It returns as
// soon as the command is stopped, even from a pipe that nothing writes to.
func readInput[T any](c *cli.Context, path string, read inputReader[T]) (T, error) {
	type reading struct {
		value T
		notes []string
	}
	result, err := cancel.Await(c.Context, func() (reading, error) {
		name := stdinName
		source := c.App.Reader
		if path != syntax.Stdin {
			file, err := os.Open(path)
			if err != nil {
				return reading{}, err
			}
			defer file.Close()
			name = path
			source = file
		}
		value, notes, err := read(name, source)
		return reading{value, notes}, err
	})
	noteAll(c, result.notes)
	return result.value, err
}

// save writes the file of an outputFlag, if that was given.
func save(c *cli.Context, flag string, fill func(io.Writer) error) error {
	path := c.String(flag)
	if path == "" {
		return nil
	}
	// What was printed comes first, as the file may be /dev/stdout or may block.
	// The buffer keeps any error for the end of the run.
	_ = c.App.Writer.(*bufio.Writer).Flush()
	return safefile.Write(c.Context, path, fill)
}

// makeFolder makes the folder of --out, if one was given, and guards the files that will be written into it.
func makeFolder(c *cli.Context, inputs, inFolder []string) error {
	if folder := c.String("out"); folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
	}
	return guard(c, inputs, inFolder...)
}
