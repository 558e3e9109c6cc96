package models

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cortext/cortext/models/gguf"
)

// A reference is BERT in plain floating point, read straight from a GGUF file. It shares no code with the encoder.
type reference struct {
	tensors              map[string][]float32
	width, heads, layers int
	epsilon              float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newReference(tb testing.TB, path string) *reference {
	tb.Helper()
	f := must(gguf.Open(path))
	defer f.Close()
	r := &reference{
		tensors: map[string][]float32{},
		width:   must(f.Int("bert.embedding_length")),
		heads:   must(f.Int("bert.attention.head_count")),
		layers:  must(f.Int("bert.block_count")),
		epsilon: must(f.Float("bert.attention.layer_norm_epsilon")),
	}
	for _, name := range f.TensorNames() {
		r.tensors[name] = must(f.Tensor(name)).Floats()
	}
	return r
}

// states returns the final hidden state of each token. With no types, all are 0.
func (r *reference) states(ids, types []int32) [][]float32 {
	row := func(table string, i int) []float32 { return r.tensors[table+".weight"][i*r.width:][:r.width] }
	if types == nil {
		types = make([]int32, len(ids))
	}
	x := make([][]float32, len(ids))
	for t, id := range ids {
		x[t] = r.norm("token_embd_norm", row("token_embd", int(id)), row("token_types", int(types[t])), row("position_embd", t))
	}
	for layer := range r.layers {
		p := fmt.Sprintf("blk.%d.", layer)
		attended := r.attend(r.linear(p+"attn_q", x), r.linear(p+"attn_k", x), r.linear(p+"attn_v", x))
		for t, y := range r.linear(p+"attn_output", attended) {
			x[t] = r.norm(p+"attn_output_norm", x[t], y)
		}
		inner := r.linear(p+"ffn_up", x)
		for _, row := range inner {
			for j, v := range row {
				row[j] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
			}
		}
		for t, y := range r.linear(p+"ffn_down", inner) {
			x[t] = r.norm(p+"layer_output_norm", x[t], y)
		}
	}
	return x
}

func (r *reference) linear(layer string, x [][]float32) [][]float32 {
	weights, y := r.tensors[layer+".weight"], make([][]float32, len(x))
	for output, bias := range r.tensors[layer+".bias"] {
		for t, row := range x {
			y[t] = append(y[t], bias+dot(row, weights[output*len(row):]))
		}
	}
	return y
}

func (r *reference) attend(queries, keys, values [][]float32) [][]float32 {
	head, out := r.width/r.heads, make([][]float32, len(queries))
	for t, query := range queries {
		for at := 0; at < r.width; at += head {
			total, mixed := 0.0, make([]float64, head)
			for k, key := range keys {
				weight := math.Exp(float64(dot(query[at:at+head], key[at:])) / math.Sqrt(float64(head)))
				total += weight
				for j := range mixed {
					mixed[j] += weight * float64(values[k][at+j])
				}
			}
			for _, v := range mixed {
				out[t] = append(out[t], float32(v/total))
			}
		}
	}
	return out
}

// norm returns the layer normalisation of the sum of the terms.
func (r *reference) norm(layer string, terms ...[]float32) []float32 {
	x := sumOf(terms)
	mean := dot(x, slices.Repeat([]float32{1}, r.width)) / float32(r.width)
	for j := range x {
		x[j] -= mean
	}
	deviation := float32(math.Sqrt(float64(dot(x, x))/float64(r.width) + r.epsilon))
	for j := range x {
		x[j] = x[j]/deviation*r.tensors[layer+".weight"][j] + r.tensors[layer+".bias"][j]
	}
	return x
}

func sumOf(rows [][]float32) []float32 {
	sum := make([]float32, len(rows[0]))
	for _, row := range rows {
		for j, v := range row {
			sum[j] += v
		}
	}
	return sum
}

// dot takes a length that is a multiple of 4. It is nearly all of the reference's time, and only reads.
//
//go:norace
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for i := 0; i < len(a); i += 4 {
		x, y := a[i:i+4:i+4], b[i:i+4:i+4]
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	return s0 + s1 + s2 + s3
}

func cosine(a, b []float32) float64 {
	return float64(dot(a, b)) / math.Sqrt(float64(dot(a, a))*float64(dot(b, b)))
}
