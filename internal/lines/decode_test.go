package lines

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

type record struct {
	memory.Filter
	Text string `json:"text"`
	Time Time   `json:"time"`
	Top  int    `json:"top"`
}

func TestDecode(t *testing.T) {
	r := record{Top: 3}
	if err := Decode([]byte(` {"text": "\ud83d\ude00 \\ud83d \ufffd"} `), &r); err != nil {
		t.Fatal(err)
	}
	if r.Text != "😀 \\ud83d \ufffd" || r.Top != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestDecodeCountsValuesAndNotText(t *testing.T) {
	var v struct{ List []string }
	many := strings.Repeat(`"",`, maxValues+1)
	if err := Decode(fmt.Appendf(nil, `{"list": [%q]}`, many), &v); err != nil {
		t.Error(err)
	}
	if err := Decode(fmt.Appendf(nil, `{"list": [%s""]}`, many), &v); err == nil || !strings.Contains(err.Error(), "values") {
		t.Errorf("got error %v", err)
	}
}

func TestDecodeListsTheFieldsOfTheOuterObject(t *testing.T) {
	var v struct {
		Top   int `json:"top,omitempty"`
		Inner struct {
			A int `json:"a"`
		} `json:"inner"`
		Hidden int `json:"-"`
	}
	for text, want := range map[string]string{`{"limit": 3}`: `unknown field "limit" (known: inner, top)`, `{"inner": {"b": 1}}`: `unknown field "b"`} {
		if err := Decode([]byte(text), &v); err == nil || err.Error() != want {
			t.Errorf("%s: got error %v", text, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"{\"text\": \"secret\xe9\"}":       "not valid UTF-8",
		`"secret"`:                         "not a JSON object",
		`null`:                             "not a JSON object",
		`{"text": "secret\ud83d"}`:         "surrogate",
		`{"text": "\ude00\ud83d"}`:         "surrogate",
		`{"text": secret}`:                 "not valid JSON at byte",
		`{"text": "secret`:                 "ends inside",
		`{"text": "a"} {"secret": 1}`:      "ends at byte 13",
		`{"scoep": "secret"}`:              `unknown field "scoep"`,
		`{"session": 7}`:                   `field "session" has a JSON number where a string belongs`,
		`{"scope": 7}`:                     `field "scope" has a JSON number where a string belongs`,
		`{"tags": "secret"}`:               `field "tags" has a JSON string where a list belongs`,
		`{"meta": "secret"}`:               `field "meta" has a JSON string where an object belongs`,
		`{"top": 1.5}`:                     `field "top" has a JSON number where a whole number belongs`,
		`{"time": "secret"}`:               "RFC 3339",
		`{"time": 1700000000}`:             "RFC 3339",
		`{"time": "2026-07-14 14:00"}`:     "with its offset",
		`{"time": "0001-01-01T00:00:00Z"}`: "RFC 3339",
		`{"scope": ""}`:                    "the scope is empty",
	} {
		err := Decode([]byte(text), new(record))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("Decode(%s) = %v, want %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"text": "\ud83d\ude00\\", "meta": {"a": [1]}}`)
	f.Add(`{"text": "\ud83d\u0041"}`)
	f.Fuzz(func(t *testing.T, text string) {
		r := record{Time: Time{new(time.Time)}}
		if Decode([]byte(text), &r) != nil {
			return
		}
		if !json.Valid([]byte(strings.TrimSpace(text))) {
			t.Error("accepted invalid JSON")
		}
		given := strings.Contains(text, "\ufffd") || strings.Contains(strings.ToLower(text), `\ufffd`)
		if strings.Contains(r.Text, "\ufffd") && !given {
			t.Errorf("altered the text to %q", r.Text)
		}
	})
}
