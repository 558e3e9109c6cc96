// Attention in float32. Scores are kept with a query in each lane, so the softmax needs no sum across lanes and no
// mask, and only the queries are transposed.

// SPAN is the width of a float tile: the queries of a block, and the columns of a head that one pass covers.
enum { SPAN = 2 * LANES };

// exp2_negative is 2 to the power x, for x <= 0, to within 0.01%.
INLINE floats exp2_negative(floats x) {
	const float rounder = 0x1.8p23f; // adding it leaves the nearest integer in the low bits
	x = greater(x, splat(-60));      // any lower and products with the result might be subnormal, which is slow
	const floats whole = x + rounder, f = x - (whole - rounder);
	const floats p = ((f * 5.51718739e-02f + 2.42611636e-01f) * f + 6.93261000e-01f) * f + 9.99928043e-01f;
	return (floats)((unsigned_ints)p + ((unsigned_ints)whole << 23));
}

// float_tile sets sum[r] to the sum over k of a[r][k * a_stride] times the SPAN values at b + k * b_stride.
INLINE void float_tile(const float *const a[FLOAT_TILE_ROWS], size_t a_stride, const float *b, size_t b_stride,
		       size_t depth, floats sum[FLOAT_TILE_ROWS][2]) {
	UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) sum[r][0] = sum[r][1] = splat(0);
	for (size_t k = 0; k < depth; k++) {
		const floats left = load(b + k * b_stride), right = load(b + k * b_stride + LANES);
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			sum[r][0] += a[r][k * a_stride] * left;
			sum[r][1] += a[r][k * a_stride] * right;
		}
	}
}

// score fills scores[key][query] from transposed queries, and gives each query's highest score. A tile that runs past
// the last key repeats it.
INLINE void score(const float *queries, const float *keys, size_t stride, size_t tokens, size_t head, float *scores,
		  floats highest[2]) {
	highest[0] = highest[1] = splat(-__builtin_inff());
	for (size_t key = 0; key < tokens; key += FLOAT_TILE_ROWS) {
		const float *rows[FLOAT_TILE_ROWS];
		floats sum[FLOAT_TILE_ROWS][2];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) rows[r] = keys + smaller(key + r, tokens - 1) * stride;
		float_tile(rows, 1, queries, SPAN, head, sum);
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			UNROLL for (int v = 0; v < 2; v++) {
				highest[v] = greater(highest[v], sum[r][v]);
				store(scores + (key + r) * SPAN + v * LANES, sum[r][v]);
			}
		}
	}
}

// soften turns scores into weights, and gives for each query the factor that would make its weights sum to 1.
INLINE void soften(float *scores, size_t tokens, size_t count, float scale, const floats highest[2], float *factors) {
	for (size_t v = 0; v * LANES < count; v++) {
		const floats top = highest[v] * scale;
		floats total = splat(0);
		for (size_t key = 0; key < tokens; key++) {
			float *p = scores + key * SPAN + v * LANES;
			const floats weight = exp2_negative(load(p) * scale - top);
			store(p, weight);
			total += weight;
		}
		store(factors + v * LANES, 1 / total);
	}
}

// mix writes the weighted mean of the values for each of count queries.
INLINE void mix(const float *weights, const float *factors, size_t count, const float *values, size_t stride,
		size_t tokens, size_t head, float *out, size_t width) {
	for (size_t query = 0; query < count; query += FLOAT_TILE_ROWS) {
		const float *rows[FLOAT_TILE_ROWS];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) rows[r] = weights + query + r;
		for (size_t column = 0; column < head; column += SPAN) {
			floats sum[FLOAT_TILE_ROWS][2];
			float_tile(rows, SPAN, values + column, stride, tokens, sum);
			UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
				if (query + r >= count) continue;
				float *p = out + (query + r) * width + column;
				store(p, sum[r][0] * factors[query + r]);
				store(p + LANES, sum[r][1] * factors[query + r]);
			}
		}
	}
}

// attend needs (head + tokens + HEAD_UNIT) * HEAD_UNIT floats of scratch.
KERNEL void attend(const float *qkv, size_t tokens, size_t width, size_t head, float *scratch, float *out) {
	const size_t stride = 3 * width;
	const float scale = 1.44269504f / __builtin_sqrtf(head); // log2(e) turns exp into exp2
	float *queries = scratch, *scores = scratch + head * SPAN;
	for (size_t column = 0; column < width; column += head) {
		const float *q = qkv + column, *k = q + width, *v = k + width;
		for (size_t first = 0; first < tokens; first += SPAN) {
			const size_t count = smaller(SPAN, tokens - first);
			floats highest[2];
			float factors[SPAN];
			if (count < SPAN) memset(queries, 0, head * SPAN * sizeof(float));
			for (size_t i = 0; i < count; i++) {
				for (size_t j = 0; j < head; j++) queries[j * SPAN + i] = q[(first + i) * stride + j];
			}
			score(queries, k, stride, tokens, head, scores, highest);
			soften(scores, tokens, count, scale, highest, factors);
			mix(scores, factors, count, v, stride, tokens, head, out + first * width + column, width);
		}
	}
}
