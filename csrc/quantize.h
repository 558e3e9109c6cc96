// Quantisation of the activations that go into a product.
//
// The levels are stored as [tile][inputs / WIDTH_UNIT][TILE_ROWS][WIDTH_UNIT], so that a tile reads straight through
// them and finds each of its rows at a constant offset.

enum { TILE_CHUNK = TILE_ROWS * WIDTH_UNIT };

// summarize finds the range that spreads a row, from its least value to its greatest, over all 256 levels.
INLINE void summarize(const float *row, size_t width, row_summary *summary) {
	floats low = splat(0), high = splat(0);
	for (size_t j = 0; j < width; j += 4 * LANES) {
		const floats a = load(row + j), b = load(row + j + LANES);
		const floats c = load(row + j + 2 * LANES), d = load(row + j + 3 * LANES);
		low = lesser(low, lesser(lesser(a, b), lesser(c, d)));
		high = greater(high, greater(greater(a, b), greater(c, d)));
	}
	UNROLL for (int distance = LANES / 2; distance > 0; distance /= 2) {
		low = lesser(low, swap(low, distance));
		high = greater(high, swap(high, distance));
	}
	summary->step = (high[0] - low[0]) * (1.0f / 255) + 1e-30f; // never zero, even for a row of zeros
	// The levels shift so that one is exactly zero: most of a GELU's results are, and their errors would all add up.
	// Rounding down at a half keeps the greatest value within the last level.
	const int below = (int)(0.499f - low[0] / summary->step);
	summary->zero = -(below + LOWEST_ACTIVATION) * summary->step;
}

INLINE void round_row(const float *row, size_t width, const row_summary *summary, int8_t *levels) {
	// Conversion truncates, so it is given positive values with a half added.
	const float scale = 1 / summary->step, shift = 0.5f - LOWEST_ACTIVATION - summary->zero * scale;
	for (size_t chunk = 0; chunk < width; chunk += WIDTH_UNIT, levels += TILE_CHUNK) {
		UNROLL for (int j = 0; j < WIDTH_UNIT; j += VECTOR_BYTES) {
			ints level[4];
			UNROLL for (int v = 0; v < 4; v++) {
				const floats scaled = load(row + chunk + j + v * LANES) * scale + shift;
				level[v] = __builtin_convertvector(scaled, ints) + (int32_t)LOWEST_ACTIVATION;
			}
			const bytes narrowed = narrow(level);
			memcpy(levels + j, &narrowed, sizeof narrowed);
		}
	}
}

// quantize fills the levels and summaries of one tile's rows. The exact inputs are zero while it works, which keeps
// them out of the range. Each step covers all the rows before the next starts, so that their latencies overlap.
KERNEL void quantize(float *in, size_t rows, const matrix_shape *shape, int8_t *levels, row_summary *summaries) {
	const size_t width = shape->inputs;
	for (size_t r = 0; r < rows; r++) {
		UNROLL for (int e = 0; e < EXACT_INPUTS; e++) summaries[r].exact[e] = in[r * width + shape->exact[e]];
		UNROLL for (int e = 0; e < EXACT_INPUTS; e++) in[r * width + shape->exact[e]] = 0;
	}
	for (size_t r = 0; r < rows; r++) summarize(in + r * width, width, summaries + r);
	for (size_t r = 0; r < rows; r++) {
		round_row(in + r * width, width, summaries + r, levels + r * WIDTH_UNIT);
		UNROLL for (int e = 0; e < EXACT_INPUTS; e++) in[r * width + shape->exact[e]] = summaries[r].exact[e];
	}
}
