// The set for AVX-512 with VNNI: Intel since Cascade Lake, AMD since Zen 4.
#include <immintrin.h>

#define SET cortext_avx512
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,fma")))
#define LANES 16
#include "vector.h"

// The tiles keep 24 and 16 sums in the 32 registers.
enum { TILE_ROWS = 6, TILE_VECTORS = 4, FLOAT_TILE_ROWS = 8, LOWEST_ACTIVATION = 0 };

INLINE ints dot(ints sum, bytes activations, bytes weights) {
	// Given the intrinsic, GCC 12 copies the sum to another register and back around each use.
	__asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(activations), "v"(weights));
	return sum;
}

// Flipping the top bit adds 128, which makes the row unsigned.
INLINE ints dot_signed(ints sum, bytes row, bytes query) { return dot(sum, row ^ INT8_MIN, query); }

// Each 64 bits of the register get a copy of the row's eight bytes and keep one bit of each, where it lies. The query is
// transposed to match, once for all the rows that share it.
INLINE ints dot_bits(ints sum, const uint8_t *bits, bytes query) {
	typedef uint16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
	const shorts pairs = {0, 4, 8,  12, 16, 20, 24, 28, 1, 5, 9,  13, 17, 21, 25, 29,
			      2, 6, 10, 14, 18, 22, 26, 30, 3, 7, 11, 15, 19, 23, 27, 31};
	const __m512i unzip = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
	const __m512i transposed = _mm512_shuffle_epi8(_mm512_permutexvar_epi16((__m512i)pairs, (__m512i)query), unzip);
	const __m512i own_bit = _mm512_sllv_epi64(_mm512_set1_epi8(1), _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
	int64_t word;
	memcpy(&word, bits, sizeof word);
	return dot(sum, (bytes)_mm512_and_epi64(own_bit, _mm512_set1_epi64(word)), (bytes)transposed);
}

INLINE ints unscale(ints sum) { return sum >> (lane_numbers() >> 1); }

INLINE __m512i interleaved_sums(ints a, ints b) {
	return _mm512_add_epi32(_mm512_unpacklo_epi32((__m512i)a, (__m512i)b),
				_mm512_unpackhi_epi32((__m512i)a, (__m512i)b));
}

INLINE four_ints totals(const ints v[4]) {
	const __m512i a = interleaved_sums(v[0], v[1]), b = interleaved_sums(v[2], v[3]);
	const __m512i quarters = _mm512_add_epi32(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
	const __m256i halves = _mm256_add_epi32(_mm512_castsi512_si256(quarters), _mm512_extracti64x4_epi64(quarters, 1));
	return (four_ints)_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
}

INLINE bytes narrow(const ints v[4]) {
	// Packing works within each 128 bits; the permutation restores the order.
	const __m512i packed = _mm512_packus_epi16(_mm512_packs_epi32((__m512i)v[0], (__m512i)v[1]),
						   _mm512_packs_epi32((__m512i)v[2], (__m512i)v[3]));
	const ints order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
	return (bytes)_mm512_permutexvar_epi32((__m512i)order, packed);
}

INLINE floats lesser(floats a, floats b) { return _mm512_min_ps(a, b); }
INLINE floats greater(floats a, floats b) { return _mm512_max_ps(a, b); }

#include "set.h"
