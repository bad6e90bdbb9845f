package tasklist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const extension = ".las"

// Entry is a task file.
type Entry struct {
	Name string // the file's, less its extension; with its folder if that is needed to tell two apart
	Path string
	Known

	Indexed bool // an index has a row for it
}

// IndexPath is where an index of the task would be.
func (e Entry) IndexPath() string { return filepath.Join(filepath.Dir(e.Path), indexName) }

// Find lists the given files, and the .las files in the given folders, once each.
func Find(paths ...string) ([]Entry, error) {
	var entries []Entry
	indexes := map[string]map[string]Known{}
	listed := map[string]bool{}
	uses := map[string]int{}
	for _, path := range paths {
		files, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if listed[file] {
				continue
			}
			folder := filepath.Dir(file)
			name := stem(filepath.Base(file))
			if _, read := indexes[folder]; !read {
				indexes[folder], err = readIndex(filepath.Join(folder, indexName))
				if err != nil {
					return nil, err
				}
			}
			listed[file] = true
			uses[name]++
			known, inIndex := indexes[folder][name]
			entries = append(entries, Entry{Name: name, Path: file, Known: known, Indexed: inIndex})
		}
	}
	for i, entry := range entries {
		if uses[entry.Name] > 1 {
			entries[i].Name = filepath.ToSlash(entry.Path)
		}
	}
	return entries, nil
}

func expand(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []string{filepath.Clean(path)}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is not a file or a folder; a task is read more than once", path)
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, child := range children {
		if name := child.Name(); !child.IsDir() && stem(name) != name && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(path, name))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no %s file", path, extension)
	}
	return files, nil
}

func stem(name string) string {
	if ending := filepath.Ext(name); strings.EqualFold(ending, extension) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}
