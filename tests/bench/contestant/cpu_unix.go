//go:build unix

package contestant

import (
	"syscall"
	"time"
)

// CPUTime returns what the process has used, on all threads.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
