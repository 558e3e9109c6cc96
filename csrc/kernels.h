// The interface between Go and the kernel sets. Go validates every size; C trusts them, allocates nothing and keeps
// no pointer.
#ifndef CORTEXT_KERNELS_H
#define CORTEXT_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum { SET_PORTABLE, SET_AVX2, SET_AVX512, SET_DOTPROD };

// A kernel_set is every kernel, compiled for one instruction set.
typedef struct {
	void (*dots)(const int8_t *query, size_t dim, const int8_t *rows, size_t count, int32_t *out);
	void (*sign_dots)(const int8_t *query, size_t dim, const uint8_t *bits, size_t count, int32_t *out);
} kernel_set;

extern const kernel_set cortext_portable, cortext_avx2, cortext_avx512, cortext_dotprod;

// kernels returns the set with the given number, which the CPU must support.
static inline const kernel_set *kernels(int set) {
	switch (set) {
#if defined(__x86_64__)
	case SET_AVX2:
		return &cortext_avx2;
	case SET_AVX512:
		return &cortext_avx512;
#elif defined(__aarch64__)
	case SET_DOTPROD:
		return &cortext_dotprod;
#endif
	default:
		return &cortext_portable;
	}
}

#endif
