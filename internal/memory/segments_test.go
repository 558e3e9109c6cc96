package memory

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
)

func TestScopeFromJSON(t *testing.T) {
	for value, want := range map[string]string{
		`"work/acme"`:              "work/acme",
		`["users", 42, -7]`:        "users/42/-7",
		`["users", "a/b", "a%2F"]`: "users/a%2Fb/a%252F",
		`[".", "..", "...", " "]`:  "%2E/%2E%2E/.../%20",
		`["Zoë@x.org", "a\u0000"]`: "Zoë@x.org/a%00",
		`["<private>"]`:            "%3Cprivate>",

		`null`: "", `""`: "", `[]`: "", `[""]`: "", `["", ""]`: "", `["users", ""]`: "", `["users", null]`: "",
		`["users", 1.5]`: "", `["users", true]`: "", `[["users"]]`: "", `7`: "",
	} {
		var s Scope
		if err := json.Unmarshal([]byte(value), &s); (err != nil) != (want == "") || err == nil && s.String() != want {
			t.Errorf("%s gave %q and the error %v, want %q", value, s, err, want)
		}
	}
}

// FuzzScopeFrom checks that the segments can be read back, and so that no others give their scope.
func FuzzScopeFrom(f *testing.F) {
	for _, id := range []string{"", "/", "..", " .", "%2F", "\xff", "\ufffd", "a\u00a0\n"} {
		f.Add(id, id)
		f.Add("users", id)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		s := ScopeFrom(first, second)
		if err := s.Validate(); len(s.String()) <= MaxScopeBytes && (err != nil) != (first == "" || second == "") {
			t.Fatalf("scope %q has the error %v", s, err)
		} else if err != nil {
			return
		}
		head, tail, _ := strings.Cut(s.String(), "/")
		head, _ = url.PathUnescape(head)
		if got, _ := url.PathUnescape(tail); head != first || got != second || strings.Contains(tail, "/") {
			t.Errorf("scope %q reads back as %q and %q", s, head, got)
		}
	})
}
