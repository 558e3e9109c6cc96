package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/mel"
)

const (
	// stateSamples is the audio that one hidden state stands for: 20 ms.
	stateSamples = 2 * mel.Hop
	// windowStates is the length of every input that Whisper was trained on: 30 s.
	windowStates = 1500
	// taps is the number of frames that a convolution reads.
	taps = 3
	// dynamicRange is how far below the loudest band, in powers of ten, Whisper tells bands apart.
	dynamicRange = 8
	// The loudest band of a recording at an ordinary volume lies between these. Any other is brought there, since Whisper
	// takes faint speech for background.
	leastPeak, mostPeak = 1, 2.5
)

// A speechEncoder is Whisper's first network: samples in, a hidden state for every 20 ms out.
type speechEncoder struct {
	packed
	convolutions [2]csrc.Matrix // over the frames in turn, padded with zeros to a size that the kernels take
	positions    []float32
	blocks       []block
	norm         csrc.Norm
	usual        soundScale
}

// whisperShape reads the shape of one of the two networks.
func whisperShape(p *packer, network, tensors string) shape {
	s := p.shape("whisper", "whisper."+network+".")
	s.Positions = p.rows(tensors + "position_embd.weight")
	p.fail(s.checkBank())
	return s
}

func (*speechEncoder) describe(p *packer) (shape, []byte) {
	s := whisperShape(p, "encoder", "enc.")
	if s.Positions != windowStates {
		p.fail(fmt.Errorf("encoder has %d positions, want %d", s.Positions, windowStates))
	}
	return s, nil
}

func (n *speechEncoder) sections(c *carver) {
	n.convolutions = [2]csrc.Matrix{c.matrix(roundUp(taps*mel.Bands, csrc.WidthUnit), c.Width), c.matrix(taps*c.Width, c.Width)}
	n.positions, n.blocks, n.norm = c.rows(windowStates), c.blocks(true), c.norm()
	n.usual = carveSoundScale(c)
}

func roundUp(n, unit int32) int32 { return (n + unit - 1) / unit * unit }

func (n *speechEncoder) fill(p *packer) {
	fillConvolution(p, "enc.conv1", n.convolutions[0], mel.Bands)
	fillConvolution(p, "enc.conv2", n.convolutions[1], int(n.Width))
	p.floats("enc.position_embd.weight", n.positions, int(n.Width))
	p.blocks("enc.", n.blocks)
	p.norm("enc.output_norm", n.norm)
	if p.err == nil {
		p.fail(n.calibrate())
	}
}

// fillConvolution reorders each output's weights from [channel][tap] to [tap][channel].
func fillConvolution(p *packer, layer string, m csrc.Matrix, channels int) {
	weights, biases, peaks := make([]float32, m.Outputs*m.Inputs), make([]float32, m.Outputs), make([]float32, m.Inputs)
	p.eachRow(layer+".weight", m.Outputs, channels*taps, func(output int, row []float32) {
		for i, w := range row {
			input := i%taps*channels + i/taps
			weights[output*m.Inputs+input], peaks[input] = w, max(peaks[input], w, -w)
		}
	})
	p.floats(layer+".bias", biases, m.Outputs)
	m.Fill(weights, biases, peaks)
}

// An encoding is the memory for one pass through the encoder.
type encoding struct {
	sequence
	frames, convolved []float32
}

// forward takes the samples, padded with silence to so many states, through the given blocks, into e.states.
func (n *speechEncoder) forward(ctx context.Context, e *encoding, samples []float32, states int, blocks []block) error {
	if err := e.spectrogram(ctx, samples, 2*states); err != nil {
		return err
	}
	width := int(n.Width)
	convolved, x := resize(&e.convolved, 2*states*width), resize(&e.states, states*width)
	err := e.inChunks(ctx, 2*states, func(from, to int, s *scratch) {
		convolve(convolved[from*width:to*width], e.frames, mel.Bands, from, 1, n.convolutions[0], s)
	})
	if err != nil {
		return err
	}
	err = e.inChunks(ctx, states, func(from, to int, s *scratch) {
		convolve(x[from*width:to*width], convolved, width, 2*from, 2, n.convolutions[1], s)
		for i := from * width; i < to*width; i++ {
			x[i] += n.positions[i]
		}
	})
	if err != nil {
		return err
	}
	return e.run(ctx, blocks)
}

// spectrogram fills e.frames with so many frames, scaled as Whisper expects.
func (e *encoding) spectrogram(ctx context.Context, samples []float32, count int) error {
	frames, heard := resize(&e.frames, count*mel.Bands), min(mel.Frames(len(samples)), count)
	err := e.inChunks(ctx, heard, func(from, to int, _ *scratch) {
		mel.Fill(frames[from*mel.Bands:to*mel.Bands], samples, from)
	})
	if err != nil {
		return err
	}
	loudest := slices.Max(frames[:heard*mel.Bands])
	floor, gain := loudest-dynamicRange, min(max(loudest, leastPeak), mostPeak)-loudest
	for i, level := range frames {
		if i >= heard*mel.Bands || level < floor {
			level = floor
		}
		frames[i] = (level+gain)/4 + 1
	}
	return nil
}

// convolve fills out with the GELU of a convolution over rows of the given width. Its first row is centred on the row
// first of in, and each further one a stride later.
func convolve(out, in []float32, width, first, stride int, m csrc.Matrix, s *scratch) {
	patches := resize(&s.wide, len(out)/m.Outputs*m.Inputs)
	clear(patches)
	start := (first - taps/2) * width
	for patch := range slices.Chunk(patches, m.Inputs) {
		copy(patch[max(-start, 0):], in[max(start, 0):min(start+taps*width, len(in))])
		start += stride * width
	}
	s.Multiply(out, patches, m, csrc.GELU)
}

// encode leaves in e.states what the decoder reads of a window that starts with the samples. Less padding would be
// faster, but makes the decoder repeat itself and mistake noise for speech.
func (n *speechEncoder) encode(ctx context.Context, e *encoding, samples []float32) error {
	if err := n.forward(ctx, e, samples, windowStates, n.blocks); err != nil {
		return err
	}
	n.norm.Apply(e.states, e.states)
	return nil
}
