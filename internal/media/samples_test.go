package media

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"
)

// level returns the root mean square, leaving out the ends, where filters ring.
func level(samples []float32) float64 {
	middle, sum := samples[len(samples)/8:len(samples)*7/8], 0.0
	for _, sample := range middle {
		sum += float64(sample * sample)
	}
	return math.Sqrt(sum / float64(len(middle)))
}

func wantSamples(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d samples, want %d", len(got), len(want))
	}
	difference := slices.Clone(got)
	for i := range difference {
		difference[i] -= want[i]
	}
	if l := level(difference); l > tolerance {
		t.Errorf("the samples differ by %.2g, want at most %v", l, tolerance)
	}
}

func converted(samples []float32, rate, channels int) []float32 {
	return must(drain(must(PCM(bytes.NewReader(pack(le, samples)), Format{rate, channels, "f32le"}))))
}

func TestResamplingKeepsTheBandAndNothingElse(t *testing.T) {
	for _, rate := range []int{8000, 11025, 16000, 22050, 44100, 44101, 48000, 192000} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			for _, hertz := range []float64{100, 0.38 * float64(min(rate, SampleRate))} {
				wantSamples(t, converted(tone(hertz, rate, rate), rate, 1), tone(hertz, SampleRate, SampleRate), 3e-4)
			}
			if rate > 20000 {
				wantSamples(t, converted(tone(9500, rate, rate), rate, 1), make([]float32, SampleRate), 1e-4)
			}
		})
	}
}

func TestChannelsAreMixed(t *testing.T) {
	voice := tone(300, SampleRate, SampleRate)
	for _, c := range []struct {
		gains []float32
		want  float32
	}{{[]float32{1, 1}, 1}, {[]float32{0, 1}, 0.5}, {[]float32{1, -1}, 1}, {[]float32{1, -0.8}, 0.9}, {[]float32{0, 0, 1, 1, 1, 0}, 0.5}} {
		var frames, want []float32
		for _, sample := range voice {
			for _, gain := range c.gains {
				frames = append(frames, gain*sample)
			}
			want = append(want, c.want*sample)
		}
		wantSamples(t, converted(frames, SampleRate, len(c.gains)), want, 1e-6)
	}
}

func TestWAVEncodings(t *testing.T) {
	want := tone(440, SampleRate, 5001)
	for _, c := range []struct{ tag, bits uint16 }{{wavInteger, 8}, {wavInteger, 16}, {wavInteger, 24}, {wavInteger, 32}, {wavFloat, 32}, {wavFloat, 64}} {
		var data []byte
		for _, sample := range want {
			switch whole := pack(le, int32(sample*(1<<31))); {
			case c.bits == 64:
				data = append(data, pack(le, float64(sample))...)
			case c.tag == wavFloat:
				data = append(data, pack(le, sample)...)
			case c.bits == 8:
				data = append(data, whole[3]+128)
			default:
				data = append(data, whole[4-c.bits/8:]...)
			}
		}
		plain := pack(le, wavFormat{c.tag, 1, SampleRate, SampleRate * uint32(c.bits/8), c.bits / 8, c.bits})
		extensible := pack(le, uint16(wavExtensible), plain[2:], uint16(22), c.bits, uint32(4), c.tag, make([]byte, 14))
		for _, format := range [][]byte{plain, extensible} {
			file := riff("RIFF", []byte("WAVE"), riff("JUNK", make([]byte, 77)), riff("fmt ", format), riff("data", data), riff("LIST", []byte("INFO")))
			wantSamples(t, loadSamples(t, file), want, max(math.Exp2(1-float64(c.bits)), 1e-7))
		}
	}
}

func TestWAVOfUnknownLength(t *testing.T) {
	want := tone(440, SampleRate, 1000)
	for _, size := range []uint32{0, math.MaxUint32, 0x7ffff000, 0x80000000} {
		wantSamples(t, loadSamples(t, patched(WAV(want), 40, string(pack(le, size)))), want, 2e-5)
	}
	long := patched(patched(WAV(want), 0, "RF64"), 40, "\xff\xff\xff\xff")
	long = slices.Insert(long, riffHeader, riff("ds64", pack(le, uint64(0), uint64(2*len(want)), uint64(0), uint32(0)))...)
	wantSamples(t, loadSamples(t, append(long, riff("LIST")...)), want, 2e-5)
	wantCutsRefused(t, long)
}

