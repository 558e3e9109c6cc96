package transcript

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	// windowSamples is a little less than the model reads. The silence that follows tells it that the last words are
	// whole; otherwise it leaves them for a next window.
	windowSamples = 28 * rate
	// utteranceSamples is room for most single remarks, which then need none for a whole window.
	utteranceSamples = 5 * rate
	// cutBlocks is how much of the end of a full window is searched for a pause.
	cutBlocks = 12 * blocksPerSecond
)

// A Reader supplies 16 kHz mono samples, and io.EOF after the last.
type Reader interface {
	Read(samples []float32) (int, error)
}

// Windows passes all of a recording to use, in windows that end at pauses and do not overlap. How the reader divides
// the samples makes no difference. A window is valid only during the call.
func Windows(r Reader, use func(window []float32) error) error {
	buffer := make([]float32, 0, utteranceSamples)
	for idle := 0; ; {
		if len(buffer) == cap(buffer) {
			buffer = slices.Grow(buffer, windowSamples-len(buffer))
		}
		n, err := r.Read(buffer[len(buffer):min(cap(buffer), windowSamples)])
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("read samples: %w", err)
		}
		buffer = buffer[:len(buffer)+n]
		if i := slices.IndexFunc(buffer[len(buffer)-n:], isNotFinite); i >= 0 {
			return fmt.Errorf("a sample is %g, want a finite number", buffer[len(buffer)-n+i])
		}
		if n > 0 {
			idle = 0
		} else if idle++; idle > mostIdleReads {
			return fmt.Errorf("read samples: %w", io.ErrNoProgress)
		}
		if len(buffer) == windowSamples {
			cut := measure(buffer).quietest(windowSamples/blockSamples-cutBlocks/2, cutBlocks/2) * blockSamples
			if err := use(buffer[:cut]); err != nil {
				return err
			}
			buffer = slices.Delete(buffer, 0, cut)
		}
		if err != nil {
			return use(buffer)
		}
	}
}

// mostIdleReads is the number of empty reads in a row that are put up with, as in package bufio.
const mostIdleReads = 100

func isNotFinite(sample float32) bool { return !(math.Abs(float64(sample)) <= math.MaxFloat32) }
