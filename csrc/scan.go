package csrc

/*
#cgo noescape dots
#cgo nocallback dots
#cgo noescape sign_dots
#cgo nocallback sign_dots
#include "kernels.h"

static void dots(int set, const int8_t *query, size_t dim, const int8_t *rows, size_t count, int32_t *out) {
	kernels(set)->dots(query, dim, rows, count, out);
}

static void sign_dots(int set, const int8_t *query, size_t dim, const uint8_t *bits, size_t count, int32_t *out) {
	kernels(set)->sign_dots(query, dim, bits, count, out);
}
*/
import "C"

// Dots sets out[i] to the dot product of query and row i. There are len(out) rows, each as long as the query, whose
// length is a multiple of 8. All values lie in -127..127.
func Dots(query, rows []int8, out []int32) {
	mustDivide("query length", len(query), 8)
	mustEqual("length of rows", len(rows), len(out)*len(query))
	C.dots(active().number, first[C.int8_t](query), C.size_t(len(query)),
		first[C.int8_t](rows), C.size_t(len(out)), first[C.int32_t](out))
}

// SignDots is [Dots] for rows of signs, len(query)/8 bytes each. Element j of a row is +1 if bit j%8 of its byte j/8
// is set, and -1 otherwise.
func SignDots(query []int8, bits []byte, out []int32) {
	mustDivide("query length", len(query), 8)
	mustEqual("length of bits", len(bits), len(out)*len(query)/8)
	C.sign_dots(active().number, first[C.int8_t](query), C.size_t(len(query)),
		first[C.uint8_t](bits), C.size_t(len(out)), first[C.int32_t](out))
}
