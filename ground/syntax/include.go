package syntax

import (
	"os"
	"path/filepath"
	"slices"
)

// includes tracks files by their canonical paths.
type includes struct {
	chain  []string        // being read now
	listed map[string]bool // already in Task.Files
}

// include parses what follows #include, and then the file that it names.
func (p *parser) include(pos Pos) {
	if p.text == "<" {
		p.failAt(pos, "#include <...> is not supported")
	}
	if p.kind != stringToken {
		p.expected("a file name in double quotes")
	}
	p.file(pos, p.findIncluded(pos, p.unquote()))
	p.next()
}

// findIncluded looks where clingo does: in the working folder, beside the
// including file, and then in the folders of CLINGOPATH.
func (p *parser) findIncluded(pos Pos, name string) string {
	beside := name
	paths := []string{name}
	if !filepath.IsAbs(name) {
		beside = filepath.Join(filepath.Dir(pos.File), name)
		paths = append(paths, beside)
		for _, folder := range filepath.SplitList(os.Getenv("CLINGOPATH")) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if !info.Mode().IsRegular() {
			p.failAt(pos, "cannot include %s: it is not a plain file", path)
		}
		if hidden, err := os.Stat(beside); err == nil && !os.SameFile(info, hidden) {
			p.note(pos, "as in clingo, this includes %s from the working folder, and not %s", path, beside)
		}
		return path
	}
	return beside // reading it gives the error
}

// file parses a file unless, as in clingo, the program already has it.
func (p *parser) file(from Pos, path string) {
	p.checkContext()
	key := canonicalPath(path)
	in := &p.includes
	switch {
	case slices.Contains(in.chain, key):
		p.note(from, "skipped this #include, since %s is already being read", path)
		return
	case p.included[key]:
		return
	case len(in.chain) > MaxIncludeDepth:
		p.failAt(from, "#include is nested more than %d deep", MaxIncludeDepth)
	}
	text, err := readFile(path)
	if err != nil && from == (Pos{}) {
		panic(abort{err})
	}
	if err != nil {
		p.failAt(from, "#include: %v", err)
	}
	if p.included == nil {
		p.included = map[string]bool{}
	}
	p.included[key] = true
	if !in.listed[key] {
		in.listed[key] = true
		p.task.Files = append(p.task.Files, path)
	}
	in.chain = append(in.chain, key)
	p.source(Pos{path, 1, 1}, text)
	in.chain = in.chain[:len(in.chain)-1]
}

// canonicalPath gives all the spellings of a path, and all links to it, one name.
// What has no such name, such as a pipe, keeps its own.
func canonicalPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return absolute
	}
	return target
}
