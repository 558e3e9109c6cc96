// The vector types that the kernels are written in, and the operations that need no particular instruction.
//
// A set defines TARGET (its function attribute) and LANES (32-bit lanes in a register), includes this file, defines
// the primitives declared at the end and its tile sizes, and then includes set.h.
#include <string.h>

#include "kernels.h"

// A KERNEL is compiled alone, so its loops have all the registers to themselves.
#define KERNEL static __attribute__((noinline)) TARGET
#define INLINE static inline __attribute__((always_inline)) TARGET

// UNROLL flattens a loop with a constant count, which lets the arrays that it indexes live in registers.
// ROLLED forbids that.
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

// GCC for Windows spills wide vectors with aligned moves to a stack that is aligned to only 16 bytes. These assembler
// macros replace such moves with their unaligned twins, which are as fast.
#if defined(_WIN64) && !defined(__clang__) && LANES > 4
#define UNALIGN(aligned, twin) __asm__(".macro " #aligned " operands:vararg\n" #twin " \\operands\n.endm");
UNALIGN(vmovaps, vmovups)
UNALIGN(vmovapd, vmovupd)
UNALIGN(vmovdqa, vmovdqu)
UNALIGN(vmovdqa32, vmovdqu32)
UNALIGN(vmovdqa64, vmovdqu64)
#endif

enum { VECTOR_BYTES = 4 * LANES };

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t unsigned_ints __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t four_ints __attribute__((vector_size(16)));

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

INLINE floats load(const float *p) {
	floats v;
	memcpy(&v, p, sizeof v);
	return v;
}

INLINE bytes load_bytes(const void *p) {
	bytes v;
	memcpy(&v, p, sizeof v);
	return v;
}

INLINE void store(float *p, floats v) { memcpy(p, &v, sizeof v); }

// splat puts x in every lane. Unlike adding zero, subtracting it changes no value and so costs no instruction.
INLINE floats splat(float x) { return x - (floats){0}; }

INLINE ints lane_numbers(void) {
	static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	return (ints)load_bytes(numbers);
}

// pick returns the lanes that a constant order names, those of b being numbered after those of a.
INLINE floats pick(floats a, floats b, ints order) {
#ifdef __clang__
	floats picked;
	UNROLL for (int i = 0; i < LANES; i++) picked[i] = order[i] < LANES ? a[order[i]] : b[order[i] - LANES];
	return picked;
#else
	return __builtin_shuffle(a, b, order);
#endif
}

// swap exchanges each lane i with lane i ^ distance.
INLINE floats swap(floats v, int distance) { return pick(v, v, lane_numbers() ^ distance); }

// dot adds to each lane of sum the four products of its activations and weights. Activations run from the set's
// LOWEST_ACTIVATION (0 or -128) to 255 above it. Each pair of products must sum to a value that fits 16 bits.
INLINE ints dot(ints sum, bytes activations, bytes weights);

// dot_signed is dot for any values in -127..127. It may add an excess that depends on the query alone.
INLINE ints dot_signed(ints sum, bytes row, bytes query);

// dot_bits adds to the lanes of sum, in any arrangement, the query's values that match set bits. Each lane may come out
// scaled by a power of two, which unscale removes.
INLINE ints dot_bits(ints sum, const uint8_t *bits, bytes query);
INLINE ints unscale(ints sum);

// totals returns the sum of the lanes of each of four vectors.
INLINE four_ints totals(const ints v[4]);

// narrow joins four vectors of activations into one, in order.
INLINE bytes narrow(const ints v[4]);

INLINE floats lesser(floats a, floats b);
INLINE floats greater(floats a, floats b);
