package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(file []byte) (*File, error) { return Open(bytes.NewReader(file), int64(len(file))) }

func drain(r SampleReader) (all []float32, err error) {
	defer r.Close()
	block := make([]float32, 1000)
	for err == nil {
		var n int
		n, err = r.Read(block)
		all = append(all, block[:n]...)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

// load decodes a whole file of either kind.
func load(ctx context.Context, file []byte) (image.Image, []float32, error) {
	f, err := open(file)
	if err != nil {
		return nil, nil, err
	}
	if f.Kind == Picture {
		picture, err := f.Picture(ctx)
		return picture, nil, err
	}
	r, err := f.Samples(ctx)
	if err != nil {
		return nil, nil, err
	}
	samples, err := drain(r)
	return nil, samples, err
}

func loadPicture(t *testing.T, file []byte) image.Image {
	t.Helper()
	picture, _, err := load(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func loadSamples(t *testing.T, file []byte) []float32 {
	t.Helper()
	_, samples, err := load(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func wantRefusal(t *testing.T, err error, phrase string) {
	t.Helper()
	if !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want a refusal that says %q", err, phrase)
	}
}

func wantFileRefused(t *testing.T, file []byte, phrase string) {
	t.Helper()
	_, _, err := load(t.Context(), file)
	wantRefusal(t, err, phrase)
}

// wantCutsRefused cuts the file at a few places, none of them a round number.
func wantCutsRefused(t *testing.T, file []byte) {
	t.Helper()
	for _, share := range []int{13, 53, 89} {
		wantFileRefused(t, file[:len(file)*share/101|1], "truncated")
	}
}

func patched(file []byte, offset int, with string) []byte {
	file = slices.Clone(file)
	copy(file[offset:], with)
	return file
}

// sampleFiles returns files of each format that can be made without ffmpeg.
func sampleFiles() map[string][]byte {
	files := pictureFiles(scene(96, 64))
	files["wav"] = WAV(tone(440, SampleRate, 4000))
	files["flac"] = flacFile(tone(440, 44100, 4000), 44100)
	files["mp3"] = silentMP3(10)
	return files
}

func TestOpenSaysWhatAFileIs(t *testing.T) {
	for file, want := range map[string]string{
		"":                         "empty",
		"Dear Anna,\n":             "text/plain",
		"%PDF-1.7\n":               "application/pdf",
		"\x00\x01\x02\x03\x04\x05": "any known format",
		"8BPS\x00\x01\x00\x00\x00\x00\x00\x00\x00\x03": "convert the file to JPEG",
		"#EXTM3U\nother.wav\n":                         "not a picture or audio",
		"ffconcat version 1.0\nfile other.wav\n":       "not a picture or audio",
		"ID3\x03\x00\x00\x00\x00\x7f\x7f":              "truncated",
		string(mp4File("vide", 0)):                     "video",
	} {
		_, err := open([]byte(file))
		wantRefusal(t, err, want)
	}
}

func TestAFileIsOfOneKind(t *testing.T) {
	files := sampleFiles()
	_, err := must(open(files["wav"])).Picture(t.Context())
	wantRefusal(t, err, "WAV audio")
	_, err = must(open(files["png"])).Samples(t.Context())
	wantRefusal(t, err, "PNG picture")
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	t.Setenv("PATH", "")
	for name, file := range sampleFiles() {
		t.Run(name, func(t *testing.T) {
			if _, _, err := load(t.Context(), file); err != nil {
				t.Fatal(err)
			}
			wantCutsRefused(t, file)
			if name != "tiff" { // which ends with its print resolution
				wantFileRefused(t, file[:len(file)-9], "truncated")
			}
		})
	}
}

func TestFalseHeadersCostLittle(t *testing.T) {
	t.Setenv("PATH", "")
	files := sampleFiles()
	jpegSize := bytes.Index(files["jpeg"], []byte("\xff\xc0")) + 5
	for _, c := range []struct {
		file []byte
		want string
	}{
		{patched(files["jpeg"], jpegSize, "\xff\xff\xff\xff"), "65535x65535 pixels is too large"},
		{patched(files["jpeg"], jpegSize, "\x3f\x00\x3f\x00"), "truncated"},
		{resizedPNG(files["png"], 1<<20, 1), "too large"},
		{resizedPNG(files["png"], 16000, 16000), "truncated"},
		{patched(files["gif"], 6, "\xff\xff\xff\xff"), "too large"},
		{patched(files["bmp"], 18, "\x00\x30\x00\x00\x00\x30\x00\x00"), "truncated"},
		{heifFile(image.Pt(60000, 60000), image.Pt(60000, 60000), nil, [][]byte{{1}}), "too large"},
		{heifFile(image.Pt(1024, 512), image.Pt(512, 512), nil, [][]byte{{1}}), "2x1 has 1 tiles"},
		{patched(files["wav"], 22, "\xff\xff"), "65535 channels"},
		{patched(files["wav"], 22, "\x00\x00"), "0 channels"},
		{patched(files["wav"], 24, "\x01\x00\x00\x00"), "1 Hz"},
		{patched(files["wav"], 24, "\xff\xff\xff\xff"), "4294967295 Hz"},
		{patched(files["wav"], 34, "\x00\x00"), "0 bits"},
		{patched(files["wav"], 16, "\xf0\xff\xff\xff"), "truncated"},
		{patched(files["wav"], 40, "\x00\x00\x00\xf0"), "truncated"},
		{patched(files["flac"], 21, "\xff\xff\xff\xff\xff"), "100 hours"},
		{patched(files["flac"], 22, "\x00\x01\x00\x00"), "truncated"},
		{WAV(nil), "no samples"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantFileRefused(t, c.file, c.want)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
			t.Errorf("refusing with %q took %d bytes", c.want, used)
		}
	}
}

func TestWithoutFFmpegTheErrorNamesTheFormat(t *testing.T) {
	t.Setenv("PATH", "")
	hevcConfig := make([]byte, 23)
	for name, file := range map[string][]byte{
		"M4A":      mp4File("soun", 0),
		"HEIC":     heifFile(image.Pt(64, 64), image.Pt(64, 64), hevcConfig, [][]byte{{1, 0}}),
		"AMR":      []byte("#!AMR\n\x7c"),
		"Ogg Opus": []byte("OggS" + strings.Repeat("\x00", 22) + "\x01\x09OpusHead\x01"),
		"WAV":      patched(WAV(make([]float32, 8)), 20, "\x07"),
	} {
		wantFileRefused(t, file, "this "+name+" file needs ffmpeg")
	}
}

func TestDates(t *testing.T) {
	photo := func(entries map[uint16]string) []byte { return jpegWithEXIF(scene(8, 8), exifBlock(le, 1, entries)) }
	local := time.Date(2024, 5, 6, 7, 8, 9, 0, time.Local)
	broadcast := slices.Insert(WAV(make([]float32, 8)), riffHeader, riff("bext", make([]byte, 320), []byte("2024-05-0607:08:09"))...)
	for name, c := range map[string]struct {
		file []byte
		want time.Time
	}{
		"offset":      {photo(map[uint16]string{0x9003: "2024:05:06 07:08:09", 0x9011: "-03:30"}), time.Date(2024, 5, 6, 7, 8, 9, 0, time.FixedZone("", -12600))},
		"local":       {photo(map[uint16]string{0x9003: "2024:05:06 07:08:09", 0x9011: "   :  "}), local},
		"taken first": {photo(map[uint16]string{0x9003: "2024:05:06 07:08:09", 0x0132: "2025:01:02 00:00:00"}), local},
		"blank":       {photo(map[uint16]string{0x9003: "0000:00:00 00:00:00", 0x9004: "2024:05:06 07:08:09"}), local},
		"unset clock": {photo(map[uint16]string{0x9003: "1970:01:01 00:02:11"}), time.Time{}},
		"none":        {photo(nil), time.Time{}},
		"voice memo":  {mp4File("soun", uint32(local.Unix()+2082844800)), local},
		"undated M4A": {mp4File("soun", 0), time.Time{}},
		"broadcast":   {broadcast, local},
	} {
		if got := must(open(c.file)).Time; got.Format(time.RFC3339) != c.want.Format(time.RFC3339) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// A failing reader serves a file until it is given an error.
type failing struct {
	*bytes.Reader
	err error
}

func (f *failing) ReadAt(p []byte, offset int64) (int, error) {
	if f.err != nil {
		return 0, f.err
	}
	return f.Reader.ReadAt(p, offset)
}

func TestOutsideFailuresAreNotBlamedOnTheFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, file := range sampleFiles() {
		if _, _, err := load(cancelled, file); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", name, err)
		}
		disk := &failing{Reader: bytes.NewReader(file)}
		f := must(Open(disk, disk.Size()))
		disk.err = errors.New("input/output error")
		_, err := f.Picture(t.Context())
		if f.Kind == Audio {
			_, err = f.Samples(t.Context())
		}
		if !errors.Is(err, disk.err) || errors.Is(err, memory.ErrInvalid) {
			t.Errorf("%s, on a failing disk: got %v", name, err)
		}
	}
}

func TestAPanicBecomesARefusal(t *testing.T) {
	_, err := decode(t.Context(), "PNG", func() (int, error) { panic("index out of range") })
	wantRefusal(t, err, "cannot decode the PNG file")
}

func FuzzOpen(f *testing.F) {
	f.Setenv("PATH", "")
	for _, file := range pictureFiles(scene(4, 4)) {
		f.Add(file)
	}
	f.Add(WAV(tone(440, SampleRate, 20)))
	f.Add(flacFile(tone(440, 8000, 20), 8000))
	f.Add(silentMP3(2))
	f.Add(mp4File("soun", 1))
	f.Add(jpegWithEXIF(scene(4, 4), exifBlock(be, 6, map[uint16]string{0x9003: "2024:05:06 07:08:09"})))
	f.Add(heifFile(image.Pt(100, 60), image.Pt(64, 64), make([]byte, 23), [][]byte{{1, 0}, {1, 0}}, box("irot", []byte{1})))
	f.Fuzz(func(t *testing.T, file []byte) {
		picture, samples, err := load(t.Context(), file)
		switch {
		case err != nil && !errors.Is(err, memory.ErrInvalid):
			t.Fatal(err)
		case picture != nil && !Square(picture, 8).Opaque():
			t.Fatal("the square is not opaque")
		case slices.ContainsFunc(samples, func(s float32) bool { return !(s >= -1 && s <= 1) }):
			t.Fatal("a sample lies outside -1..1")
		}
	})
}
