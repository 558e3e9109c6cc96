// Package fault limits how far a failure reaches: [Catch] keeps a panic from ending
// the process, and [Withhold] keeps a cause from a caller who may not know it.
package fault

import "fmt"

// Catch turns a panic into an error. Every goroutine that the engine starts
// defers it, since no caller can recover there, and the process may be a host's.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a fault in Cortext: %v", cause)
	}
}
