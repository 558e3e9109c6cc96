// Package csrc holds the C kernels and their thin Go wrappers.
//
// [Dots] and [SignDots] serve vector search. [Scratch.Multiply], [Scratch.Attend] and [Norm.Apply] make up a
// transformer, and a [Bank] speeds up attention to a long sequence. A wrapper checks its sizes, which C then trusts,
// and panics on a mismatch as an index out of range would: sizes come from code, never from input.
//
// Each kernel is written once, in a header, over the vector types and primitives of vector.h. Each .c file defines
// those primitives for one instruction set. The fastest set that the CPU supports is chosen on first use, unless the
// environment variable CORTEXT_KERNELS names another of [Sets]. Integer results are the same in every set; float
// results differ by rounding.
package csrc

// #cgo CFLAGS: -O3 -Wall
// #include "kernels.h"
import "C"

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// A set is the kernels as compiled for one instruction set.
type set struct {
	name   string
	number C.int
}

// chosen is nil until the first use.
var chosen atomic.Pointer[set]

// supported returns the sets that this CPU can run, fastest first.
func supported() []set {
	var sets []set
	x86 := &cpu.X86
	if x86.HasAVX512VNNI && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL {
		sets = append(sets, set{"avx512", C.SET_AVX512})
	}
	if x86.HasAVX2 && x86.HasFMA {
		sets = append(sets, set{"avx2", C.SET_AVX2})
	}
	if cpu.ARM64.HasASIMDDP {
		sets = append(sets, set{"dotprod", C.SET_DOTPROD})
	}
	return append(sets, set{"portable", C.SET_PORTABLE})
}

func active() *set {
	if chosen.Load() == nil && Use(os.Getenv("CORTEXT_KERNELS")) != nil {
		chosen.CompareAndSwap(nil, &supported()[0])
	}
	return chosen.Load()
}

// Sets names the kernel sets that this CPU can run, fastest first.
func Sets() []string {
	var names []string
	for _, s := range supported() {
		names = append(names, s.name)
	}
	return names
}

// Active names the kernel set in use.
func Active() string { return active().name }

// Use switches the whole process to one of [Sets], for tests and benchmarks.
func Use(name string) error {
	i := slices.Index(Sets(), name)
	if i < 0 {
		return fmt.Errorf("no kernel set %q on this CPU, which runs %v", name, Sets())
	}
	chosen.Store(&supported()[i])
	return nil
}

// Scratch is the working memory of the transformer kernels, for one goroutine at a time. It grows to fit, and the zero
// value is ready to use.
type Scratch struct {
	// Only the capacities matter.
	levels    []int8
	summaries []C.row_summary
	floats    []float32
}

// mustEqual panics unless a size is as C will assume.
func mustEqual(what string, got, want int) {
	if got != want {
		panic(fmt.Sprintf("csrc: %s is %d, want %d", what, got, want))
	}
}

// mustDivide panics unless a size is a positive multiple of unit.
func mustDivide(what string, got, unit int) {
	if got <= 0 || got%unit != 0 {
		panic(fmt.Sprintf("csrc: %s is %d, want a positive multiple of %d", what, got, unit))
	}
}

// first returns a slice's address as a pointer to the matching C type.
func first[To, From any](s []From) *To { return (*To)(unsafe.Pointer(unsafe.SliceData(s))) }
