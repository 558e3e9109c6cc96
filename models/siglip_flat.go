package models

import (
	"context"
	"math"
	"slices"

	"github.com/cortext/cortext/csrc"
)

// In a flat area, as in a screenshot or a clear sky, patches differ only by a faint signal that tells their place. In
// the first block it lies beside values a hundred times as large that tell their colour, and plain 8-bit rounding would
// lose it. This file gives that block more precision.

// faintLimit is the value of an inner activation above which the excess is multiplied apart. Few exceed it.
const faintLimit = 0.5

// fillFirstBlock fills the feed-forward network again. It reads a few channels that carry a patch's mean colour: the
// norm turns these down, and the weights turn them up by as much.
func (n *pictureTower) fillFirstBlock(p *packer) {
	b, width := &n.blocks[0], int(n.Width)
	loudness, mean := make([]float32, width), 0.0
	p.eachRow("v.patch_embd.weight", width, patchValues, func(channel int, row []float32) {
		for colour := range slices.Chunk(row, patchArea) {
			var response float32
			for _, w := range colour {
				response += w * b.feedNorm.Gain[channel]
			}
			loudness[channel] += max(response, -response)
		}
		mean += float64(loudness[channel]) / float64(width)
	})
	weights, biases := p.linear(b.up, "v.blk.0.ffn_up")
	for channel, level := range loudness {
		if float64(level) <= mean {
			continue
		}
		factor := float32(math.Sqrt(float64(level) / mean)) // shares the excess between activations and weights
		b.feedNorm.Gain[channel] /= factor
		b.feedNorm.Bias[channel] /= factor
		for i := channel; i < len(weights); i += width {
			weights[i] *= factor
		}
	}
	b.up.Fill(weights, biases, loudness)

	weights, biases = p.linear(b.down, "v.blk.0.ffn_down")
	for i := range biases {
		biases[i] /= 2 // two products add it
	}
	b.down.Fill(weights, biases, make([]float32, b.down.Inputs))
}

// runFirstBlock advances the patches through the first block. It attends in float32, and its last product takes its
// input in two parts.
func (n *pictureTower) runFirstBlock(ctx context.Context, q *sequence) error {
	b, width := &n.blocks[0], int(n.Width)
	b.attend(q.states, []int{patches}, &q.scratch)
	return q.inChunks(ctx, patches, func(from, to int, s *scratch) {
		x, size := q.states[from*width:to*width], (to-from)*b.up.Outputs
		faint, excess := resize(&s.wide, size), resize(&s.attended, size)
		s.Multiply(faint, b.input(x, b.feedNorm, s), b.up, csrc.GELU)
		clear(excess)
		for i, value := range faint {
			if value > faintLimit {
				faint[i], excess[i] = faintLimit, value-faintLimit
			}
		}
		s.Multiply(x, faint, b.down, csrc.Add)
		s.Multiply(x, excess, b.down, csrc.Add)
	})
}
