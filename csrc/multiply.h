// The int8 matrix product. It takes the matrix a strip of TILE_COLUMNS outputs at a time and runs every row past that
// strip while it is in cache, so the weights are read from memory once and in order.

enum { TILE_COLUMNS = TILE_VECTORS * LANES, PANEL_STEP = 4 * PANEL_COLUMNS };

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

// A strip is the columns of a matrix that one tile covers.
typedef struct {
	const int8_t *weights[TILE_VECTORS];
	floats scale[TILE_VECTORS], sum[TILE_VECTORS], bias[TILE_VECTORS];
} strip;

// A lookahead walks through the weights ahead of their use, fetching them into cache.
typedef struct {
	uintptr_t next;
	size_t stride;
} lookahead;

// tile multiplies a constant number of rows by a strip.
INLINE void tile(int rows, const int8_t *in, size_t inputs, const int8_t *const weights[TILE_VECTORS], lookahead *ahead,
		 ints out[TILE_ROWS][TILE_VECTORS]) {
	ints sum[TILE_ROWS][TILE_VECTORS];
	UNROLL for (int r = 0; r < rows; r++) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[r][v] = (ints){0};
	}
	uintptr_t next = ahead->next;
	const size_t stride = ahead->stride;
	for (size_t k = 0; k < inputs; k += 4) {
		bytes w[TILE_VECTORS];
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) w[v] = load_bytes(weights[v] + k * PANEL_COLUMNS);
		UNROLL for (int line = 0; line <= TILE_COLUMNS / 64; line++) {
			__builtin_prefetch((const void *)next, 0, 2);
			next += stride;
		}
		UNROLL for (int r = 0; r < rows; r++) {
			int32_t four;
			memcpy(&four, in + r * inputs + k, sizeof four);
			UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[r][v] = dot(sum[r][v], (bytes)(four + (ints){0}), w[v]);
		}
	}
	ahead->next = next;
	UNROLL for (int r = 0; r < rows; r++) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) out[r][v] = sum[r][v];
	}
}

KERNEL __attribute__((noinline)) void any_tile(size_t rows, const int8_t *in, size_t inputs,
					       const int8_t *const weights[TILE_VECTORS], lookahead *ahead,
					       ints out[TILE_ROWS][TILE_VECTORS]) {
	UNROLL for (int r = 1; r <= TILE_ROWS; r++) {
		if (rows == (size_t)r) tile(r, in, inputs, weights, ahead, out);
	}
}

// finish_row turns a row's integer sums into outputs. Every row goes through this one copy of the arithmetic, whatever
// its place in a tile, so its result cannot depend on the rest of the batch.
INLINE void finish_row(const ints sums[TILE_VECTORS], row_range range, const int8_t *const weights[TILE_VECTORS],
		       const float *const ends[TILE_VECTORS], int finish, float *out) {
	(void)weights;
	floats y[TILE_VECTORS];
	UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
		const floats scale = load(ends[v]), sum = load(ends[v] + PANEL_COLUMNS), bias = load(ends[v] + 2 * PANEL_COLUMNS);
		y[v] = __builtin_convertvector(sums[v], floats) * (scale * range.step) + (sum * range.zero + bias);
	}
	if (finish == FINISH_GELU) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) y[v] = gelu(y[v]);
	} else if (finish == FINISH_ADD) {
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) y[v] += load(out + v * LANES);
	}
	UNROLL for (int v = 0; v < TILE_VECTORS; v++) store(out + v * LANES, y[v]);
}

KERNEL void multiply(const int8_t *in, const row_range *ranges, size_t rows, const int8_t *matrix, size_t inputs,
		     size_t outputs, int finish, float *out) {
	const size_t panel_bytes = inputs * PANEL_COLUMNS + sizeof(panel_end), tiles = (rows + TILE_ROWS - 1) / TILE_ROWS;
	const size_t strip_bytes = panel_bytes * TILE_COLUMNS / PANEL_COLUMNS;
	const size_t fetches = tiles * inputs / 4 * (1 + TILE_COLUMNS / 64);
	lookahead ahead = {0, smaller(64, (strip_bytes + fetches - 1) / fetches)};
	for (size_t column = 0; column < outputs; column += TILE_COLUMNS) {
		const int8_t *weights[TILE_VECTORS];
		const float *ends[TILE_VECTORS];
		UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
			const size_t c = column + v * LANES;
			weights[v] = matrix + c / PANEL_COLUMNS * panel_bytes + c % PANEL_COLUMNS * 4;
			ends[v] = (const float *)(weights[v] + inputs * PANEL_COLUMNS);
		}
		ahead.next = (uintptr_t)matrix + (column / TILE_COLUMNS + 1) * strip_bytes;
		for (size_t row = 0, left = tiles; left > 0; left--) {
			const size_t count = (uint32_t)(rows - row) / (uint32_t)left;
			ints sums[TILE_ROWS][TILE_VECTORS];
			any_tile(count, in + row * inputs, inputs, weights, &ahead, sums);
			for (size_t r = 0; r < count; r++, row++) {
				finish_row(sums[r], ranges[row], weights, ends, finish, out + row * outputs + column);
			}
		}
	}
}
