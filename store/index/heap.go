package index

import "math"

// A key is a score above a number, so that integer order is rank order.
type key uint64

func keyOf(score float32, number uint32) key {
	// Floats order as their bits do, once the sign is flipped and a negative one's other bits too.
	bits := math.Float32bits(score)
	return key(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | key(number)
}

func (k key) score() float32 {
	bits := uint32(k >> 32)
	return math.Float32frombits(bits ^ (^uint32(int32(bits)>>31) | 1<<31))
}

// A heap has its least key first. Package container/heap would spend most of a
// search on calls through its interface.
type heap []key

// order makes a heap of any keys.
func (h heap) order() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}
}

// sink moves key i down to its place.
func (h heap) sink(i int) {
	k := h[i]
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		right := 0
		if child+1 < len(h) && h[child+1] < h[child] {
			right = 1 // which compiles to no branch
		}
		if child += right; k <= h[child] {
			break
		}
		h[i] = h[child]
	}
	h[i] = k
}

// pop removes and returns the least key.
func (h *heap) pop() key {
	keys := *h
	least, last := keys[0], len(keys)-1
	if keys[0], *h = keys[last], keys[:last]; last > 0 {
		h.sink(0)
	}
	return least
}
