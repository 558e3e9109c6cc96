package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	transcript = regexp.MustCompile("(?s)```console\n(.*?)```")
	// What depends on the day, the machine or its kernels.
	incidental = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d|\d+ ms|"total_ms":[\d.]+|(rel|sal|coherence) \d\.\d\d`)
)

// Each page's transcripts run in order, in a folder and a store of their own.
func TestTranscriptsInTheDocsAreTrue(t *testing.T) {
	for _, page := range []string{"start", "cli", "ask", "context", "loop"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(filepath.Join("../../docs", page+".md"))
			blocks := transcript.FindAllStringSubmatch(string(text), -1)
			if len(blocks) == 0 {
				t.Fatalf("no transcript, error %v", err)
			}
			dir, vars := t.TempDir(), environment(t)
			for _, block := range blocks {
				for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
					line, want, _ := strings.Cut(step, "\n")
					cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
					cmd.Dir, cmd.Env = dir, vars
					got, err := cmd.CombinedOutput()
					if err != nil || steady(string(got)) != steady(want) {
						t.Errorf("$ %s\ngot:\n%s\nwant:\n%s\nerror %v", line, got, want, err)
					}
				}
			}
		})
	}
}

func steady(output string) string { return strings.TrimSpace(incidental.ReplaceAllString(output, "_")) }
