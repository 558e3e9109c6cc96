//go:build heavy

package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
)

// transcode has ffmpeg make a file. The last of the options is its name.
func transcode(t *testing.T, input []byte, options string) []byte {
	t.Helper()
	arguments := strings.Fields("-loglevel error -i pipe:0 " + options)
	cmd := exec.CommandContext(t.Context(), "ffmpeg", arguments...)
	cmd.Dir, cmd.Stdin = t.TempDir(), bytes.NewReader(input)
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg %s: %v\n%s", options, err, log)
	}
	return must(os.ReadFile(filepath.Join(cmd.Dir, arguments[len(arguments)-1])))
}

// wantTone allows for the delay, padding and noise of a lossy codec.
func wantTone(t *testing.T, got []float32, hertz float64, seconds int) {
	t.Helper()
	if extra := len(got) - seconds*SampleRate; extra < -100 || extra > SampleRate/4 {
		t.Fatalf("got %d samples for %d s", len(got), seconds)
	}
	var sine, cosine float64
	for i, sample := range got[len(got)-SampleRate*3/2:][:SampleRate] {
		s, c := math.Sincos(2 * math.Pi * hertz * float64(i) / SampleRate)
		sine, cosine = sine+s*float64(sample), cosine+c*float64(sample)
	}
	// ffmpeg makes stereo from mono 3 dB quieter in some versions.
	if amplitude := 2 * math.Hypot(sine, cosine) / SampleRate; amplitude < 0.3 || amplitude > 0.55 || level(got) > 0.75*amplitude {
		t.Errorf("the tone has amplitude %.3f, and the whole a level of %.3f", amplitude, level(got))
	}
}

func TestAudioFormats(t *testing.T) {
	const seconds = 8 // enough that ffmpeg cannot go back within its buffer
	wav := WAV(tone(440, SampleRate, seconds*SampleRate))
	for _, options := range []string{
		"-ar 48000 -codec:a alac index-last.m4a", "-ar 44100 -ac 2 -movflags faststart index-first.m4a", "-codec:a aac android.3gp",
		"-movflags empty_moov -frag_duration 900000 fragments.mp4", "adts.aac",
		"-ar 44100 -ac 2 stereo.mp3", "-ar 22050 -q:a 4 variable.mp3", "-ar 8000 low.mp3", "-ar 44100 layer.mp2",
		"-codec:a libvorbis vorbis.ogg", "-codec:a libopus opus.ogg", "recording.webm", "-live 1 live.webm",
		"-ar 96000 -ac 2 -sample_fmt s32 deep.flac", "-ar 24000 speech.flac",
		"-codec:a pcm_mulaw mulaw.wav", "-codec:a adpcm_ima_wav adpcm.wav", "plain.aiff", "-codec:a pcm_s16le compressed.aifc",
	} {
		t.Run(options[strings.LastIndex(options, " ")+1:], func(t *testing.T) {
			file := transcode(t, wav, options)
			wantTone(t, loadSamples(t, file), 440, seconds)
			wantCutsRefused(t, file)
		})
	}
}

func TestMP3ByTheLibrary(t *testing.T) {
	wav := WAV(tone(440, SampleRate, 2*SampleRate))
	stereo, mono, low := transcode(t, wav, "-ar 44100 -ac 2 a.mp3"), transcode(t, wav, "-ar 22050 -q:a 4 a.mp3"), transcode(t, wav, "-ar 8000 a.mp3")
	t.Setenv("PATH", "")
	wantTone(t, loadSamples(t, stereo), 440, 2)
	wantTone(t, loadSamples(t, mono), 440, 2)
	wantFileRefused(t, low, "needs ffmpeg")
}

func TestAMR(t *testing.T) {
	const frames = 50 // of 20 ms
	file := append([]byte("#!AMR\n"), bytes.Repeat(append([]byte{0x3c}, make([]byte, 31)...), frames)...)
	if got := len(loadSamples(t, file)); got != SampleRate {
		t.Errorf("got %d samples", got)
	}
	wantCutsRefused(t, file)
}

func TestAGlitchIsPassedOverAndDamageIsNot(t *testing.T) {
	wav := WAV(tone(440, SampleRate, 8*SampleRate))
	memo, note := transcode(t, wav, "-ar 48000 a.m4a"), transcode(t, wav, "a.opus")
	first := bytes.Index(memo, []byte("mdat")) + 4
	if got := len(loadSamples(t, tagged(patched(memo, first, "\x11\x90\xff\xff"))[len(emptyID3):])); got < 7*SampleRate {
		t.Errorf("got %d samples", got)
	}
	for want, file := range map[bool][]byte{false: memo, true: patched(memo, first, "\x11\x90\xff\xff")} {
		f, err := open(file)
		if err != nil {
			t.Fatal(err)
		}
		r, err := f.Samples(t.Context())
		for buffer := make([]float32, SampleRate); err == nil; {
			_, err = r.Read(buffer)
		}
		if !errors.Is(err, io.EOF) || r.Skipped() != want || r.Close() != nil {
			t.Errorf("ended with %v, and want skipped to be %v", err, want)
		}
	}
	for _, file := range [][]byte{memo, note} {
		wantFileRefused(t, patched(file, len(file)/3, strings.Repeat("\x55", len(file)/20)), "damaged")
	}
}