const emptyID3, emptyID3v1 = "ID3\x04\x00\x00\x00\x00\x00\x04\x00\x00\x00\x00", "TAG"

func tagged(file []byte) []byte { return pack(be, emptyID3, file, emptyID3v1, make([]byte, 125)) }

func TestFLACMayBeTaggedAndReadAgain(t *testing.T) {
	f := must(open(tagged(flacFile(tone(440, 48000, 4800), 48000))))
	for range 2 {
		wantSamples(t, must(drain(must(f.Samples(t.Context())))), tone(440, SampleRate, 1600), 1e-4)
	}
}

func TestMP3WithoutFFmpeg(t *testing.T) {
	t.Setenv("PATH", "")
	joined := tagged(slices.Concat(make([]byte, 50), silentMP3(4), []byte("junk\xff\xfb\x90\x00junk"), silentMP3(6)))
	wantSamples(t, loadSamples(t, joined), make([]float32, 10*1152/3), 0)
	wantFileRefused(t, patched(silentMP3(10), 21, "Xing\x00\x00\x00\x01\x00\x00\x00\x14"), "truncated")
}

func TestSamplesThatCannotBeSound(t *testing.T) {
	floatWAV := func(samples []float32) []byte {
		return riff("RIFF", []byte("WAVE"), riff("fmt ", pack(le, wavFormat{wavFloat, 1, SampleRate, 0, 4, 32})), riff("data", pack(le, samples)))
	}
	for want, bad := range map[string]float64{"5000 is NaN": math.NaN(), "5000 is -Inf": math.Inf(-1), "divide 16-bit values": 212} {
		samples := append(make([]float32, 5000), float32(bad))
		_, err := FromSamples(samples)
		wantRefusal(t, err, want)
		wantFileRefused(t, floatWAV(samples), want)
	}
	_, err := FromSamples(nil)
	wantRefusal(t, err, "no samples")

	loud := []float32{0.5, 1.2, -3}
	if got := must(drain(must(FromSamples(loud)))); !slices.Equal(got, []float32{0.5, 1, -1}) || loud[1] != 1.2 {
		t.Errorf("got %v from %v", got, loud)
	}
}

func TestPCMDoesNotDependOnHowItArrives(t *testing.T) {
	raw, format := pack(le, tone(440, 44100, 9000), "x"), Format{44100, 1, "f32le"}
	want := must(drain(must(PCM(bytes.NewReader(raw), format))))
	for _, split := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
		if got := must(drain(must(PCM(split(bytes.NewReader(raw)), format)))); len(got) != 3266 || !slices.Equal(got, want) {
			t.Errorf("got %d other samples", len(got))
		}
	}
}

func TestPCMDoesNotWaitForMore(t *testing.T) {
	waiting := errors.New("the reader asked for more")
	feed := io.MultiReader(bytes.NewReader(make([]byte, 961)), iotest.ErrReader(waiting))
	r := must(PCM(feed, Format{48000, 1, "s16le"}))
	// 10 ms came in, of which the filter holds back a little over one.
	if n, err := r.Read(make([]float32, SampleRate)); n < 140 || err != nil {
		t.Errorf("got %d samples, error %v", n, err)
	}
	if _, err := drain(r); !errors.Is(err, waiting) {
		t.Errorf("got %v, want the feed's error", err)
	}
	for format, want := range map[Format]string{{16000, 1, "s16be"}: "unknown PCM encoding", {0, 1, "s16le"}: "0 Hz", {16000, -1, "f32le"}: "-1 channels"} {
		_, err := PCM(feed, format)
		wantRefusal(t, err, want)
	}
}

// endless reads as one block of bytes over and over.
type endless []byte

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestAStreamAllocatesNothingOnceRunning(t *testing.T) {
	r, block := must(PCM(endless(WAV(tone(440, 44100, 9000))), Format{44100, 2, "s16le"})), make([]float32, 4096)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for read := 0; read < 60*SampleRate; {
		read += must(r.Read(block))
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 256<<10 {
		t.Errorf("a minute took %d bytes", used)
	}
}

func BenchmarkMinuteOfStereo(b *testing.B) {
	raw, block := WAV(tone(440, 88200, 60*88200)), make([]float32, SampleRate)
	for b.Loop() {
		r := must(PCM(bytes.NewReader(raw), Format{44100, 2, "s16le"}))
		for err := error(nil); err == nil; {
			_, err = r.Read(block)
		}
	}
}
