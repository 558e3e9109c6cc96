// The set for Arm with the dot product extension: Apple silicon, Graviton 2, Raspberry Pi 5 and later.
#include <arm_neon.h>

#define SET cortext_dotprod
#if defined(__ARM_FEATURE_DOTPROD)
#define TARGET
#elif defined(__clang__)
#define TARGET __attribute__((target("dotprod")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#endif
#define LANES 4
#include "vector.h"

// The tiles keep 20 and 16 sums in the 32 registers. sdot takes signed bytes on both sides.
enum { TILE_ROWS = 5, TILE_VECTORS = 4, FLOAT_TILE_ROWS = 8, LOWEST_ACTIVATION = INT8_MIN };

INLINE ints dot(ints sum, bytes activations, bytes weights) {
	// Before version 16, Clang declares the intrinsic only when the whole program targets the extension.
	__asm__("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(activations), "w"(weights));
	return sum;
}

INLINE ints dot_signed(ints sum, bytes row, bytes query) { return dot(sum, row, query); }

INLINE ints dot_bits(ints sum, const uint8_t *bits, bytes query) {
	const uint8x16_t copies = vcombine_u8(vld1_dup_u8(bits), vld1_dup_u8(bits + 1));
	const uint8x16_t own_bit = vandq_u8(copies, (uint8x16_t)vdupq_n_u64(0x8040201008040201));
	return dot(sum, (bytes)vminq_u8(own_bit, vdupq_n_u8(1)), query);
}

INLINE ints unscale(ints sum) { return sum; }

INLINE four_ints totals(const ints v[4]) {
	return (four_ints)vpaddq_s32(vpaddq_s32((int32x4_t)v[0], (int32x4_t)v[1]),
				     vpaddq_s32((int32x4_t)v[2], (int32x4_t)v[3]));
}

INLINE bytes narrow(const ints v[4]) {
	return (bytes)vuzp1q_s8((int8x16_t)vuzp1q_s16((int16x8_t)v[0], (int16x8_t)v[1]),
				(int8x16_t)vuzp1q_s16((int16x8_t)v[2], (int16x8_t)v[3]));
}

INLINE floats lesser(floats a, floats b) { return (floats)vminq_f32((float32x4_t)a, (float32x4_t)b); }
INLINE floats greater(floats a, floats b) { return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b); }

#include "set.h"
