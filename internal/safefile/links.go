package safefile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// maxLinks is the longest chain of links that Linux follows.
const maxLinks = 40

// followLinks returns the path that a write to path would reach, even
// if no file is there yet. It stops at an open descriptor, which only looks like a link.
func followLinks(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		target, notLink := os.Readlink(path)
		if notLink != nil || isDescriptor(path) {
			return path, nil
		}
		path = target
		if !filepath.IsAbs(target) {
			// Join would clean the path, and so misread ".." after a link.
			path = folder + string(filepath.Separator) + target
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// isDescriptor reports whether a path from followLinks names a file that some process has open.
func isDescriptor(path string) bool {
	for _, pattern := range []string{"/dev/fd/*", "/proc/*/fd/*", "/proc/*/task/*/fd/*"} {
		if match, _ := filepath.Match(pattern, path); match {
			return true
		}
	}
	return false
}
