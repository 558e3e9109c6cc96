// Layer normalisation. Sums run four vectors at a time, so that no step waits for the one before.

INLINE float lane_sum(const floats v[4]) {
	floats sum = (v[0] + v[1]) + (v[2] + v[3]);
	UNROLL for (int distance = LANES / 2; distance > 0; distance /= 2) sum += swap(sum, distance);
	return sum[0];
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
