// Attention in 8 bits, to keys and values that are quantised once for many queries.
//
// As in attend.h, each lane holds a query. The keys go by a block at a time, so that the scores stay in the nearest
// cache. Each block's weights are scaled to its own highest score: one scale for all would round away the many small
// weights of a long sequence, which together can outweigh the largest.

enum {
	LEVELS = 127,                         // each side of zero
	KEY_ZERO = LOWEST_ACTIVATION + 128,   // keys take the place of activations in dot
	HEAD_VECTORS = BANK_HEAD / LANES,
};

_Static_assert((int)BANK_HEAD == BANK_BLOCK, "word_tile gives keys and values the same stride");

INLINE floats magnitude(floats v) { return (floats)((ints)v & INT32_MAX); }

// step_for returns the step that takes the peak to LEVELS. It is never zero.
INLINE floats step_for(floats peak) { return peak * (1.0f / LEVELS) + 1e-30f; }

// join rounds four vectors, and makes a word of the four bytes in each lane.
INLINE ints join(const floats v[4]) {
	unsigned_ints word = {0};
	UNROLL for (int i = 0; i < 4; i++) word |= ((unsigned_ints)(v[i] + ROUNDER) & 0xff) << 8 * i;
	return (ints)word;
}

INLINE void column_means(const float *rows, size_t stride, size_t tokens, floats mean[HEAD_VECTORS]) {
	UNROLL for (int v = 0; v < HEAD_VECTORS; v++) mean[v] = splat(0);
	for (size_t i = 0; i < tokens; i++) {
		UNROLL for (int v = 0; v < HEAD_VECTORS; v++) mean[v] += load(rows + i * stride + v * LANES);
	}
	UNROLL for (int v = 0; v < HEAD_VECTORS; v++) mean[v] /= (float)tokens;
}

// fill_keys subtracts the mean key, which a softmax does not notice, and gives each key a step of its own. It repeats
// the last key to the end of its tile.
KERNEL void fill_keys(const float *keys, size_t stride, size_t tokens, bank_block *blocks) {
	floats mean[HEAD_VECTORS];
	column_means(keys, stride, tokens, mean);
	for (size_t i = 0; i < tokens || i % FLOAT_TILE_ROWS; i++) {
		floats key[HEAD_VECTORS], peak = splat(0);
		UNROLL for (int v = 0; v < HEAD_VECTORS; v++) {
			key[v] = load(keys + smaller(i, tokens - 1) * stride + v * LANES) - mean[v];
			peak = greater(peak, magnitude(key[v]));
		}
		UNROLL for (int distance = LANES / 2; distance > 0; distance /= 2) peak = greater(peak, swap(peak, distance));
		const floats step = step_for(peak), scale = 1 / step;
		bank_block *block = blocks + i / BANK_BLOCK;
		block->key_steps[i % BANK_BLOCK] = step[0];
		UNROLL for (int v = 0; v < HEAD_VECTORS; v += 4) {
			ints level[4];
			UNROLL for (int j = 0; j < 4; j++) {
				level[j] = __builtin_convertvector(key[v + j] * scale + 128.5f, ints) + (int32_t)LOWEST_ACTIVATION;
			}
			const ints words = (ints)narrow(level);
			UNROLL for (int j = 0; j < LANES; j++) block->keys[v / 4 * LANES + j][i % BANK_BLOCK] = words[j];
		}
	}
}

KERNEL void fill_values(const float *values, size_t stride, size_t tokens, bank_head *head, bank_block *blocks) {
	floats mean[HEAD_VECTORS], peak[HEAD_VECTORS] = {{0}}, scale[HEAD_VECTORS];
	column_means(values, stride, tokens, mean);
	for (size_t i = 0; i < tokens; i++) {
		UNROLL for (int v = 0; v < HEAD_VECTORS; v++) {
			peak[v] = greater(peak[v], magnitude(load(values + i * stride + v * LANES) - mean[v]));
		}
	}
	UNROLL for (int v = 0; v < HEAD_VECTORS; v++) {
		store(head->mean + v * LANES, mean[v]);
		store(head->step + v * LANES, step_for(peak[v]));
		scale[v] = 1 / step_for(peak[v]);
	}
	for (size_t i = 0; i < tokens; i += 4) {
		UNROLL for (int v = 0; v < HEAD_VECTORS; v++) {
			floats four[4] = {{0}};
			UNROLL for (int j = 0; j < 4; j++) {
				if (i + j < tokens) four[j] = (load(values + (i + j) * stride + v * LANES) - mean[v]) * scale[v];
			}
			const ints words = join(four);
			memcpy(blocks[i / BANK_BLOCK].values[i % BANK_BLOCK / 4] + v * LANES, &words, sizeof words);
		}
	}
}

