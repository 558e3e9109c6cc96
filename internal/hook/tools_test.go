package hook

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/secrets"
)

func described(t *testing.T, tool string, input map[string]string) string {
	t.Helper()
	x, err := secrets.Exclude("/app/hr/**")
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(input)
	line, _ := describe(event{Dir: "/app", Tool: tool, Input: data}, x)
	return line
}

var commands = map[string]string{
	"cd web && pnpm add zod 2>&1 | tail -5":                                  "pnpm add zod",
	"go vet ./...\ngo test -run 'A|B' ./...":                                 "go vet ./...; go test -run 'A|B' ./...",
	`git add -A && git commit -m "Use port 7040"`:                            `git add -A; git commit -m "Use port 7040"`,
	"git commit -m \"$(cat <<'EOF'\nFix the cart\n\nIt was wrong.\nEOF\n)\"": `git commit -m "Fix the cart"`,
	"git branch fix":                                  "git branch fix",
	"for f in *.go; do gofmt -w $f; done":             "gofmt -w $f",
	"cat > a.txt <<'EOF'\ncontent\nEOF":               "cat … > a.txt",
	"echo content >> a.txt":                           "echo … > a.txt",
	"echo content | tee a.txt":                        "tee a.txt",
	"python3 - <<EOF\n$(content)\nEOF":                "python3 -",
	"python3 -c 'content()'":                          "python3 -c …",
	"sed -i 's/old/content/' a.go":                    "sed -i … a.go",
	"API_TOKEN=hunter2hunter2 make deploy":            "make deploy",
	"psql postgres://ada:hunter2@db/app":              "psql postgres://ada:[REDACTED]@db/app",
	"make <private>content</private> all":             "make all",
	"ls -la; cat a.go | grep -n x >/dev/null":         "",
	"git --no-pager log -3 && git status; git branch": "",
	"sed -n 1,20p a.go":                               "",
	"/usr/bin/cortext_cli forget 3":                   "",
	"cp .env.example .env":                            "",
	"rm hr/reviews.md":                                "",
	"make > hr/out":                                   "",
	"make 'unclosed":                                  "",
}

func TestCommands(t *testing.T) {
	for script, want := range commands {
		if want != "" {
			want = "Ran `" + want + "`: Do it"
		}
		if got := described(t, "Bash", map[string]string{"command": script, "description": "Do\nit"}); got != want {
			t.Errorf("%q gave %q, want %q", script, got, want)
		}
	}
}

func TestEdits(t *testing.T) {
	for _, c := range [][3]string{
		{"Edit", "/app/src/a.go", "Edited src/a.go"},
		{"Write", "/etc/hosts", "Wrote /etc/hosts"},
		{"Write", "/app/.env.local", ""},
		{"Edit", "hr/pay.csv", ""},
		{"Read", "/app/a.go", ""},
		{"mcp__cortext__remember", "/app/a.go", ""},
	} {
		if got := described(t, c[0], map[string]string{"file_path": c[1], "content": "content"}); got != c[2] {
			t.Errorf("%s of %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func FuzzCommands(f *testing.F) {
	for script := range commands {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		line := described(t, "Bash", map[string]string{"command": script})
		if strings.ContainsAny(line, "\r\n") || !utf8.ValidString(line) || utf8.RuneCountInString(line) > longestCommand+10 {
			t.Errorf("%q gave %q", script, line)
		}
	})
}
