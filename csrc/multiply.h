// The int8 matrix product. It takes the matrix a strip of TILE_COLUMNS outputs at a time and runs every row past that
// strip while it is in cache, so the weights are read from memory once and in order.
#include "quantize.h"

enum { TILE_COLUMNS = TILE_VECTORS * LANES, CACHE_LINE = 64 };

// FETCHES is how many prefetches go with each four inputs of a tile: enough for two tiles to fetch a whole strip.
enum { FETCHES = (2 * TILE_COLUMNS + CACHE_LINE - 1) / CACHE_LINE };

// gelu is x times the normal distribution function, to within 0.0002. The polynomial is a minimax fit on -4..4 that
// reaches 0 and 1 at the ends.
INLINE floats gelu(floats x) {
	const floats t = lesser(greater(x, splat(-4)), splat(4)), u = t * t;
	floats p = u * 2.258848073e-08f - 1.588840966e-06f;
	p = p * u + 4.776415887e-05f;
	p = p * u - 8.121900788e-04f;
	p = p * u + 8.763703414e-03f;
	p = p * u - 6.455443888e-02f;
	p = p * u + 3.978702845e-01f;
	return x * (p * t + 0.5f);
}

// A strip is the part of a matrix that a column of tiles covers.
typedef struct {
	const int8_t *weights[TILE_VECTORS];
	size_t inputs;
	// Between them, a strip's tiles fetch the next strip into cache at an even pace. After a matrix's last strip
	// that is usually the start of the next matrix; fetching an address that is not mapped does no harm.
	uintptr_t ahead;
	size_t pace;
} strip;

// fixed_tile multiplies a constant number of rows by a strip.
INLINE void fixed_tile(int rows, const int8_t *levels, strip *s, ints out[TILE_ROWS][TILE_VECTORS]) {
	ints sum[TILE_ROWS][TILE_VECTORS];
	UNROLL for (int r = 0; r < rows; r++) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[r][v] = (ints){0};
	}
	uintptr_t ahead = s->ahead;
	for (size_t at = 0; at < s->inputs * PANEL_COLUMNS; levels += TILE_CHUNK) {
		ROLLED for (const int8_t *p = levels; p < levels + WIDTH_UNIT; p += 4, at += 4 * PANEL_COLUMNS) {
			bytes w[TILE_VECTORS];
			UNROLL for (int v = 0; v < TILE_VECTORS; v++) w[v] = load_bytes(s->weights[v] + at);
			UNROLL for (int i = 0; i < FETCHES; i++) __builtin_prefetch((const void *)(ahead += s->pace), 0, 2);
			UNROLL for (int r = 0; r < rows; r++) {
				int32_t four;
				memcpy(&four, p + r * WIDTH_UNIT, sizeof four);
				const bytes copies = (bytes)(four + (ints){0});
				UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[r][v] = dot(sum[r][v], copies, w[v]);
			}
		}
	}
	s->ahead = ahead;
	UNROLL for (int r = 0; r < rows; r++) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) out[r][v] = sum[r][v];
	}
}

KERNEL void tile(size_t rows, const int8_t *levels, strip *s, ints out[TILE_ROWS][TILE_VECTORS]) {
	UNROLL for (int r = 1; r <= TILE_ROWS; r++) {
		if (rows == (size_t)r) fixed_tile(r, levels, s, out);
	}
}

// END loads a vector's share of a field of the panel_end that follows its weights.
#define END(s, v, field) load((const float *)(s->weights[v] + s->inputs * PANEL_COLUMNS + offsetof(panel_end, field)))

// finish_tile turns integer sums into outputs. Every row takes the same steps, whatever its place in a tile, so its
// result cannot depend on the rest of the batch.
KERNEL void finish_tile(size_t rows, ints sums[TILE_ROWS][TILE_VECTORS], const row_summary *summaries,
			const strip *restrict s, int finish, float *restrict out, size_t outputs) {
	floats scale[TILE_VECTORS], sum[TILE_VECTORS], bias[TILE_VECTORS], exact[TILE_VECTORS][EXACT_INPUTS];
	UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
		scale[v] = END(s, v, scale), sum[v] = END(s, v, sum), bias[v] = END(s, v, bias);
		UNROLL for (int e = 0; e < EXACT_INPUTS; e++) exact[v][e] = END(s, v, exact[e]);
	}
	ROLLED for (size_t r = 0; r < rows; r++, out += outputs) {
		const row_summary row = summaries[r];
		floats y[TILE_VECTORS];
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
			y[v] = sum[v] * row.zero + bias[v];
			UNROLL for (int e = 0; e < EXACT_INPUTS; e++) y[v] += exact[v][e] * row.exact[e];
			y[v] += __builtin_convertvector(sums[r][v], floats) * (scale[v] * row.step);
		}
		if (finish == FINISH_GELU) {
			UNROLL for (int v = 0; v < TILE_VECTORS; v++) y[v] = gelu(y[v]);
		} else if (finish == FINISH_ADD) {
			UNROLL for (int v = 0; v < TILE_VECTORS; v++) y[v] += load(out + v * LANES);
		}
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) store(out + v * LANES, y[v]);
	}
}

// multiply needs room for rows summaries, and for the levels of rows + MOST_TILE_ROWS rows.
KERNEL void multiply(float *in, size_t rows, matrix_shape shape, const int8_t *panels, int finish, int8_t *levels,
		     row_summary *summaries, float *out) {
	const size_t inputs = shape.inputs, outputs = shape.outputs;
	const size_t panel_bytes = inputs * PANEL_COLUMNS + sizeof(panel_end);
	const size_t strip_bytes = panel_bytes * TILE_COLUMNS / PANEL_COLUMNS;
	const size_t fetches = (rows + TILE_ROWS - 1) / TILE_ROWS * (inputs / 4) * FETCHES;
	for (size_t row = 0; row < rows; row += TILE_ROWS) {
		quantize(in + row * inputs, smaller(TILE_ROWS, rows - row), &shape, levels + row * inputs, summaries + row);
	}
	strip s = {.inputs = inputs, .pace = smaller(CACHE_LINE, strip_bytes / fetches + 1)};
	for (size_t column = 0; column < outputs; column += TILE_COLUMNS) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
			const size_t c = column + v * LANES;
			s.weights[v] = panels + c / PANEL_COLUMNS * panel_bytes + c % PANEL_COLUMNS * 4;
		}
		s.ahead = (uintptr_t)panels + (column / TILE_COLUMNS + 1) * strip_bytes;
		for (size_t row = 0; row < rows; row += TILE_ROWS) {
			const size_t count = smaller(TILE_ROWS, rows - row);
			ints sums[TILE_ROWS][TILE_VECTORS];
			tile(count, levels + row * inputs, &s, sums);
			finish_tile(count, sums, summaries + row, &s, finish, out + row * outputs + column, outputs);
		}
	}
}
