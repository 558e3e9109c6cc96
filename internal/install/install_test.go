package install

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

var (
	first  = Command{`/opt/it's "here" $HOME/é/cortext_cli`, []string{"--db", `C:\my notes\memory.db`}}
	second = Command{"/usr/bin/renamed", nil}

	formats = map[string]format{
		"hooks":        hooks{},
		"direct hooks": hooks{direct: true},
		"server":       jsonServer{words: []string{"mcp"}, typed: true, comments: true},
		"toml":         tomlServer{},
	}

	plainJSON = []string{
		"", "\n", "{}", "{ }\n", "{\n}\n", "\uFEFF{}\r\n", `{"a":1.50,"b":1e3,"c":"\u00e9<"}`,
		"{\r\n\t\"z\": 12345678901234567890,\r\n\t\"a\": [1,\r\n 2]\r\n}",
		"\uFEFF{\n    \"hooks\": {},\n    \"mcpServers\": { }\n}\n",
		`{"hooks": {"Stop": [], "Other": []}, "mcpServers": {"other": {"command": "x"}}}`,
		"{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"other hook | tee log\"}]}\n    ]\n  }\n}\n",
	}
	commentedJSON = []string{
		"// top\n{}\n", "{ // none\n}", "{\n  \"mcpServers\": {\n    // none yet\n  }\n}", "{\"a\": 1 /* c */}",
		"{\n  \"mcpServers\": {\n    \"x\": {}, // last\n  },\n}\n", "{\r\n  \"a\": 1 // why \r\n}\r\n",
	}
	tomlTexts = []string{
		"", "\n", "# only a comment", "model = 'o3' # why\n", "\uFEFFa = 0x10\r\n\r\n[b]\r\nc = nan\r\n", "[mcp_servers]\n\n\n",
		"[mcp_servers.other]\ncommand = \"x\"\nargs = [\n  'a', # c\n]", "note = '''\n[mcp_servers.cortext]\n'''\n", "mcp_servers.other.command = 'x'\n",
	}
)

// agentWith returns an agent with one file, which holds text.
func agentWith(t *testing.T, f format, text string) (Agent, string) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	path := filepath.Join(home, "config")
	must(t, os.WriteFile(path, []byte(text), 0o640))
	return Agent{Name: "agent", files: []file{{path, f}}}, path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// apply installs a command, or uninstalls if there is none.
func apply(t *testing.T, a Agent, c *Command) Change {
	t.Helper()
	changes, err := a.Uninstall()
	if c != nil {
		changes, err = a.Install(*c)
	}
	must(t, err)
	must(t, Apply(changes))
	return changes[0]
}

func roundTrip(t *testing.T, a Agent, path, text string) {
	t.Helper()
	if change := apply(t, a, nil); change.Action != "keep" {
		t.Fatalf("uninstalling from %q would %s it", text, change.Action)
	}
	for _, c := range []Command{first, second} {
		got := apply(t, a, &c).Commands
		if len(got) != 1 || got[0].Program != c.Program || !reflect.DeepEqual(append([]string(nil), got[0].Args[1:]...), c.Args) {
			t.Fatalf("installed %q into %q, and read back %q", c, text, got)
		}
		if change := apply(t, a, &c); change.Action != "keep" {
			t.Fatalf("installing again into %q would %s it", text, change.Action)
		}
	}
	apply(t, a, nil)
	if got := contentOf(t, path); got != text {
		t.Fatalf("uninstalling left\n%q, want\n%q", got, text)
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, texts := range map[string][]string{"hooks": plainJSON, "direct hooks": plainJSON, "server": append(commentedJSON, plainJSON...), "toml": tomlTexts} {
		for _, text := range texts {
			a, path := agentWith(t, formats[name], text)
			roundTrip(t, a, path, text)
			apply(t, a, &first)
			if got := contentOf(t, path); strings.Contains(text, "\r\n") && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
				t.Errorf("%s: mixed line endings in %q", name, got)
			}
		}
	}
}

