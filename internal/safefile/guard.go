package safefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an input or an output, known by its identity rather than by its path.
type File struct {
	label string
	info  fs.FileInfo // of the file or, if there is none yet, of its folder; nil for what holds no data
	name  string      // within that folder, of a file that is not there yet
	open  bool        // it is written through a descriptor, and so never replaced
}

// Named is the file at path, or the one that a write would make there. The label is for messages.
func Named(label, path string) File {
	target, _ := followLinks(path) // reading or writing it will report any error
	file := File{label: label, open: isDescriptor(target)}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		file.info = info
	case err != nil && target != "":
		file.info, _ = os.Stat(filepath.Dir(target))
		file.name = filepath.Base(target)
	}
	return file
}

// Opened is the file behind a stream, such as standard output.
func Opened(label string, stream *os.File) File {
	file := File{label: label, open: true}
	if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() {
		file.info = info
	}
	return file
}

func (f File) is(g File) bool {
	return f.info != nil && g.info != nil && f.name == g.name && os.SameFile(f.info, g.info)
}

// Check refuses an output that is also an input, and two outputs of which one
// would replace the other. Devices and pipes hold no data, so they may be shared.
func Check(outputs, inputs []File) error {
	for i, output := range outputs {
		for _, input := range inputs {
			if exists := input.name == ""; exists && output.is(input) {
				return fmt.Errorf("%s would overwrite the input %s", output.label, input.label)
			}
		}
		for _, earlier := range outputs[:i] {
			if output.is(earlier) && !(output.open && earlier.open) {
				return fmt.Errorf("%s and %s are the same file", earlier.label, output.label)
			}
		}
	}
	return nil
}
