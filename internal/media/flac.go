package media

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/mewkiz/flac"
)

func decodeFLAC(ctx context.Context, r *io.SectionReader) (track, error) {
	stream, err := flac.New(buffered(r))
	if err != nil {
		return track{}, err
	}
	info := stream.Info
	decoded := track{rate: int(info.SampleRate), channels: int(info.NChannels), frames: int64(info.NSamples)}
	// The library reads no more than 24 bits, and at these rates logs a line for every frame.
	if info.BitsPerSample > 24 || info.SampleRate == 24000 || info.SampleRate == 176400 {
		other, err := demuxer("flac").decode(ctx, r)
		other.frames = decoded.frames
		return other, err
	}
	var block []float32
	var taken int64
	decoded.next = func() ([]float32, error) {
		if decoded.frames > 0 && taken >= decoded.frames {
			return nil, io.EOF // a tag may follow
		}
		frame, err := stream.Next()
		if err != nil {
			return nil, err
		}
		if frame.BitsPerSample == 0 {
			frame.BitsPerSample = info.BitsPerSample
		}
		if frame.Channels.Count() != decoded.channels || frame.SampleRate != 0 && frame.SampleRate != info.SampleRate {
			return nil, errors.New("its rate or channels change")
		}
		if err := frame.Parse(); errors.Is(err, io.EOF) {
			return nil, errTruncated
		} else if err != nil {
			return nil, err
		}
		size, scale := int(frame.BlockSize)*decoded.channels, 1/float32(int(1)<<(frame.BitsPerSample-1))
		block = slices.Grow(block[:0], size)[:size]
		for channel, subframe := range frame.Subframes {
			for i, sample := range subframe.Samples {
				block[i*decoded.channels+channel] = float32(sample) * scale
			}
		}
		taken += int64(frame.BlockSize)
		return block, nil
	}
	return decoded, nil
}
