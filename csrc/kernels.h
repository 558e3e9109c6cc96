// The interface between Go and the kernel sets. Go validates every size; C trusts them, allocates nothing and keeps
// no pointer.
#ifndef CORTEXT_KERNELS_H
#define CORTEXT_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum { SET_PORTABLE, SET_AVX2, SET_AVX512, SET_DOTPROD };

// A product takes EXACT_INPUTS of its inputs in float32 and the rest in 8 bits.
enum { EXACT_INPUTS = 2, PANEL_COLUMNS = 16 };

// Weights are a run of panels, each of PANEL_COLUMNS outputs. A panel holds int8 weights as [inputs/4][columns][4],
// zero for the exact inputs, and then a panel_end.
typedef struct {
	float scale[PANEL_COLUMNS]; // the value of one step of the column's weights
	float sum[PANEL_COLUMNS];   // of the column's weights, as rounded
	float bias[PANEL_COLUMNS];
	float exact[EXACT_INPUTS][PANEL_COLUMNS];
} panel_end;

typedef struct {
	size_t inputs, outputs;
	size_t exact[EXACT_INPUTS]; // which inputs
} matrix_shape;

// A row_summary goes with a row of quantised activations, in which q stands for zero + step * q.
typedef struct {
	float zero, step;
	float exact[EXACT_INPUTS];
} row_summary;

// What a product does with its result.
enum { FINISH_STORE, FINISH_ADD, FINISH_GELU };

// Sizes that every set's vectors and tiles divide: of a matrix's sides, and of an attention head.
enum { WIDTH_UNIT = 64, HEAD_UNIT = 32 };

// A bank holds the keys and values of one attention head, of size BANK_HEAD, in blocks of BANK_BLOCK tokens.
enum { BANK_HEAD = 64, BANK_BLOCK = 64 };

// In each column of the values, v stands for mean + step * v.
typedef struct {
	float mean[BANK_HEAD], step[BANK_HEAD];
} bank_head;

// Each word is four bytes that follow each other along the dimension that a product sums over.
typedef struct {
	int32_t keys[BANK_HEAD / 4][BANK_BLOCK];
	float key_steps[BANK_BLOCK];
	int32_t values[BANK_BLOCK / 4][BANK_HEAD];
} bank_block;

// No set's tile has more rows.
enum { MOST_TILE_ROWS = 8 };

// A kernel_set is every kernel, compiled for one instruction set.
typedef struct {
	void (*dots)(const int8_t *query, size_t dim, const int8_t *rows, size_t count, int32_t *out);
	void (*sign_dots)(const int8_t *query, size_t dim, const uint8_t *bits, size_t count, int32_t *out);
	void (*normalize)(const float *in, size_t rows, size_t width, const float *gain, const float *bias, float epsilon,
			  float *out);
	void (*multiply)(float *in, size_t rows, matrix_shape shape, const int8_t *panels, int finish, int8_t *levels,
			 row_summary *summaries, float *out);
	void (*attend)(const float *qkv, size_t tokens, size_t last, size_t width, size_t head, float *scratch, float *out);
	void (*fill_bank)(const float *keys, const float *values, size_t stride, size_t tokens, bank_head *head,
			  bank_block *blocks);
	void (*attend_bank)(const float *queries, size_t stride, size_t count, const bank_head *head,
			    const bank_block *blocks, size_t tokens, float *out, size_t width);
} kernel_set;

extern const kernel_set cortext_portable, cortext_avx2, cortext_avx512, cortext_dotprod;

// kernels returns the set with the given number, which the CPU must support.
static inline const kernel_set *kernels(int set) {
	switch (set) {
#if defined(__x86_64__)
	case SET_AVX2:
		return &cortext_avx2;
	case SET_AVX512:
		return &cortext_avx512;
#elif defined(__aarch64__)
	case SET_DOTPROD:
		return &cortext_dotprod;
#endif
	default:
		return &cortext_portable;
	}
}

#endif
