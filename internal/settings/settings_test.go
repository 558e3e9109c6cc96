package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// load returns what was set, as "key=value" in order, with the file's folder written as DIR.
func load(t *testing.T, text string, flagged string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var set []string
	all := []*Setting{{Key: "name"}, {Key: "place", Kind: Path}, {Key: "net", Kind: Model}, {Key: "skip", Kind: List}, {Key: "a.max-size", Kind: Number}}
	for _, s := range all {
		if s.Key == flagged {
			s.Origin = Flag
		}
		s.Set = func(value string) error {
			if value == "bad" {
				return os.ErrInvalid
			}
			set = append(set, s.Key+"="+filepath.ToSlash(strings.ReplaceAll(value, dir, "DIR")))
			return nil
		}
	}
	err := Load(path, all)
	return strings.Join(set, " "), err
}

func TestFiles(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	t.Setenv("USERPROFILE", "/home/ada")
	for text, want := range map[string]string{
		"":                     "",
		"\uFEFFname = 'é'\r\n": "name=é",
		"\xff\xfen\x00a\x00m\x00e\x00=\x00'\x00x\x00'\x00": "name=x",
		"[a]\nmax-size = 1_000":                            "a.max-size=1000",
		"a.max-size = 0.5":                                 "a.max-size=0.5",
		"place = 'x/y'\nnet = 'text'":                      "net=text place=DIR/x/y",
		"place = '~/y'\nnet = 'own.gguf'":                  "net=DIR/own.gguf place=/home/ada/y",
		"skip = ['a', 'b']":                                "skip=a skip=b",
	} {
		if got, err := load(t, text, ""); got != want || err != nil {
			t.Errorf("%q set %q, error %v; want %q", text, got, err, want)
		}
	}
}

func TestMistakesNameTheFileAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"nam = 'x'":                     ": nam: there is no such setting; the keys are name, place",
		"[a]\nname = 'x'":               ": a.name: there is no such setting",
		"name = 3":                      ": name: want a text",
		"name = 'bad'":                  ": name: invalid argument",
		"a.max-size = '3'":              ": a.max-size: want a number",
		"skip = 'a'":                    ": skip: want a list",
		"skip = ['a', 1]":               ": skip: want a list",
		`place = "C:\temp"`:             ": place: the path has a control character",
		"\nname = x":                    ": line 2: ",
		"name = 'a'\nname = 'b'":        "name",
		strings.Repeat("#", maxBytes+1): " is longer than",
	} {
		if _, err := load(t, text, ""); err == nil || !strings.Contains(err.Error(), "settings.toml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave the error %v, want %q", text, err, want)
		}
	}
}

func TestFlagsThenEnvironmentThenFile(t *testing.T) {
	t.Setenv("CORTEXT_NAME", "env")
	t.Setenv("CORTEXT_A_MAX_SIZE", "2")
	t.Setenv("CORTEXT_NET", "")
	t.Setenv("CORTEXT_SKIP", "a"+string(os.PathListSeparator)+"b")
	got, err := load(t, "name = 'file'\nnet = 'file'\nskip = ['c']\na.max-size = 3", "name")
	if want := "skip=a skip=b a.max-size=2 net=file skip=c"; got != want || err != nil {
		t.Errorf("set %q, error %v; want %q", got, err, want)
	}
	t.Setenv("CORTEXT_NAME", "bad")
	if _, err := load(t, "", ""); err == nil || !strings.HasPrefix(err.Error(), "$CORTEXT_NAME: ") {
		t.Errorf("error %v", err)
	}
}