KERNEL void fill_bank(const float *keys, const float *values, size_t stride, size_t tokens, bank_head *head,
		      bank_block *blocks) {
	fill_keys(keys, stride, tokens, blocks);
	fill_values(values, stride, tokens, head, blocks);
}

// A pass takes up to SPAN queries through the blocks. Each last index picks one of two vectors of queries.
typedef struct {
	ints queries[BANK_HEAD / 4][2];
	ints start[2];   // of a sum of products, which makes up for KEY_ZERO
	floats scale[2]; // turns a score into a power of two
	// Over the blocks so far: the highest power, and relative to it the sums of weights and of weighted values.
	floats highest[2], total[2], mixed[BANK_HEAD][2];
} pass;

// begin_pass quantises transposed queries. They take the place of weights in dot, so a pair's sum has a limit too.
INLINE void begin_pass(int vectors, const float *queries, pass *p) {
	UNROLL for (int v = 0; v < vectors; v++) {
		const float *q = queries + v * LANES;
		floats peak = splat(0);
		for (int j = 0; j < BANK_HEAD; j += 2) {
			const floats a = load(q + j * SPAN), b = load(q + (j + 1) * SPAN);
			peak = greater(peak, greater(magnitude(a + b), greater(magnitude(a), magnitude(b))));
		}
		const floats step = step_for(peak), scale = 1 / step;
		ints excess = {0};
		for (int j = 0; j < BANK_HEAD / 4; j++) {
			floats four[4];
			UNROLL for (int i = 0; i < 4; i++) four[i] = load(q + (4 * j + i) * SPAN) * scale;
			p->queries[j][v] = join(four);
			excess = dot(excess, (bytes){0} + (int8_t)KEY_ZERO, (bytes)p->queries[j][v]);
		}
		p->start[v] = -excess, p->scale[v] = step * (LOG2_E / __builtin_sqrtf(BANK_HEAD));
		p->highest[v] = splat(-__FLT_MAX__), p->total[v] = splat(0);
		for (int j = 0; j < BANK_HEAD; j++) p->mixed[j][v] = splat(0);
	}
}

// word_tile adds to sum[r] the products of lanes[k] with words[k][r], for each k. The words are keys or values.
INLINE void word_tile(int vectors, int are_keys, const int32_t *words, const ints (*lanes)[2], size_t depth,
		      ints sum[FLOAT_TILE_ROWS][2]) {
	ROLLED for (size_t k = 0; k < depth; k++, words += BANK_BLOCK) {
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			const bytes copies = (bytes)(words[r] + (ints){0});
			UNROLL for (int v = 0; v < vectors; v++) {
				const bytes own = (bytes)lanes[k][v];
				sum[r][v] = are_keys ? dot(sum[r][v], copies, own) : dot(sum[r][v], own, copies);
			}
		}
	}
}

// score_block scores a block's first count keys, and gives each query's highest score.
INLINE void score_block(int vectors, const pass *p, const bank_block *block, size_t count, floats (*scores)[2],
			floats highest[2]) {
	UNROLL for (int v = 0; v < vectors; v++) highest[v] = splat(-__FLT_MAX__);
	ROLLED for (size_t key = 0; key < count; key += FLOAT_TILE_ROWS) {
		ints sum[FLOAT_TILE_ROWS][2];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			UNROLL for (int v = 0; v < vectors; v++) sum[r][v] = p->start[v];
		}
		word_tile(vectors, 1, block->keys[0] + key, p->queries, BANK_HEAD / 4, sum);
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			UNROLL for (int v = 0; v < vectors; v++) {
				scores[key + r][v] = __builtin_convertvector(sum[r][v], floats) * block->key_steps[key + r];
				highest[v] = greater(highest[v], scores[key + r][v]);
			}
		}
	}
}

