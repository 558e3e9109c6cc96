//go:build heavy && linux

package live_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/capture"
)

const (
	note     = "The nurse comes on Thursday at ten in the morning."
	question = "Which morning does the nurse come?"
	change   = "Actually, the nurse now comes on Monday, not on Thursday."
)

func says(m cortext.Memory, word string) bool { return strings.Contains(strings.ToLower(m.Text), word) }

func TestAMicrophoneRaisesANoteAndCannotChangeIt(t *testing.T) {
	h := newHome(t)
	h.installMicrophone()
	h.cli("remember", note)
	h.cli("remember", "The spare key is under the blue pot.")
	if list := h.cli("listen", "--list-devices"); !bytes.HasPrefix(list, []byte("* ")) || !bytes.Contains(list, []byte("default")) {
		t.Errorf("the devices are %s", list)
	}
	listen := h.start(nil, "listen")
	ask := func() {
		t.Helper()
		h.play(h.speech(question))
		if raised := listen.await("  ! "); !strings.HasSuffix(raised, note) {
			t.Errorf("raised %s", raised)
		}
	}
	ask()
	h.play(h.speech(change))
	if line := listen.await("Monday"); !strings.Contains(line, "overheard") {
		t.Errorf("printed %s", line)
	}
	ask()
	listen.interrupt()

	for _, m := range h.memories() {
		if heard := m.ID > 2; m.Overheard != heard || !heard && m.SupersededBy != 0 || heard && (m.Source != "microphone" || m.Media.Bytes != 0) {
			t.Errorf("stored %+v", m)
		}
	}
	if h.cli("remember", change); h.memories()[0].SupersededBy == 0 {
		t.Error("the same words do not correct the note even when they are meant")
	}
}

func TestCtrlCKeepsAnOpenUtterance(t *testing.T) {
	h := newHome(t)
	h.installMicrophone()
	listen := h.start(nil, "listen", "--device", "defa")
	h.play(h.speech("Please remember to water the garden before the weekend, and then"))
	listen.interrupt()
	if stored := h.memories(); len(stored) != 1 || !says(stored[0], "garden") {
		t.Errorf("stored %+v", stored)
	}
}

func TestSilenceAndAFanStoreNothing(t *testing.T) {
	h := newHome(t)
	fan := h.ffmpeg("-f lavfi -i anoisesrc=color=brown:amplitude=0.3:seed=1:sample_rate=16000 -t 120 -f s16le -")
	if out := h.run(slices.Concat(hush(60), fan, hush(60)), "cortext_cli", "listen", "--json", "--keep-audio"); len(out) > 0 {
		t.Errorf("the model was given %s", out)
	}
	if stored := h.memories(); len(stored) > 0 {
		t.Errorf("stored %+v", stored)
	}
}

func TestAReplayIsWholeAndTimedByItsPlace(t *testing.T) {
	h := newHome(t)
	words := []string{"garden", "window", "morning"}
	var feed []byte
	for _, word := range words { // one at each minute
		speech := h.speech("I would like to talk about the " + word + ".")
		feed = slices.Concat(feed, hush(60)[len(feed)%(60*bytesPerSecond):], speech)
	}
	feed = h.run(feed, "ffmpeg", strings.Fields("-loglevel error -f s16le -ar 16000 -i - -ar 48000 -ac 2 -f f32le -")...)
	out := h.run(feed, "cortext_cli", "listen", "--rate", "48000", "--channels", "2", "--encoding", "f32le",
		"--time", "2026-07-14 09:00", "--keep-audio", "--json")
	events := decodeAll[event](h, out)
	if len(events) != len(words) {
		t.Fatalf("printed %s", out)
	}
	for i, e := range events {
		m, want := e.Memory, time.Date(2026, 7, 14, 9, 1+i, 0, 0, time.UTC)
		if m == nil || !says(*m, words[i]) || m.Time.Sub(want).Abs() > time.Second/2 || math.Abs(e.Offset-60*float64(i+1)) > 0.5 || m.Media.Bytes == 0 {
			t.Errorf("at %v s, stored %+v", e.Offset, m)
		}
	}
}

