package capture

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cortext/cortext/internal/media"
)

var mono = media.Format{Rate: 16000, Channels: 1, Encoding: "s16le"}

// remark is two seconds in that format. Someone speaks from 0.5 to 1 s.
var remark = func() []byte {
	samples := make([]int16, 2*mono.Rate)
	for i := range mono.Rate / 2 {
		s := float64(i) / float64(mono.Rate)
		samples[mono.Rate/2+i] = int16(5000 * math.Sin(2*math.Pi*400*s) * math.Sin(4*math.Pi*s))
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, samples)
	return raw
}()

// play returns a pipe through which parts come, each after a delay. It then closes,
// after waiting for any hold.
func play(hold <-chan struct{}, delay time.Duration, parts ...[]byte) io.Reader {
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		for _, part := range parts {
			time.Sleep(delay)
			_, _ = w.Write(part)
		}
		if hold != nil {
			<-hold
		}
	}()
	return r
}

func pcm(t *testing.T, r io.Reader) Source {
	t.Helper()
	s, err := PCM(r, mono)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// collect runs a source, and takes work over each event.
func collect(ctx context.Context, t *testing.T, s Source, work time.Duration) (events []Event, losses Losses) {
	t.Helper()
	losses, err := s.Run(ctx, func() {}, func(e Event, _ Losses) error {
		events = append(events, e)
		if work > 0 {
			time.Sleep(work)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return events, losses
}

func TestAReplayLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const remarks = 4 * queueEvents
		events, losses := collect(t.Context(), t, pcm(t, bytes.NewReader(bytes.Repeat(remark, remarks))), time.Minute)
		if len(events) != remarks || losses != (Losses{}) {
			t.Fatalf("got %d events and %+v", len(events), losses)
		}
		for i, e := range events {
			if lead := time.Duration(i)*2*time.Second + time.Second/2 - e.Offset; lead < 0 || lead > time.Second/2 {
				t.Errorf("event %d is at %v", i, e.Offset)
			}
			if i > 0 && !e.Time.After(events[i-1].Time) {
				t.Errorf("event %d is dated before the last", i)
			}
		}
	})
}

func TestALiveFeedDropsAndDoesNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const remarks = 3 * queueEvents
		start := time.Now()
		live := play(nil, time.Second/4, slices.Collect(slices.Chunk(bytes.Repeat(remark, remarks), len(remark)/8))...)
		events, losses := collect(t.Context(), t, pcm(t, live), 20*time.Second)
		if losses.Dropped == 0 || len(events)+int(losses.Dropped) != remarks {
			t.Errorf("got %d events and %+v", len(events), losses)
		}
		for _, e := range events { // a feed that had been held up would fall behind the clock
			if e.Time.Sub(start.Add(e.Offset)).Abs() > time.Second/4 {
				t.Fatalf("the event at %v is dated %v after the start", e.Offset, e.Time.Sub(start))
			}
		}
	})
}

func TestTheClockDatesWhatFollowsAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		events, _ := collect(t.Context(), t, pcm(t, play(nil, time.Hour, remark, remark)), 0)
		if len(events) != 2 || events[1].Time.Sub(start).Round(time.Minute) != 2*time.Hour {
			t.Errorf("got %d events, or the second has the wrong time", len(events))
		}
	})
}

func TestAFileEndedWhenItWasWritten(t *testing.T) {
	written := time.Date(2026, 7, 14, 9, 0, 0, 0, time.UTC)
	open := func(content []byte) *os.File {
		path := filepath.Join(t.TempDir(), "feed")
		if err := errors.Join(os.WriteFile(path, content, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}
	for _, s := range []Source{
		pcm(t, open(bytes.Repeat(remark, 2))),
		MJPEG(open(slices.Concat(shot(0), shot(1))), 2*time.Second, 0),
	} {
		events, _ := collect(t.Context(), t, s, 0)
		if len(events) != 2 || !events[1].Time.Equal(written.Add(events[1].Offset-4*time.Second)) {
			t.Errorf("got %d events from a start at %v", len(events), s.Start)
		}
	}
}

func TestStoppingKeepsTheQueueAndTheOpenUtterance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		feed := append(bytes.Repeat(remark, 5), remark[:len(remark)/2]...)
		if events, _ := collect(ctx, t, pcm(t, play(t.Context().Done(), 0, feed)), time.Minute); len(events) != 6 {
			t.Errorf("got %d events", len(events))
		}
	})
}

func TestAPausedPipeEndsItsUtterance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		heard := errors.New("heard")
		s := pcm(t, play(t.Context().Done(), 0, remark[:len(remark)/2]))
		if _, err := s.Run(t.Context(), func() {}, func(Event, Losses) error { return heard }); !errors.Is(err, heard) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBadSoundIsRefusedAfterTheGood(t *testing.T) {
	var floats []byte
	for raw := range slices.Chunk(remark, 2) {
		floats = binary.LittleEndian.AppendUint32(floats, math.Float32bits(float32(int16(binary.LittleEndian.Uint16(raw)))/32768))
	}
	for want, c := range map[string]struct {
		feed   []byte
		events int
	}{
		"is NaN":          {slices.Concat(floats, floats[:4*4096*2], binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(math.NaN())))), 1},
		"is WAV, not raw": {media.WAV(make([]float32, 100)), 0},
	} {
		s, err := PCM(bytes.NewReader(c.feed), media.Format{Rate: 16000, Channels: 1, Encoding: "f32le"})
		if err != nil {
			t.Fatal(err)
		}
		events := 0
		_, err = s.Run(t.Context(), func() {}, func(Event, Losses) error { events++; return nil })
		if err == nil || !strings.Contains(err.Error(), want) || events != c.events {
			t.Errorf("got %d events and %v, want %q", events, err, want)
		}
	}
}