// advance_pass takes in a block's first count tokens. Their weights run from 0 to LEVELS.
INLINE void advance_pass(int vectors, pass *p, const bank_block *block, size_t count) {
	const size_t depth = (count + 3) / 4;
	floats scores[BANK_BLOCK][2], highest[2], old_share[2], new_share[2];
	ints weights[BANK_BLOCK / 4][2];
	score_block(vectors, p, block, count, scores, highest);
	UNROLL for (int v = 0; v < vectors; v++) {
		ints total = {0};
		for (size_t k = 0; k < depth; k++) {
			floats four[4];
			UNROLL for (int i = 0; i < 4; i++) {
				four[i] = exp2_negative((scores[4 * k + i][v] - highest[v]) * p->scale[v]) * (float)LEVELS;
			}
			weights[k][v] = join(four);
			const int32_t ones = 0x01010101 >> 8 * (4 - smaller(4, count - 4 * k)); // one for each real token
			total = dot(total, (bytes)weights[k][v], (bytes)(ones + (ints){0}));
		}
		const floats power = highest[v] * p->scale[v], top = greater(power, p->highest[v]);
		const floats unit = exp2_negative(splat(0)); // not quite 1, and the error would compound
		old_share[v] = exp2_negative(p->highest[v] - top) / unit, new_share[v] = exp2_negative(power - top);
		p->total[v] = p->total[v] * old_share[v] + __builtin_convertvector(total, floats) * new_share[v];
		p->highest[v] = top;
	}
	ROLLED for (int column = 0; column < BANK_HEAD; column += FLOAT_TILE_ROWS) {
		ints sum[FLOAT_TILE_ROWS][2];
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) sum[r][0] = sum[r][1] = (ints){0};
		word_tile(vectors, 0, block->values[0] + column, (const ints(*)[2])weights, depth, sum);
		UNROLL for (int r = 0; r < FLOAT_TILE_ROWS; r++) {
			UNROLL for (int v = 0; v < vectors; v++) {
				floats *mixed = &p->mixed[column + r][v];
				*mixed = *mixed * old_share[v] + __builtin_convertvector(sum[r][v], floats) * new_share[v];
			}
		}
	}
}

// end_pass writes the weighted mean of the values for each of count queries.
KERNEL void end_pass(const pass *p, size_t count, const bank_head *head, float *out, size_t width) {
	for (size_t v = 0; v * LANES < count; v++) {
		const floats factor = 1 / p->total[v];
		for (size_t column = 0; column < BANK_HEAD; column += LANES) {
			floats square[LANES];
			UNROLL for (int i = 0; i < LANES; i++) square[i] = p->mixed[column + i][v] * factor;
			transpose(square);
			const floats step = load(head->step + column), mean = load(head->mean + column);
			UNROLL for (int i = 0; i < LANES; i++) {
				if (v * LANES + i < count) store(out + (v * LANES + i) * width + column, square[i] * step + mean);
			}
		}
	}
}

INLINE void run_pass(int vectors, const float *queries, const bank_block *blocks, size_t tokens, pass *p) {
	begin_pass(vectors, queries, p);
	for (size_t i = 0; i < tokens; i += BANK_BLOCK) advance_pass(vectors, p, blocks++, smaller(BANK_BLOCK, tokens - i));
}

KERNEL void attend_bank(const float *queries, size_t stride, size_t count, const bank_head *head,
			const bank_block *blocks, size_t tokens, float *out, size_t width) {
	for (size_t first = 0; first < count; first += SPAN) {
		const size_t some = smaller(SPAN, count - first);
		float transposed[BANK_HEAD * SPAN];
		pass p;
		transpose_queries(queries + first * stride, stride, some, BANK_HEAD, transposed);
		if (some > LANES) {
			run_pass(2, transposed, blocks, tokens, &p);
		} else {
			run_pass(1, transposed, blocks, tokens, &p);
		}
		end_pass(&p, some, head, out + first * width, width);
	}
}
