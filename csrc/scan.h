// The search kernels: one int8 query against many rows of int8 values or of sign bits.

// USUAL_DIM is the dimension of the built-in text models. A copy of the scan for it keeps the query in registers.
enum { USUAL_DIM = 384 };

// A scan fetches this many bytes ahead, even past its last row: rows come in short runs from all over memory, too short
// for the processor to learn where they lead.
enum { SCAN_AHEAD = 2048 };

// four_dots multiplies the query by four rows, of either bits or int8 values, which share each load of the query and
// one horizontal sum.
INLINE four_ints four_dots(const int8_t *query, size_t dim, const uint8_t *rows, size_t stride, int as_bits) {
	const size_t whole = dim - dim % VECTOR_BYTES;
	ints sum[4] = {{0}};
	for (size_t byte = 0; byte < whole / 8; byte += VECTOR_BYTES / 8) {
		const bytes q = load_bytes(query + 8 * byte);
		UNROLL for (int r = 0; r < 4; r++) {
			const uint8_t *row = rows + r * stride;
			sum[r] = as_bits ? dot_bits(sum[r], row + byte, q)
					 : dot_signed(sum[r], load_bytes(row + 8 * byte), q);
		}
	}
	UNROLL for (int r = 0; r < 4; r++) sum[r] = as_bits ? unscale(sum[r]) : sum[r];
	four_ints total = totals(sum);
	for (size_t j = whole; j < dim; j++) {
		UNROLL for (int r = 0; r < 4; r++) {
			const uint8_t *row = rows + r * stride;
			total[r] += query[j] * (as_bits ? (row[j / 8] >> j % 8) & 1 : (int8_t)row[j]);
		}
	}
	return total;
}

// fixed_scan stores start + query . row for every row. A set bit counts as 2.
INLINE void fixed_scan(const int8_t *query, size_t dim, const uint8_t *rows, size_t count, int32_t *restrict out,
		       int as_bits, int32_t start) {
	const size_t stride = as_bits ? dim / 8 : dim;
	const int32_t scale = as_bits ? 2 : 1;
	for (size_t at = 0; at < smaller(SCAN_AHEAD, count * stride); at += CACHE_LINE) __builtin_prefetch(rows + at);
	for (; count >= 4; count -= 4, rows += 4 * stride, out += 4) {
		for (size_t at = 0; at < 4 * stride; at += CACHE_LINE) __builtin_prefetch((const void *)((uintptr_t)rows + SCAN_AHEAD + at));
		const four_ints results = start + scale * four_dots(query, dim, rows, stride, as_bits);
		memcpy(out, &results, sizeof results);
	}
	for (size_t i = 0; i < count; i++) out[i] = start + scale * four_dots(query, dim, rows + i * stride, 0, as_bits)[0];
}

INLINE void scan(const int8_t *query, size_t dim, const uint8_t *rows, size_t count, int32_t *out, int as_bits,
		 int32_t start) {
	if (dim == USUAL_DIM) {
		fixed_scan(query, USUAL_DIM, rows, count, out, as_bits, start);
	} else {
		fixed_scan(query, dim, rows, count, out, as_bits, start);
	}
}

KERNEL void dots(const int8_t *query, size_t dim, const int8_t *rows, size_t count, int32_t *out) {
	// A row of zeros measures the excess of dot_signed.
	ints excess[4] = {{0}};
	for (size_t j = 0; j + VECTOR_BYTES <= dim; j += VECTOR_BYTES) {
		excess[0] = dot_signed(excess[0], (bytes){0}, load_bytes(query + j));
	}
	scan(query, dim, (const uint8_t *)rows, count, out, 0, -totals(excess)[0]);
}

// sign_dots uses: the sum over set bits minus the sum over clear bits is twice the former minus the sum over all.
KERNEL void sign_dots(const int8_t *query, size_t dim, const uint8_t *bits, size_t count, int32_t *out) {
	int32_t all = 0;
	for (size_t j = 0; j < dim; j++) all += query[j];
	scan(query, dim, bits, count, out, 1, -all);
}
