//go:build unix

package safefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// openDescriptor writes on from where the descriptor stands. Opening its path
// anew would start at the beginning of a file that the shell appends to.
func openDescriptor(path string) (*os.File, error) {
	folder := filepath.Dir(path)
	ours := folder == "/dev/fd" || folder == fmt.Sprintf("/proc/%d/fd", os.Getpid())
	number, err := strconv.Atoi(filepath.Base(path))
	if !ours || err != nil {
		return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	}
	duplicate, err := unix.FcntlInt(uintptr(number), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(duplicate), path), nil
}

// takeOwner gives file the owner of old, and reports whether it can now stand in for that.
func takeOwner(file *os.File, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	return stat.Nlink <= 1 && file.Chown(int(stat.Uid), int(stat.Gid)) == nil
}
