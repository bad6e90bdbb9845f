//go:build !linux

package monitor

import "context"

// Run runs the job to its end or its limit, or until ctx ends. An error means that it could not be run.
func (j Job) Run(ctx context.Context) (Usage, error) { return j.runDirectly(ctx) }
