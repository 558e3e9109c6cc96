// The kernels that treat each row alone: quantisation and layer normalisation. They take four vectors at a time, so
// that no step waits for the one before.

INLINE float lane_sum(const floats v[4]) {
	floats sum = (v[0] + v[1]) + (v[2] + v[3]);
	UNROLL for (int distance = LANES / 2; distance > 0; distance /= 2) sum += swap(sum, distance);
	return sum[0];
}

// quantize spreads each row's values, from its least to its greatest, over all 256 levels.
KERNEL void quantize(const float *in, size_t rows, size_t width, int8_t *out, row_range *ranges) {
	for (size_t r = 0; r < rows; r++, in += width, out += width) {
		floats low = load(in), high = low;
		for (size_t j = 0; j < width; j += 4 * LANES) {
			const floats a = load(in + j), b = load(in + j + LANES);
			const floats c = load(in + j + 2 * LANES), d = load(in + j + 3 * LANES);
			low = lesser(low, lesser(lesser(a, b), lesser(c, d)));
			high = greater(high, greater(greater(a, b), greater(c, d)));
		}
		UNROLL for (int distance = LANES / 2; distance > 0; distance /= 2) {
			low = lesser(low, swap(low, distance));
			high = greater(high, swap(high, distance));
		}
		const float step = (high[0] - low[0]) * (1.0f / 255), levels = step > 1e-30f ? 1 / step : 0;
		ranges[r] = (row_range){low[0] - LOWEST_ACTIVATION * step, step};
		for (size_t j = 0; j < width; j += 4 * LANES) {
			ints level[4];
			UNROLL for (int v = 0; v < 4; v++) {
				const floats above_low = (load(in + j + v * LANES) - low) * levels + 0.5f;
				level[v] = __builtin_convertvector(above_low, ints) + (int32_t)LOWEST_ACTIVATION;
			}
			const bytes narrowed = narrow(level);
			memcpy(out + j, &narrowed, sizeof narrowed);
		}
	}
}

KERNEL void normalize(const float *in, size_t rows, size_t width, const float *gain, const float *bias, float epsilon,
		      float *out) {
	const float share = 1.0f / width;
	for (size_t r = 0; r < rows; r++, in += width, out += width) {
		floats sum[4] = {{0}}, squares[4] = {{0}};
		for (size_t j = 0; j < width; j += 4 * LANES) {
			UNROLL for (int v = 0; v < 4; v++) sum[v] += load(in + j + v * LANES);
		}
		const float mean = lane_sum(sum) * share;
		for (size_t j = 0; j < width; j += 4 * LANES) {
			UNROLL for (int v = 0; v < 4; v++) {
				const floats deviation = load(in + j + v * LANES) - mean;
				squares[v] += deviation * deviation;
			}
		}
		const float scale = 1 / __builtin_sqrtf(lane_sum(squares) * share + epsilon);
		for (size_t j = 0; j < width; j += LANES) {
			store(out + j, (load(in + j) - mean) * scale * load(gain + j) + load(bias + j));
		}
	}
}
