// The set for AVX2 with FMA: Intel since Haswell, AMD since Zen.
#include <immintrin.h>

#define SET cortext_avx2
#define TARGET __attribute__((target("avx2,fma")))
#define LANES 8
#include "vector.h"

// The tiles keep 8 sums in the 16 registers.
enum { TILE_ROWS = 4, TILE_VECTORS = 2, FLOAT_TILE_ROWS = 4, LOWEST_ACTIVATION = 0 };

// maddubs saturates at 16 bits, which is the reason for the limit on each pair of products.
INLINE ints dot(ints sum, bytes activations, bytes weights) {
	const __m256i pairs = _mm256_maddubs_epi16((__m256i)activations, (__m256i)weights);
	return sum + (ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// Moving the query's signs to the row leaves one side unsigned and both within 127.
INLINE ints dot_signed(ints sum, bytes row, bytes query) {
	return dot(sum, (bytes)_mm256_abs_epi8((__m256i)query), (bytes)_mm256_sign_epi8((__m256i)row, (__m256i)query));
}

INLINE bytes spread_bits(const uint8_t *bits) {
	int32_t word;
	memcpy(&word, bits, sizeof word);
	const int64_t each = 0x0101010101010101;
	const __m256i copies = _mm256_shuffle_epi8(_mm256_set1_epi32(word), _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
	const __m256i own_bit = _mm256_and_si256(copies, _mm256_set1_epi64x((int64_t)0x8040201008040201));
	return (bytes)_mm256_min_epu8(own_bit, _mm256_set1_epi8(1));
}

INLINE four_ints totals(const ints v[4]) {
	const __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32((__m256i)v[0], (__m256i)v[1]),
						 _mm256_hadd_epi32((__m256i)v[2], (__m256i)v[3]));
	return (four_ints)_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
}

INLINE bytes narrow(const ints v[4]) {
	// Packing works within each 128 bits; the permutation restores the order.
	const __m256i packed = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)v[0], (__m256i)v[1]),
						   _mm256_packs_epi32((__m256i)v[2], (__m256i)v[3]));
	return (bytes)_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

INLINE floats lesser(floats a, floats b) { return _mm256_min_ps(a, b); }
INLINE floats greater(floats a, floats b) { return _mm256_max_ps(a, b); }

#include "set.h"
