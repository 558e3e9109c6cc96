//go:build heavy && linux

package live_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Each benchmark runs once: go test -tags heavy -run - -bench . -benchtime 1x ./tests/live

// BenchmarkDelay times the raising of a note, from the last sample of a question.
func BenchmarkDelay(b *testing.B) {
	measure := func(b *testing.B, listen *job, speak func(sound []byte), pause func()) {
		listen.cli("remember", note)
		sound := listen.speech(question)
		var delays []float64
		for range 9 {
			speak(sound)
			stopped := time.Now()
			var paused sync.WaitGroup
			paused.Go(pause)
			listen.await("  ! ")
			delays = append(delays, time.Since(stopped).Seconds()*1000)
			paused.Wait()
		}
		slices.Sort(delays)
		b.ReportMetric(delays[len(delays)/2], "median-ms")
		b.ReportMetric(slices.Max(delays), "worst-ms")
		listen.interrupt()
	}
	b.Run("microphone", func(b *testing.B) {
		h := newHome(b)
		h.installMicrophone()
		measure(b, h.start(nil, "listen"), h.play, func() {})
	})
	b.Run("PCM", func(b *testing.B) {
		h := newHome(b)
		r, w := h.pipe()
		measure(b, h.start(r, "listen"), func(sound []byte) { pace(w, sound) }, func() { pace(w, hush(2)) })
	})
}

// pace writes a sound as a recorder would, until it ends or w fails.
func pace(w io.Writer, sound []byte) {
	const step = bytesPerSecond / 25
	start := time.Now()
	for at := 0; at < len(sound); at += step {
		end := min(at+step, len(sound))
		time.Sleep(time.Until(start.Add(time.Duration(end) * time.Second / bytesPerSecond)))
		if _, err := w.Write(sound[at:end]); err != nil {
			return
		}
	}
}

func (h *home) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	h.check(err)
	h.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

// BenchmarkIdle gives the share of one core that a feed with nothing in it takes.
func BenchmarkIdle(b *testing.B) {
	const still = "-f lavfi -i smptebars=size=1280x720:rate=30 -vf noise=alls=6:allf=t -t 1 -q:v 5 -f mjpeg -"
	const watched = 15 * time.Second
	measure := func(b *testing.B, j *job) {
		time.Sleep(3 * time.Second) // for the first picture
		before := j.cpu()
		time.Sleep(watched)
		b.ReportMetric(100*(j.cpu()-before).Seconds()/watched.Seconds(), "%cpu")
		j.interrupt()
	}
	b.Run("microphone", func(b *testing.B) {
		h := newHome(b)
		h.installMicrophone()
		measure(b, h.start(nil, "listen"))
	})
	b.Run("PCM", func(b *testing.B) {
		h := newHome(b)
		r, w := h.pipe()
		listen := h.start(r, "listen")
		go pace(w, hush(30))
		measure(b, listen)
	})
	b.Run("MJPEG", func(b *testing.B) {
		h := newHome(b)
		r, w := h.pipe()
		second, camera := h.ffmpeg(still), h.start(r, "camera")
		go func() {
			for ticks := time.Tick(time.Second); ; <-ticks {
				if _, err := w.Write(second); err != nil {
					return
				}
			}
		}()
		measure(b, camera)
	})
	b.Run("camera", func(b *testing.B) {
		h := newHome(b)
		h.ffmpeg(strings.Replace(still, "-q:v 5 -f mjpeg -", "-c:v rawvideo -pix_fmt yuyv422 still.nut", 1))
		h.installCamera("-stream_loop -1 -i still.nut")
		measure(b, h.start(nil, "camera", "--device", cameraDevice))
	})
}

// cpu returns the time that the job and its children have run for.
func (j *job) cpu() (total time.Duration) {
	pid := strconv.Itoa(j.cmd.Process.Pid)
	for _, member := range strings.Fields(string(j.run(nil, "pgrep", "-g", pid))) {
		threads, _ := filepath.Glob("/proc/" + member + "/task/*/schedstat")
		for _, path := range threads {
			var ran time.Duration
			text, err := os.ReadFile(path)
			j.check(err)
			_, err = fmt.Sscan(string(text), &ran)
			j.check(err)
			total += ran
		}
	}
	return total
}

// megabytes returns a figure from the kernel's account of the job's memory.
func (j *job) megabytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", j.cmd.Process.Pid))
	j.check(err)
	_, rest, _ := strings.Cut(string(status), field+":")
	var kB float64
	_, err = fmt.Sscan(rest, &kB)
	j.check(err)
	return kB / 1000
}

// BenchmarkHours replays a feed with a sentence each minute, and gives the memory in use.
func BenchmarkHours(b *testing.B) {
	h := newHome(b)
	r, w := h.pipe()
	listen, quiet := h.start(r, "listen", "--json", "--time", "2026-07-14"), hush(60)
	for minute := 1; minute <= 180; minute++ {
		speech := h.speech(fmt.Sprintf("There are %d letters on the kitchen table.", minute))
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(speech), bytes.NewReader(quiet[len(speech):])))
		h.check(err)
		if listen.await(`"offset"`); minute == 20 || minute%60 == 0 {
			b.ReportMetric(listen.megabytes("VmRSS"), fmt.Sprintf("MB-at-%03d-min", minute))
		}
	}
	w.Close()
	listen.wait()
}