func TestAFullDiskLosesNothingOnceThereIsRoom(t *testing.T) {
	h := newHome(t)
	heard, said := io.Pipe()
	listen := h.start(heard, "listen")
	limit := func(bytes uint64) {
		h.check(unix.Prlimit(listen.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(1)
	_, err := said.Write(slices.Concat(h.speech(note), hush(2), h.speech(question), hush(2)))
	h.check(errors.Join(err, said.Close()))
	listen.await("trying again")
	limit(unix.RLIM_INFINITY)
	if listen.wait(); len(h.memories()) != 2 {
		t.Errorf("printed %q", listen.seen)
	}
}

// moveAway copies cortext_cli into the home as "alone", away from its recorder.
func (h *home) moveAway() { h.run(nil, "cp", filepath.Join(bin, "cortext_cli"), "alone") }

// PulseAudio buffers without end, so a script plays the recorder that overruns.
func TestGapsAreCounted(t *testing.T) {
	h := newHome(t)
	h.moveAway()
	h.check(os.WriteFile(filepath.Join(h.dir, capture.Recorder), []byte(`#!/bin/sh
[ $# = 0 ] && exec echo '[{"id": "0", "name": "mock", "default": true, "rate": 16000}]'
printf '%s\n' "`+capture.Overrun+`" "ALSA lib: noise" "`+capture.Overrun+`" >&2
head -c 3200 /dev/zero
`), 0o700))
	if out, err := h.command("./alone", "listen").CombinedOutput(); err != nil || !bytes.Contains(out, []byte("2 gaps")) || bytes.Contains(out, []byte("ALSA")) {
		t.Errorf("got %v and %s", err, out)
	}
}

func TestALostMicrophoneIsAnError(t *testing.T) {
	h := newHome(t)
	h.installMicrophone()
	listen := h.start(nil, "listen")
	h.run(nil, "pactl", "unload-module", "module-null-sink")
	listen.await("cortext_cli: cortext_mic: ")
	if listen.cmd.Wait() == nil {
		t.Error("it succeeded")
	}
}

func TestRefusalsComeBeforeAStoreIsMade(t *testing.T) {
	h := newHome(t)
	h.installMicrophone()
	h.ffmpeg("-f lavfi -i sine -t 1 tone.wav")
	h.check(os.WriteFile(filepath.Join(h.dir, "junk.mp4"), []byte("junk"), 0o600))
	h.moveAway()
	for command, want := range map[string]string{
		"cortext_cli listen --device nonesuch": `there is no microphone "nonesuch"`,
		"cortext_cli listen - --encoding s16":  `unknown PCM encoding "s16"`,
		"cortext_cli listen - --rate 16":       "the sample rate is 16 Hz",
		"cortext_cli listen --time 2026-07-14": "--time is for a recording",
		"cortext_cli listen tone.wav":          "remember --file",
		"cortext_cli camera missing.mp4":       "no such file",
		"cortext_cli camera junk.mp4":          "Invalid data",
		"cortext_cli camera tone.wav":          "holds no video",
		"cortext_cli camera - --fps NaN":       "want a number",
		"env PATH=/none ./alone listen":        "install PortAudio",
		"env PATH=/none ./alone camera":        "needs ffmpeg",
	} {
		words := strings.Fields(command)
		if out, err := h.command(words[0], words[1:]...).CombinedOutput(); err == nil || !bytes.Contains(out, []byte(want)) {
			t.Errorf("%s: got %v and %s", command, err, out)
		}
	}
	if _, err := os.Stat(filepath.Join(h.dir, "memory.db")); err == nil {
		t.Error("a store was made")
	}
}
