//go:build !darwin

package monitor

import "os"

// peakBytes is 0 where the state does not tell. On Linux the supervisor fills it in.
func peakBytes(*os.ProcessState) int64 { return 0 }
