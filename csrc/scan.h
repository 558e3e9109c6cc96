// The search kernels: one int8 query against many rows of int8 values or of sign bits.

// scan stores start + scale * (query . row) for every row, which holds either bits or int8 values. Four rows share
// each load of the query and one horizontal sum.
INLINE void scan(const int8_t *query, size_t dim, const uint8_t *rows, size_t count, int32_t *out, int as_bits,
		 int32_t start, int32_t scale) {
	const size_t stride = as_bits ? dim / 8 : dim, whole = dim - dim % VECTOR_BYTES;
	for (size_t i = 0; i < count; i += 4) {
		const uint8_t *row[4];
		ints sum[4] = {{0}};
		UNROLL for (int r = 0; r < 4; r++) row[r] = rows + smaller(i + r, count - 1) * stride;
		for (size_t byte = 0; byte < whole / 8; byte += VECTOR_BYTES / 8) {
			const bytes q = load_bytes(query + 8 * byte);
			UNROLL for (int r = 0; r < 4; r++) {
				sum[r] = as_bits ? dot(sum[r], spread_bits(row[r] + byte), q)
						 : dot_signed(sum[r], load_bytes(row[r] + 8 * byte), q);
			}
		}
		four_ints total = totals(sum);
		for (size_t j = whole; j < dim; j++) {
			UNROLL for (int r = 0; r < 4; r++) {
				total[r] += query[j] * (as_bits ? (row[r][j / 8] >> j % 8) & 1 : (int8_t)row[r][j]);
			}
		}
		total = start + scale * total;
		if (count - i >= 4) {
			memcpy(out + i, &total, sizeof total);
		} else {
			UNROLL for (int r = 0; r < 3; r++) out[smaller(i + r, count - 1)] = total[r];
		}
	}
}

KERNEL void dots(const int8_t *query, size_t dim, const int8_t *rows, size_t count, int32_t *out) {
	// A row of zeros measures the excess of dot_signed.
	ints excess[4] = {{0}};
	for (size_t j = 0; j + VECTOR_BYTES <= dim; j += VECTOR_BYTES) {
		excess[0] = dot_signed(excess[0], (bytes){0}, load_bytes(query + j));
	}
	scan(query, dim, (const uint8_t *)rows, count, out, 0, -totals(excess)[0], 1);
}

// sign_dots uses: the sum over set bits minus the sum over clear bits is twice the former minus the sum over all.
KERNEL void sign_dots(const int8_t *query, size_t dim, const uint8_t *bits, size_t count, int32_t *out) {
	int32_t all = 0;
	for (size_t j = 0; j < dim; j++) all += query[j];
	scan(query, dim, bits, count, out, 1, -all, 2);
}
