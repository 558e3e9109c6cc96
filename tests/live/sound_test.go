//go:build heavy && linux

package live_test

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// Sound is mono s16le at 16 kHz.
const bytesPerSecond = 32000

// speech returns a sentence, with no silence at its end.
func (h *home) speech(text string) []byte {
	h.Helper()
	h.check(os.WriteFile(filepath.Join(h.dir, "speech.txt"), []byte(text), 0o600))
	return h.ffmpeg("-f lavfi -i flite=textfile=speech.txt:voice=rms -af areverse,silenceremove=1:start_threshold=-45dB,areverse -ar 16000 -f s16le -")
}

// hush returns the faint hiss of an empty room.
func hush(seconds float64) (sound []byte) {
	r := rand.New(rand.NewPCG(1, 1))
	for range int(seconds * bytesPerSecond / 2) {
		sound = binary.LittleEndian.AppendUint16(sound, uint16(int16(20*r.NormFloat64())))
	}
	return sound
}

// installMicrophone starts a sound server of the home's own, and makes what play
// plays the only thing that ALSA, and so PortAudio, can record.
func (h *home) installMicrophone() {
	h.Helper()
	sockets, err := os.MkdirTemp("", "pulse") // a socket's path must be short
	h.check(err)
	h.Cleanup(func() { os.RemoveAll(sockets) })
	socket, alsa := filepath.Join(sockets, "native"), filepath.Join(h.dir, "alsa.conf")
	h.check(os.WriteFile(alsa, []byte(`pcm.default { type pulse; device "room.monitor" }`), 0o600))
	h.env = append(h.env, "PULSE_SERVER=unix:"+socket, "PULSE_COOKIE="+filepath.Join(sockets, "cookie"), "ALSA_CONFIG_PATH="+alsa,
		"JACK_DEFAULT_SERVER="+filepath.Base(sockets))

	server := h.command("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket, "-L", "module-null-sink sink_name=room norewinds=1")
	server.Env = append(server.Env, "HOME="+sockets, "XDG_RUNTIME_DIR="+sockets, "XDG_CONFIG_HOME="+sockets)
	h.check(server.Start())
	h.Cleanup(func() { _ = server.Wait() }) // the test's context kills it
	for deadline := time.Now().Add(patience); h.command("pactl", "get-sink-mute", "room").Run() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatal("pulseaudio did not start")
		}
	}
}

// play returns when the microphone has been played a sound.
func (h *home) play(sound []byte) {
	h.Helper()
	h.run(sound, "pacat", "--device=room", "--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=200")
}