// Whatever a format accepts, it gives back.
func FuzzFormats(f *testing.F) {
	for _, text := range append(append(tomlTexts, commentedJSON...), plainJSON...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, format := range formats {
			filled := vacancies{}
			added, err := format.add(text, first, filled)
			if err != nil || strings.Contains(text, entryName) || strings.Contains(text, statusMessage) {
				continue
			}
			if got, err := format.remove(added, filled); got != text || err != nil {
				t.Errorf("%s: %q became %q and then %q, error %v", name, text, added, got, err)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"hooks", "{\n\"a\": 1", "not valid JSON: line 2"},
		{"hooks", "[]", "not a JSON object"},
		{"hooks", `{"a": 1,}`, "trailing comma"},
		{"hooks", `{"hooks": null}`, `"hooks" is not an object`},
		{"hooks", `{"hooks": {"Stop": {}}}`, `"hooks.Stop" is not an array`},
		{"hooks", `{"hooks": {}, "hooks": {}}`, `"hooks" twice`},
		{"server", "\xff\xfe{\x00}\x00", "not valid JSON"},
		{"server", `{"mcpServers": []}`, "not an object"},
		{"server", `{"mcpServers": {"cortext": {"url": "x"}}}`, "rename or remove"},
		{"toml", "a = 1\nb = ", "not valid TOML: line 2"},
		{"toml", "mcp_servers = {x = {command = 'y'}}", "cannot be edited safely"},
		{"toml", "[mcp_servers]\ncortext = {command = 'y', args = ['mcp']}", "cannot be edited safely"},
		{"toml", "[mcp_servers.cortext]\nurl = 'x'", "rename or remove"},
	} {
		a, path := agentWith(t, formats[c.format], c.text)
		if _, err := a.Install(first); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: error %v, want %q and the path", c.text, err, c.want)
		}
	}
}

func TestWhatTheUserAddsStays(t *testing.T) {
	for _, c := range []struct{ format, text, moved, removed string }{
		{
			"server",
			"{\"mcpServers\": {\n \"cortext\": {\"command\": \"old\", \"env\": {\"A\": \"1\"}, \"args\": [\"mcp\"]},\n \"b\": {}\n}}",
			"{\"mcpServers\": {\n \"cortext\": {\"command\": \"/usr/bin/renamed\", \"env\": {\"A\": \"1\"}, \"args\": [\"mcp\"]},\n \"b\": {}\n}}",
			"{\"mcpServers\": {\n \"b\": {}\n}}",
		},
		{
			"toml",
			"a = 1\n\n[mcp_servers.'cortext']\ncommand = 'old' # c\nargs = [\n'mcp', '-x',\n]\n\n[mcp_servers.cortext.env]\nA = '1'\n\n# mine\n[z]\n",
			"a = 1\n\n[mcp_servers.'cortext']\ncommand = \"/usr/bin/renamed\" # c\nargs = [\"mcp\"]\n\n[mcp_servers.cortext.env]\nA = '1'\n\n# mine\n[z]\n",
			"a = 1\n\n# mine\n[z]\n",
		},
		{
			"hooks",
			`{"hooks":{"Stop":[{"hooks":[{"command":"cortext_cli hook"},{"command":"mine"}]}]}}`, "",
			`{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`,
		},
	} {
		a, path := agentWith(t, formats[c.format], c.text)
		if apply(t, a, &second); c.moved != "" && contentOf(t, path) != c.moved {
			t.Errorf("installing gave %q, want %q", contentOf(t, path), c.moved)
		}
		if apply(t, a, nil); contentOf(t, path) != c.removed {
			t.Errorf("uninstalling gave %q, want %q", contentOf(t, path), c.removed)
		}
	}
}

func TestLinksAndModesStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	a, link := agentWith(t, hooks{}, `{"a": 1}`)
	target := filepath.Join(filepath.Dir(link), "dotfile")
	must(t, os.Rename(link, target))
	must(t, os.Symlink("dotfile", link))
	apply(t, a, &first)
	if info, _ := os.Lstat(target); info.Mode() != 0o640 || !strings.Contains(contentOf(t, target), "SessionStart") {
		t.Errorf("the link's target has mode %v and holds %s", info.Mode(), contentOf(t, target))
	}

	must(t, os.Chmod(target, 0o440))
	if _, err := a.Uninstall(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file gave the error %v", err)
	}

	must(t, os.Remove(target))
	if got := apply(t, a, &first).Action + apply(t, a, nil).Action; got != "createdelete" {
		t.Errorf("a link to no file gave %q", got)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Error(err)
	}
}

func TestAFileThatChangesMeanwhileUndoesAll(t *testing.T) {
	a, path := agentWith(t, hooks{}, "{}")
	a.files = append(a.files, file{path + "2", tomlServer{}})
	changes, err := a.Install(first)
	must(t, err)
	must(t, os.WriteFile(path+"2", []byte("a = 1"), 0o600))
	if err := Apply(changes); err == nil || contentOf(t, path) != "{}" || contentOf(t, path+"2") != "a = 1" {
		t.Errorf("error %v, and the files hold %q and %q", err, contentOf(t, path), contentOf(t, path+"2"))
	}
}
