package child

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /S /C "` + line + `"` // cmd.exe has its own rules for quotes
	return cmd
}

func kill(pid int) error {
	if exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(pid)).Run() != nil {
		return os.ErrProcessDone
	}
	return nil
}
