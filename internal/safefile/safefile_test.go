package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "theory.lp")
	if err := WriteBytes(t.Context(), path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(t.Context(), path, func(w io.Writer) error {
		io.WriteString(w, strings.Repeat("new", 10_000))
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("error is %v", err)
	}
	if content, _ := os.ReadFile(path); string(content) != "old" {
		t.Errorf("the file holds %.20q", content)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestWritesThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	if err := WriteBytes(t.Context(), link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(target); string(content) != "new" {
		t.Errorf("the target holds %q", content)
	}
}

func TestFullDiskIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	err := WriteBytes(t.Context(), "/dev/full", []byte("x"))
	if err == nil || !strings.Contains(err.Error(), "no space") {
		t.Errorf("error is %v", err)
	}
}

func TestFailedWriteKeepsAFileWithTwoNames(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "one")
	other := filepath.Join(dir, "other")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Link(path, other)); err != nil {
		t.Skip(err)
	}
	err := Write(t.Context(), path, func(w io.Writer) error {
		io.WriteString(w, strings.Repeat("new", BufferSize))
		return errors.New("broken")
	})
	if content, _ := os.ReadFile(other); err == nil || string(content) != "old" {
		t.Errorf("the error is %v, and the file holds %.20q", err, content)
	}
}

func TestPermissionsOfTheFileDecide(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not bind root, and differ on Windows")
	}
	dir := t.TempDir()
	modes := map[string]os.FileMode{"protected": 0o400, "writable": 0o600}
	for name, mode := range modes {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("old"), mode); err != nil {
			t.Fatal(err)
		}
	}
	if err := WriteBytes(t.Context(), filepath.Join(dir, "protected"), nil); !errors.Is(err, os.ErrPermission) {
		t.Errorf("a protected file gave %v", err)
	}
	if err := os.Chmod(dir, 0o500); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(dir, 0o700)
	if err := WriteBytes(t.Context(), filepath.Join(dir, "writable"), nil); err != nil {
		t.Errorf("a writable file in a protected folder gave %v", err)
	}
}

func TestALoopOfLinksIsAnError(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("link", link); err != nil {
		t.Skip(err)
	}
	if err := WriteBytes(t.Context(), link, nil); err == nil || !strings.Contains(err.Error(), "symbolic links") {
		t.Errorf("error is %v", err)
	}
}
