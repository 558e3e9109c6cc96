// The set for any CPU. The compiler maps its 128-bit vectors to whatever the baseline architecture has.
#define SET cortext_portable
#define TARGET
#define LANES 4
#include "vector.h"

// The tiles keep 8 sums, which suits 16 registers.
enum { TILE_ROWS = 4, TILE_VECTORS = 2, FLOAT_TILE_ROWS = 4, LOWEST_ACTIVATION = INT8_MIN };

typedef int16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t unsigned_shorts __attribute__((vector_size(VECTOR_BYTES)));

INLINE shorts low_bytes(bytes v) { return (shorts)((unsigned_shorts)v << 8) >> 8; }
INLINE shorts high_bytes(bytes v) { return (shorts)v >> 8; }

INLINE ints dot(ints sum, bytes activations, bytes weights) {
	const shorts pairs = low_bytes(activations) * low_bytes(weights) + high_bytes(activations) * high_bytes(weights);
	return sum + ((ints)((unsigned_ints)pairs << 16) >> 16) + ((ints)pairs >> 16);
}

INLINE ints dot_signed(ints sum, bytes row, bytes query) { return dot(sum, row, query); }

INLINE ints dot_bits(ints sum, const uint8_t *bits, bytes query) {
	typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
	const uint64_t each = 0x0101010101010101;
	const bytes copies = (bytes)(words){bits[0] * each, bits[1] * each};
	const bytes own_bit = {1, 2, 4, 8, 16, 32, 64, INT8_MIN, 1, 2, 4, 8, 16, 32, 64, INT8_MIN};
	return dot(sum, (bytes)((copies & own_bit) == own_bit) & 1, query);
}

INLINE ints unscale(ints sum) { return sum; }

INLINE four_ints totals(const ints v[4]) {
	four_ints total = {0};
	UNROLL for (int i = 0; i < LANES; i++) total += (four_ints){v[0][i], v[1][i], v[2][i], v[3][i]};
	return total;
}

INLINE bytes narrow(const ints v[4]) {
	int8_t out[VECTOR_BYTES];
	for (int i = 0; i < VECTOR_BYTES; i++) out[i] = (int8_t)v[i / LANES][i % LANES];
	return load_bytes(out);
}

INLINE floats choose(ints mask, floats yes, floats no) { return (floats)((mask & (ints)yes) | (~mask & (ints)no)); }
INLINE floats lesser(floats a, floats b) { return choose(a < b, a, b); }
INLINE floats greater(floats a, floats b) { return choose(a > b, a, b); }

#include "set.h"
