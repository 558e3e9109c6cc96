package main

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
	"unicode/utf8"
)

func escaped(text []byte, chunk int) string {
	var out bytes.Buffer
	e := &escaper{w: &out}
	for part := range slices.Chunk(text, chunk) {
		_, _ = e.Write(part) // a Buffer does not fail
	}
	return out.String()
}

func FuzzEscaper(f *testing.F) {
	f.Add("a\x1b[2J\u009b1m\x7f\r\u202eé😀\n", uint8(0))
	f.Add("\xff\x9b\xe2\x80", uint8(1))
	f.Fuzz(func(t *testing.T, text string, chunk uint8) {
		shown := escaped([]byte(text+"\n"), int(chunk)+1)
		if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return isCommand(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%q reaches the terminal", shown)
		}
		if !utf8.ValidString(text) {
			return
		}
		quoted, _ := json.Marshal(text)
		var back string
		if err := json.Unmarshal([]byte(escaped(quoted, int(chunk)+1)), &back); err != nil || back != text {
			t.Errorf("JSON reads back as %q, %v", back, err)
		}
	})
}

func TestExcerpt(t *testing.T) {
	x := strings.Repeat("x", excerptBytes-1)
	for text, want := range map[string]string{
		"two \r\n\tlines": "two lines",
		x + "y":           x + "y",
		x + "yz":          x + "y...",
		x + "é":           x + "...",
	} {
		if got := excerpt(text); got != want {
			t.Errorf("excerpt(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseTime(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		value string
		rule  dayRule
		want  string
	}{
		{"2026-03-29", startOfDay, "2026-03-29T00:00:00+01:00"},
		{"2026-03-29", afterDay, "2026-03-30T00:00:00+02:00"}, // a day of 23 hours
		{"2026-12-31", endOfDay, "2026-12-31T23:59:59.999999+01:00"},
		{"2026-07-14 14:00", afterDay, "2026-07-14T14:00:00+02:00"},
		{"2026-07-14T14:00:05", afterDay, "2026-07-14T14:00:05+02:00"},
		{"2026-07-14 14:00-05:00", afterDay, "2026-07-14T14:00:00-05:00"},
		{"2026-07-14T14:00:00.25Z", afterDay, "2026-07-14T14:00:00.25Z"},
	} {
		if got, err := parseTime(c.value, berlin, c.rule); err != nil || got.Format(time.RFC3339Nano) != c.want {
			t.Errorf("parseTime(%q) = %v, %v, want %s", c.value, got, err, c.want)
		}
	}
}

func FuzzParseTime(f *testing.F) {
	f.Add("0001-01-01T00:00:00Z")
	f.Add("0000-12-31")
	f.Add("2026-02-30")
	f.Fuzz(func(t *testing.T, value string) {
		if got, err := parseTime(value, time.UTC, afterDay); (err == nil) == got.IsZero() {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
