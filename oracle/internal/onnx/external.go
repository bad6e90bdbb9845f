package onnx

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// ExternalFiles lists the files that hold a model's weights, as far as the model can be read.
func ExternalFiles(ctx context.Context, path string) []string {
	// Reading a pipe would leave nothing for Load.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, err := readFile(ctx, path)
	if err != nil {
		return nil
	}
	d := &decoder{ctx: ctx}
	g := d.graph(content)
	tensors := slices.Collect(maps.Values(g.weights))
	for _, n := range g.nodes {
		for _, a := range n.attributes {
			tensors = append(tensors, a.tensor)
		}
	}
	files := map[string]bool{}
	for _, message := range tensors {
		if location, ok := d.externalData(message)["location"]; ok {
			files[filepath.Join(filepath.Dir(path), filepath.FromSlash(location))] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// externalData returns the entries that say where a TensorProto's values are, if in another file.
func (d *decoder) externalData(message []byte) map[string]string {
	const external = 1 // TensorProto.DataLocation
	if d.find(message, 14).value != external {
		return nil
	}
	entries := map[string]string{}
	for f := range d.fields(message) {
		if f.number == 13 {
			entries[string(d.find(f.bytes, 1).bytes)] = string(d.find(f.bytes, 2).bytes)
		}
	}
	return entries
}

// readExternal reads part of a file, which no path or link may place outside dir.
func readExternal(dir, location, offset string, size int) ([]byte, error) {
	start, err := strconv.ParseInt(offset, 10, 64)
	if err != nil {
		return nil, errDamaged
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	location = filepath.FromSlash(location)
	info, err := root.Stat(location)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || start < 0 || start > info.Size()-int64(size) {
		return nil, io.ErrUnexpectedEOF
	}
	file, err := root.Open(location)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw := make([]byte, size)
	_, err = file.ReadAt(raw, start)
	return raw, err
}
