package csrc

/*
#cgo noescape fill_bank
#cgo nocallback fill_bank
#cgo noescape attend_bank
#cgo nocallback attend_bank
#include "kernels.h"

static void fill_bank(int set, const float *keys, const float *values, size_t stride, size_t tokens, bank_head *head,
		bank_block *blocks) {
	kernels(set)->fill_bank(keys, values, stride, tokens, head, blocks);
}

static void attend_bank(int set, const float *queries, size_t stride, size_t count, const bank_head *head,
		const bank_block *blocks, size_t tokens, float *out, size_t width) {
	kernels(set)->attend_bank(queries, stride, count, head, blocks, tokens, out, width);
}
*/
import "C"

import "slices"

// BankHead is the size of the attention heads in a [Bank].
const BankHead = C.BANK_HEAD

// A Bank holds the keys and values of a sequence in 8 bits. Attending to a long sequence through it is several times as
// fast as [Scratch.Attend], and less exact. It grows to fit, and the zero value is ready to fill.
type Bank struct {
	tokens int
	heads  []C.bank_head
	blocks []C.bank_block // the first head's, then the second's
}

// Fill replaces the bank's content. Each row is a token, has stride values, and ends with a key and a value of the
// given width.
func (b *Bank) Fill(rows []float32, width, stride int) {
	mustDivide("width of a key", width, BankHead)
	mustEqual("row width", stride, max(stride, 2*width))
	mustDivide("length of input", len(rows), stride)
	b.tokens = len(rows) / stride
	heads, each := width/BankHead, (b.tokens+C.BANK_BLOCK-1)/C.BANK_BLOCK
	b.heads, b.blocks = slices.Grow(b.heads[:0], heads)[:heads], slices.Grow(b.blocks[:0], heads*each)[:heads*each]
	for h := range b.heads {
		keys := rows[stride-2*width+h*BankHead:]
		C.fill_bank(active().number, first[C.float](keys), first[C.float](keys[width:]), C.size_t(stride),
			C.size_t(b.tokens), &b.heads[h], &b.blocks[h*each])
	}
}

// Attend lets a query for each row of out attend to the whole bank. The rows of out are as wide as a key. Those of
// queries start with the query, and may be wider. A row's result does not depend on the other rows. Any number of
// goroutines may call it at once.
func (b *Bank) Attend(out, queries []float32) {
	mustDivide("number of tokens in the bank", b.tokens, 1)
	width, each := len(b.heads)*BankHead, len(b.blocks)/len(b.heads)
	mustDivide("length of output", len(out), width)
	count := len(out) / width
	mustDivide("length of queries", len(queries), count*width)
	for h := range b.heads {
		C.attend_bank(active().number, first[C.float](queries[h*BankHead:]), C.size_t(len(queries)/count), C.size_t(count),
			&b.heads[h], &b.blocks[h*each], C.size_t(b.tokens), first[C.float](out[h*BankHead:]), C.size_t(width))
	}
}
