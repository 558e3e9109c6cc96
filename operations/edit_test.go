package operations

import (
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

func TestAnEditKeepsTheLayoutThatThePageHid(t *testing.T) {
	old := &memory.Memory{Text: "Steps:\n  1. make build\n  2. make push\nUse\tblue."}
	for edited, want := range map[string]string{
		"Steps: 1. make build 2. make push Use green.":      "Steps:\n  1. make build\n  2. make push\nUse\tgreen.",
		"Stages: 1. make all 2. make push Avoid blue.":      "Stages:\n  1. make all\n  2. make push\nAvoid\tblue.",
		"Steps: 1. make build Use blue. Then wait.":         "Steps:\n  1. make build\nUse\tblue. Then wait.",
		"New Steps: make build":                             "New Steps:\n  make build",
		"Steps: 1. make build twice 2. make push Use blue.": "Steps:\n  1. make build twice\n  2. make push\nUse\tblue.",
		"Gone.": "Gone.",
	} {
		if got, _ := Edited(old, []Edit{{0, len(old.Text), edited}}, time.Now()); got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}
