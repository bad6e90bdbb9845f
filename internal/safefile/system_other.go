//go:build !unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
)

func openDescriptor(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func takeOwner(*os.File, fs.FileInfo) bool { return true }
