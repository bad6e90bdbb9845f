// Package sharedtest finds the reference data that may not be redistributed.
package sharedtest

import (
	"os"
	"testing"
)

// Dir returns the folder that LOAS_SHARED names, and skips the test if it is not set.
func Dir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("LOAS_SHARED")
	if dir == "" {
		t.Skip("LOAS_SHARED does not name the folder of reference data")
	}
	return dir
}
