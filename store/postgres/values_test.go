package postgres

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTranslate(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT ?, ?3, ?, ?1":                                 "SELECT $1, $3, $4, $1",
		"SELECT 'why? CROSS it''s', ?":                        "SELECT 'why? CROSS it''s', $1",
		"FROM a INDEXED BY a_b CROSS JOIN b NOT INDEXED ON x": "FROM a  JOIN b  ON x",
		"FROM a CROSS JOIN b x USING (id) CROSS JOIN c WHERE": "FROM a JOIN b x USING (id) CROSS JOIN c WHERE",
	} {
		if got := translate(query); got != want {
			t.Errorf("%s became %s", query, got)
		}
	}
}

func FuzzValuesSurvive(f *testing.F) {
	for _, s := range []string{"", "plain é", "\x00", "\x01Ā", `\u0000\\u0001Ā`, "\xff\xc3", "\uFFFD\x80\x7f"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		stored := escape(s)
		if !utf8.ValidString(stored) || strings.Contains(stored, "\x00") || unescape(stored) != s {
			t.Errorf("%q is stored as %q, and comes back as %q", s, stored, unescape(stored))
		}
		if length := len(stored) - 2*strings.Count(stored, mark); length != len(s) { // as text_bytes reckons
			t.Errorf("%q seems to have %d bytes", s, length)
		}
		if back := fromHalfvec(toHalfvec([]byte(s))); !bytes.Equal(back, []byte(s)) {
			t.Errorf("the vector %q comes back as %q", s, back)
		}

		// The server's reading of a JSON string must match the same string as a parameter.
		encoded, _ := json.Marshal(s)
		var read string
		escaped := jsonEscaper.Replace(string(encoded))
		if err := json.Unmarshal([]byte(escaped), &read); err != nil || utf8.ValidString(s) && read != stored || jsonUnescaper.Replace(escaped) != string(encoded) {
			t.Errorf("%s is stored as %s, error %v", encoded, escaped, err)
		}
	})
}
