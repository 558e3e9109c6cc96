// Attention in float32. Scores are kept with a query in each lane, so the softmax needs no sum across lanes and no
// mask, and only the queries are transposed.

// SPAN is the width of a float tile: the queries of a block, and the columns of a head that one pass covers.
enum { SPAN = 2 * LANES };

// Scores times LOG2_E take exp2 in place of exp.
#define LOG2_E 1.44269504f

// Adding ROUNDER to a small float leaves the nearest integer in the low bits.
#define ROUNDER 0x1.8p23f

// exp2_negative is 2 to the power x, for x <= 0, to within 0.01%.
INLINE floats exp2_negative(floats x) {
	x = greater(x, splat(-60)); // any lower and products with the result might be subnormal, which is slow
	const floats whole = x + ROUNDER, f = x - (whole - ROUNDER);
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

// transpose works in rounds, each of which exchanges one bit of the row number with the same bit of the lane number.
INLINE void transpose(floats square[LANES]) {
	UNROLL for (int bit = 1; bit < LANES; bit *= 2) {
		const ints lane = lane_numbers(), upper = (lane & ~bit) + (lane & bit) * (LANES / bit);
		UNROLL for (int i = 0; i < LANES; i++) {
			if (i & bit) continue;
			const floats a = square[i], b = square[i + bit];
			square[i] = pick(a, b, upper), square[i + bit] = pick(a, b, upper + bit);
		}
	}
}

// transpose_queries fills out[column][query] for count queries, and repeats the last one up to SPAN.
KERNEL void transpose_queries(const float *queries, size_t stride, size_t count, size_t head, float *out) {
	for (size_t first = 0; first < SPAN; first += LANES) {
		for (size_t column = 0; column < head; column += LANES) {
			floats square[LANES];
			UNROLL for (int i = 0; i < LANES; i++) {
				square[i] = load(queries + smaller(first + i, count - 1) * stride + column);
			}
			transpose(square);
			UNROLL for (int i = 0; i < LANES; i++) store(out + (column + i) * SPAN + first, square[i]);
		}
	}
}

// gather copies one head's columns of each row together. Left where they are, a fixed stride apart, they would compete
// for a few sets of the cache.
INLINE void gather(const float *rows, size_t stride, size_t tokens, size_t head, float *out) {
	for (size_t column = 0; column < head; column += SPAN) {
		for (size_t i = 0; i < tokens; i++) {
			memcpy(out + i * head + column, rows + i * stride + column, SPAN * sizeof(float));
		}
	}
}

// score fills scores[key][query] from transposed queries, and gives each query's highest score. A tile that runs past
// the last key repeats it.
KERNEL void score(const float *queries, const float *keys, size_t stride, size_t tokens, size_t head, float *scores,
		  floats highest[2]) {
	floats high[2] = {splat(-__builtin_inff()), splat(-__builtin_inff())};
	for (size_t key = 0; key < tokens; key += FLOAT_TILE_ROWS) {
		const float *rows[FLOAT_TILE_ROWS];
		floats sum[FLOAT_TILE_ROWS][2];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) rows[r] = keys + smaller(key + r, tokens - 1) * stride;
		float_tile(rows, 1, queries, SPAN, head, sum);
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			UNROLL for (int v = 0; v < 2; v++) {
				high[v] = greater(high[v], sum[r][v]);
				store(scores + (key + r) * SPAN + v * LANES, sum[r][v]);
			}
		}
	}
	highest[0] = high[0], highest[1] = high[1];
}

// soften turns scores into weights, and gives for each query the factor that would make its weights sum to 1.
KERNEL void soften(float *scores, size_t tokens, size_t count, float scale, const floats highest[2], float *factors) {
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
KERNEL void mix(const float *weights, const float *factors, size_t count, const float *values, size_t tokens,
		size_t head, float *out, size_t width) {
	for (size_t query = 0; query < count; query += FLOAT_TILE_ROWS) {
		const float *rows[FLOAT_TILE_ROWS];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) rows[r] = weights + query + r;
		for (size_t column = 0; column < head; column += SPAN) {
			floats sum[FLOAT_TILE_ROWS][2];
			float_tile(rows, SPAN, values + column, head, tokens, sum);
			UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
				if (query + r >= count) continue;
				float *p = out + (query + r) * width + column;
				store(p, sum[r][0] * factors[query + r]);
				store(p + LANES, sum[r][1] * factors[query + r]);
			}
		}
	}
}

// attend answers the last of the tokens' queries. It needs (head + HEAD_UNIT) * (tokens + HEAD_UNIT) floats of scratch.
KERNEL void attend(const float *qkv, size_t tokens, size_t last, size_t width, size_t head, float *scratch, float *out) {
	const size_t stride = 3 * width;
	const float scale = LOG2_E / __builtin_sqrtf(head);
	float *queries = scratch, *values = queries + head * SPAN, *scores = values + tokens * head;
	for (size_t column = 0; column < width; column += head) {
		const float *q = qkv + (tokens - last) * stride + column, *k = qkv + width + column, *v = k + width;
		gather(v, stride, tokens, head, values);
		for (size_t first = 0; first < last; first += SPAN) {
			const size_t count = smaller(SPAN, last - first);
			floats highest[2];
			float factors[SPAN];
			transpose_queries(q + first * stride, stride, count, head, queries);
			score(queries, k, stride, tokens, head, scores, highest);
			soften(scores, tokens, count, scale, highest, factors);
			mix(scores, factors, count, values, tokens, head, out + first * width + column, width);
		}
	}
}
