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

// Each lane gets a copy of the row's four bytes and keeps one bit of each, where it lies. The query is transposed to
// match, once for all the rows that share it.
INLINE ints dot_bits(ints sum, const uint8_t *bits, bytes query) {
	const __m256i fours = _mm256_permutevar8x32_epi32((__m256i)query, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
	const __m128i across = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
	const __m256i transposed = _mm256_shuffle_epi8(fours, _mm256_broadcastsi128_si256(across));
	uint32_t word;
	memcpy(&word, bits, sizeof word);
	return dot(sum, (bytes)(word & (0x01010101u << (unsigned_ints)lane_numbers())), (bytes)transposed);
}

INLINE ints unscale(ints sum) { return sum >> lane_numbers(); }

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