func TestVideoIsRefused(t *testing.T) {
	for _, name := range []string{"a.mp4", "a.webm", "a.mov"} {
		_, err := open(transcode(t, PNG(scene(32, 32)), name))
		wantRefusal(t, err, "is a video")
	}
}

func TestRarerPictureFormats(t *testing.T) {
	want := scene(128, 96)
	for options, tolerance := range map[string]float64{
		"-lossless 1 exact.webp": 0, "-quality 95 lossy.webp": 2.5, "-vf tpad=stop=1 -codec:v libwebp_anim -quality 95 animated.webp": 2.5,
		"-cpu-used 8 -crf 5 -pix_fmt yuv420p still.avif": 2.5,
		"-cpu-used 8 -crf 5 -vf scale=out_range=full:out_color_matrix=bt709 -colorspace bt709 -color_range pc -pix_fmt yuv444p10le deep.avif": 2.5,
	} {
		t.Run(options[strings.LastIndex(options, " ")+1:], func(t *testing.T) {
			file := transcode(t, PNG(want), options)
			wantAlike(t, loadPicture(t, file), want, tolerance)
			wantCutsRefused(t, file)
		})
	}
}

func TestTransparencyInRarerFormats(t *testing.T) {
	logo := imaging.Paste(image.NewNRGBA(image.Rect(0, 0, 64, 64)), imaging.New(32, 32, color.Black), image.Pt(16, 16))
	for _, options := range []string{"-codec:v libwebp still.webp", "-codec:v libwebp_anim cropped.webp", "-map 0 -map 0 -filter:v:0 format=yuv420p -filter:v:1 alphaextract -cpu-used 8 -crf 5 a.avif"} {
		wantAlike(t, Square(loadPicture(t, transcode(t, PNG(logo), options)), 16), Square(logo, 16), 1)
	}
}

func TestTiledHEIC(t *testing.T) {
	want, tile := scene(150, 100), image.Pt(64, 64)
	var config []byte
	var tiles [][]byte
	for i := range 6 {
		part := imaging.Paste(imaging.New(tile.X, tile.Y, color.Black), want, image.Pt(-i%3*tile.X, -i/3*tile.Y))
		video := transcode(t, PNG(part), "-codec:v libx265 -x265-params log-level=none:info=0 -preset ultrafast -crf 8 -pix_fmt yuv420p a.mp4")
		body := func(name string) []byte {
			at := bytes.Index(video, []byte(name)) - 4
			return video[at+8 : at+int(be.Uint32(video[at:]))]
		}
		config, tiles = body("hvcC"), append(tiles, body("mdat"))
	}
	for name, c := range map[string]struct {
		transforms [][]byte
		want       image.Image
	}{
		"plain":    {nil, want},
		"portrait": {[][]byte{box("irot", byte(3))}, imaging.Rotate270(want)},
		"selfie":   {[][]byte{box("irot", byte(1)), box("imir", byte(0))}, imaging.FlipV(imaging.Rotate90(want))},
		"cropped":  {[][]byte{box("clap", []int32{101, 1, 60, 1, -49, 2, 10, 1})}, want.SubImage(image.Rect(0, 30, 101, 90))},
	} {
		t.Run(name, func(t *testing.T) {
			got := loadPicture(t, heifFile(want.Rect.Size(), tile, config, tiles, c.transforms...))
			wantAlike(t, got, c.want, 3)
			wantAlike(t, Square(got, 16), Square(c.want, 16), 3)
		})
	}
	tiles[4] = pack(be, uint32(3), "\x4e\x01\x80") // a unit that holds no picture
	wantFileRefused(t, heifFile(want.Rect.Size(), tile, config, tiles), "truncated")
}

func TestFFmpegIsConfinedToItsPipes(t *testing.T) {
	p := must(demuxer("aac").start(t.Context(), bytes.NewReader(WAV(make([]float32, 100))), "-f", "s16le"))
	defer p.stop()
	if _, err := io.ReadAll(p); err == nil {
		t.Error("the content chose the demuxer")
	}
	if options := strings.Join(demuxer("mov").options(), " "); !strings.HasSuffix(options, "-protocol_whitelist pipe -f mov -i pipe:0") {
		t.Errorf("got the options %s", options)
	}
}

// The input never ends, so these return only if ffmpeg is killed.
func TestFFmpegIsKilled(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	start := func() SampleReader {
		feed := io.MultiReader(bytes.NewReader(WAV(nil)), endless(make([]byte, 4096)))
		r := must(newStream(guard(ctx, "WAV", must(demuxer("wav").decodeStream(ctx, feed)))))
		must(r.Read(make([]float32, 1)))
		return r
	}
	if err := start().Close(); err != nil {
		t.Error(err)
	}
	p := must(demuxer("s16le").start(ctx, endless(make([]byte, 4096)), "-f", "null"))
	r := start()
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("the temporary folder holds %v", left)
	}
	cancel()
	if _, err := drain(r); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	if err := p.wait(); err == nil {
		t.Error("ffmpeg ended of itself")
	}
}
