package cortext

import (
	"fmt"
	"slices"
	"testing"
)

func TestRememberAllReportsWhatIsCommitted(t *testing.T) {
	notes := make([]Note, batchMemories+2)
	for i := range notes {
		notes[i] = Note{Text: fmt.Sprint(i), NoRevise: true}
	}
	notes[0].Text = "<private>done at once</private>"
	var heard []string
	var e *Engine
	e = open(t, Options{Progress: func(task string, done, total int64) {
		stats, err := e.Stats(t.Context(), Filter{})
		heard = append(heard, fmt.Sprintf("%s %d of %d, %d stored, error %v", task, done, total, stats.Memories, err))
	}})
	rememberAll(t, e, notes)
	want := []string{"remembering 513 of 514, 512 stored, error <nil>", "remembering 514 of 514, 513 stored, error <nil>"}
	if !slices.Equal(heard, want) {
		t.Errorf("got %q, want %q", heard, want)
	}
}
