package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func collect(r io.Reader) (got []string) {
	for line, err := range Read(r) {
		switch {
		case err != nil:
			got = append(got, err.Error())
		case line.Err != nil:
			got = append(got, fmt.Sprint(line.Number, "!", line.Err))
		default:
			got = append(got, fmt.Sprintf("%d:%s", line.Number, line.Text))
		}
	}
	return got
}

func TestRead(t *testing.T) {
	for input, want := range map[string][]string{
		"":                                  nil,
		"a\n\n \t\r\n b \r\nc":              {"1:a", "4: b ", "5:c"},
		"\xef\xbb\xbfcaf\xe9\n":             {"1:caf\xe9"},
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00": {"1:é", "2:b"},
		"\xfe\xff\x00\xe9\x00\n":            {"1:é"},
		"\xff\n":                            {"1:\xff"},
		"a\rb\r\r\n\nc\r":                   {"1:a", "2:b", "5:c"},
		"😀":                                 {"1:😀"},
	} {
		if got := collect(iotest.OneByteReader(strings.NewReader(input))); !slices.Equal(got, want) {
			t.Errorf("Read(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestLongLineIsRefusedAlone(t *testing.T) {
	longest := strings.Repeat("x", MaxBytes)
	got := collect(strings.NewReader(longest + "x\n" + longest + "\nend"))
	if !slices.Equal(got, []string{"1!the line is longer than 32 MiB", "2:" + longest, "3:end"}) {
		t.Errorf("got %.40q", got)
	}
}

func TestReadErrorDropsThePartialLine(t *testing.T) {
	got := collect(io.MultiReader(strings.NewReader("a\nhal"), iotest.ErrReader(errors.New("cut"))))
	if want := []string{"1:a", "cut"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortFirstLineDoesNotWait(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go w.Write([]byte("y\n")) //nolint:errcheck // the test hangs without it
	next, stop := iter.Pull2(Read(r))
	defer stop()
	if line, err, _ := next(); err != nil || string(line.Text) != "y" {
		t.Errorf("got %q, %v", line.Text, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("a\r\n\n\xffb"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append([]byte("no mark "), data...)
		var want []string
		for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
			if strings.TrimSpace(line) != "" {
				want = append(want, fmt.Sprintf("%d:%s", i+1, line))
			}
		}
		if got := collect(bytes.NewReader(data)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
