package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

// shot returns the JPEG of a scene that is like no other seed's.
func shot(seed int) []byte {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	picture := image.NewRGBA(image.Rect(0, 0, 16, 16))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(r.IntN(256))
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, nil)
	return file.Bytes()
}

const testFPS = 10

func still(seed int, seconds float64) [][]byte {
	return slices.Repeat([][]byte{shot(seed)}, int(seconds*testFPS))
}

func motion(seconds float64) (frames [][]byte) {
	for i := range int(seconds * testFPS) {
		frames = append(frames, shot(1000+i))
	}
	return frames
}

func watch(t *testing.T, frames ...[][]byte) ([]Event, Losses) {
	t.Helper()
	s := MJPEG(bytes.NewReader(bytes.Join(slices.Concat(frames...), nil)), time.Second/testFPS, 10*time.Second)
	s.Start = time.Unix(1e9, 0)
	return collect(t.Context(), t, s, 0)
}

func wantShots(t *testing.T, events []Event, seeds ...int) {
	t.Helper()
	if !slices.EqualFunc(events, seeds, func(e Event, seed int) bool { return bytes.Equal(e.JPEG, shot(seed)) }) {
		t.Errorf("got %d pictures, want those of %v", len(events), seeds)
	}
}

func TestOnlySettledScenesAreKept(t *testing.T) {
	events, _ := watch(t, motion(1), still(1, 60), motion(1), still(1, 5), motion(1), still(2, 1), still(3, 5), still(4, 0.1))
	wantShots(t, events, 1, 2, 3, 4)
	if got := events[1].Offset; got != 68500*time.Millisecond {
		t.Errorf("the second is at %v", got)
	}
}

func TestMotionIsKeptAtABoundedRate(t *testing.T) {
	events, _ := watch(t, motion(300), still(1, 20))
	if want := burstPictures + 30; len(events) < want-2 || len(events) > want+2 {
		t.Fatalf("got %d pictures, want about %d", len(events), want)
	}
	if last := events[len(events)-1]; !bytes.Equal(last.JPEG, shot(1)) || last.Offset > 311*time.Second {
		t.Errorf("the scene that followed was not kept within an interval, but at %v", last.Offset)
	}
}

func TestASceneThatNeverRestsSlowsDown(t *testing.T) {
	const interval, frames = 10 * time.Second, 1200
	s := MJPEG(bytes.NewReader(slices.Repeat(slices.Concat(shot(1), shot(2), shot(3), shot(4), shot(5)), frames/5)), interval, interval)
	s.Start = time.Unix(1e9, 0)
	events, _ := collect(t.Context(), t, s, 0)
	if want := restlessPictures + frames/restlessFactor; len(events) < want-2 || len(events) > want+2 {
		t.Errorf("got %d pictures, want about %d", len(events), want)
	}
}

func TestSlidesNeedNotSettle(t *testing.T) {
	events, _ := collect(t.Context(), t, MJPEG(bytes.NewReader(slices.Concat(shot(1), shot(2), shot(2), shot(3), shot(4))), time.Second, 0), 0)
	wantShots(t, events, 1, 2, 3, 4)
}

func TestACameraThatSendsOnlyChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		events, _ := collect(ctx, t, MJPEG(play(ctx.Done(), time.Minute, shot(1), shot(2), shot(3)), time.Second/30, 10*time.Second), 0)
		wantShots(t, events, 1, 2, 3)
	})
}

func TestDamagedPicturesAreCountedAndSkipped(t *testing.T) {
	cut, empty := shot(5)[:len(shot(5))-20], []byte{0xFF, 0xD8, 0xFF, 0xD9}
	events, losses := watch(t, [][]byte{empty, cut}, still(1, 2), [][]byte{cut})
	if wantShots(t, events, 1); losses.Damaged != 2 {
		t.Errorf("got %+v", losses)
	}
	_, err := MJPEG(strings.NewReader("not a picture"), time.Second, 0).Run(t.Context(), func() {}, nil)
	if err == nil || !strings.Contains(err.Error(), "no picture") {
		t.Errorf("got %v", err)
	}
}

func TestSplitter(t *testing.T) {
	plain := shot(1)
	size := len(shot(2)) + 2
	withThumbnail := slices.Concat(plain[:2], []byte{0xFF, 0xE1, byte(size >> 8), byte(size)}, shot(2), plain[2:])
	withoutTables := bytes.Replace(plain, standardTables(), nil, 1)
	endless := slices.Concat(plain[:len(plain)-2], make([]byte, maxJPEGBytes))
	if len(withoutTables) == len(plain) {
		t.Fatal("the tables are still there")
	}
	for name, c := range map[string]struct {
		r    io.Reader
		want []byte
	}{
		"byte by byte": {iotest.OneByteReader(bytes.NewReader(plain)), plain},
		"multipart":    {strings.NewReader("--frame\r\n\xff\r\n\r\n\xff" + string(plain) + "\r\n--frame"), plain},
		"a thumbnail":  {bytes.NewReader(withThumbnail), withThumbnail},
		"a webcam's":   {bytes.NewReader(withoutTables), plain},
		"too large":    {bytes.NewReader(slices.Concat(endless, plain[len(plain)-2:], plain)), plain},
	} {
		s := newSplitter(c.r, func() {})
		if got, err := s.next(); err != nil || !bytes.Equal(got.jpeg, c.want) {
			t.Errorf("%s: got %d bytes and %v, want %d", name, len(got.jpeg), err, len(c.want))
		}
		if _, err := s.next(); !errors.Is(err, io.EOF) {
			t.Errorf("%s: then got %v", name, err)
		}
	}
}

func FuzzY4M(f *testing.F) {
	f.Add("YUV4MPEG2 W3 H1 F2:1 C420jpeg\nFRAME\nyyyuuvvFRAME\nyyy")
	f.Add("YUV4MPEG2 W99999999999 H-1\nFRAME\n")
	f.Fuzz(func(t *testing.T, text string) {
		frames, pixels := &y4m{r: bufio.NewReader(strings.NewReader(text))}, 0
		for next, err := frames.next(); err == nil; next, err = frames.next() {
			pixels += next.picture.Bounds().Dx() * next.picture.Bounds().Dy()
		}
		if pixels > len(text) {
			t.Errorf("%d bytes gave %d pixels", len(text), pixels)
		}
	})
}

func FuzzSplitter(f *testing.F) {
	f.Add(shot(1))
	f.Add(shot(1)[:100])
	good := shot(2)
	f.Fuzz(func(t *testing.T, junk []byte) {
		// Junk can claim no more than one segment of what follows it.
		s := newSplitter(bytes.NewReader(slices.Concat(junk, make([]byte, 1<<16), good)), func() {})
		var last frame
		for next, err := s.next(); err == nil; next, err = s.next() {
			last = next
		}
		if !bytes.Equal(last.jpeg, good) {
			t.Error("the picture after the junk was lost")
		}
	})
}
