// Package safefile writes files whole or not at all, and keeps outputs off inputs.
package safefile

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loas/loas/internal/cancel"
)

// Write gives the file at path what fill writes. If anything fails, the old
// content stays as it was. Links, the owner and permissions are kept.
//
// A device, a pipe or an open descriptor such as /dev/stdout is written
// directly. The end of ctx matters only if that blocks: see [cancel.Output].
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	if err := write(ctx, path, fill); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path may be that of the temporary file
		}
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(ctx context.Context, path string, content []byte) error {
	return Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Stream returns a writer to an open file that does not stay blocked after ctx ends.
func Stream(ctx context.Context, file *os.File) io.Writer {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file
	}
	return cancel.NewOutput(ctx).Writer(file)
}

func write(ctx context.Context, path string, fill func(io.Writer) error) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	switch {
	case isDescriptor(path):
		return writeDirectly(ctx, func() (*os.File, error) { return openDescriptor(path) }, fill)
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, nil, fill)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return writeDirectly(ctx, func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY, 0) }, fill)
	}
	// Renaming needs no permission on the file itself, so ask for it here.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	err = replace(path, old, fill)
	if errors.Is(err, errIrreplaceable) {
		return overwrite(path, fill)
	}
	return err
}

func writeDirectly(ctx context.Context, open func() (*os.File, error), fill func(io.Writer) error) error {
	var file *os.File
	err := cancel.NewOutput(ctx).Do(func() (err error) {
		file, err = open() // a pipe opens only when it has a reader
		return err
	})
	if err != nil {
		return err
	}
	return cmp.Or(buffered(Stream(ctx, file), fill), file.Close())
}

// errIrreplaceable says that a new file cannot stand in for an old one: that has
// other names, or another owner, or lies in a folder that we may not change.
var errIrreplaceable = errors.New("the file cannot be replaced")

// replace fills a new file, and then renames it to path. The old file may be nil.
func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), ".loas-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if old != nil && errors.Is(err, fs.ErrPermission) {
		return errIrreplaceable
	}
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil && (!takeOwner(file, old) || file.Chmod(old.Mode()) != nil) {
		return errIrreplaceable
	}
	if err := cmp.Or(buffered(file, fill), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// overwrite changes a file in place, once all of its new content is at hand.
func overwrite(path string, fill func(io.Writer) error) error {
	staged, err := os.CreateTemp("", "loas-")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	if err := buffered(staged, fill); err != nil {
		return err
	}
	if _, err := staged.Seek(0, io.SeekStart); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, staged)
	return cmp.Or(err, file.Sync(), file.Close())
}

// BufferSize is the capacity of a pipe on Linux.
const BufferSize = 64 << 10

func buffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, BufferSize)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
