package cortext

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stocked returns the path of a closed store with a few segments, and the word that finds each memory.
func stocked(t *testing.T) (path string, words []string) {
	path, d := newPath(t), newDice(1)
	e := openAt(t, path, Options{sizes: tiny})
	var notes []Note
	for i := range 50 {
		words = append(words, d.coin())
		notes = append(notes, Note{Text: words[i] + " " + d.prose(4+300*(1-min(i, 1))), Key: oneIn(d, 5, "k"), NoRevise: true})
	}
	rememberAll(t, e, notes) // the first has several passages
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	return path, words
}

func TestCheckFindsAndRepairMends(t *testing.T) {
	source, words := stocked(t)
	sound, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	const firstBlock = "(SELECT min(id) FROM blocks)"
	for name, c := range map[string]struct{ damage, problem string }{
		"lost header":    {"DELETE FROM blocks WHERE id = " + firstBlock, "block 0 of index segment"},
		"lost block":     {"DELETE FROM blocks WHERE id = (SELECT max(id) FROM blocks)", "missing or altered"},
		"altered block":  {"UPDATE blocks SET data = zeroblob(length(data)) WHERE id = 1 + " + firstBlock, "block 1 of index segment"},
		"swapped block":  {"UPDATE blocks SET data = (SELECT data FROM blocks WHERE id = 1 + " + firstBlock + ") WHERE id = " + firstBlock, "index segment"},
		"stray block":    {"INSERT INTO blocks (id, data) VALUES (999 << 20, x'00')", "belongs to no index segment"},
		"lost segment":   {"DELETE FROM segments WHERE id = (SELECT min(id) FROM segments)", "does not match its memories"},
		"moved segment":  {"UPDATE segments SET last_id = last_id - 1", "does not match its memories"},
		"lost vector":    {"DELETE FROM passages WHERE id = 7 << 20", "memory 7 lacks a usable vector"},
		"short vector":   {"UPDATE passages SET vector = x'01' WHERE id = 7 << 20", "memory 7 lacks a usable vector"},
		"first passage":  {"DELETE FROM passages WHERE id = 1 << 20", "memory 1 lacks a usable vector"},
		"last passage":   {"DELETE FROM passages WHERE id = (SELECT max(id) FROM passages WHERE id < 2 << 20)", "memory 1 lacks a usable vector"},
		"stray passage":  {"INSERT INTO passages (id, start, end, vector) SELECT 999 << 20, start, end, vector FROM passages LIMIT 1", "belongs to no memory"},
		"stray edge":     {"INSERT INTO edges (old, new, origin, confidence, undone) VALUES (1, 999, 'judge', 1, false)", "edge from 1 to 999"},
		"backward edge":  {"INSERT INTO edges (old, new, origin, confidence, undone) VALUES (2, 1, 'judge', 1, false)", "edge from 2 to 1"},
		"lost key edges": {"DELETE FROM edges", "next version"},
		"stray mark":     {"INSERT INTO unrevised (id) VALUES (999)", "unrevised refers to no memory"},
		"edited text":    {"UPDATE memories SET text = text || ' again' WHERE id = 9", "changed from outside"},
		"edited label":   {"UPDATE memories SET kind = 'todo' WHERE id = 9", "does not match its memories"},
		"stale SQL index": {
			"PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(scope, time)', '(scope, time DESC)')", "SQLite: ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			if err := os.WriteFile(path, sound, 0o600); err != nil {
				t.Fatal(err)
			}
			tamper(t, path, c.damage)
			e := openAt(t, path, Options{sizes: tiny})
			if problems, err := e.Check(t.Context()); err != nil || !strings.Contains(strings.Join(problems, "\n"), c.problem) {
				t.Errorf("got %q, error %v, want %q", problems, err, c.problem)
			}
			if _, err := e.Recall(t.Context(), Query{Text: words[6]}); err != nil && !errors.Is(err, ErrDamaged) {
				t.Errorf("recall: got error %v, want none or ErrDamaged", err)
			}
			if err := e.Reindex(t.Context(), ""); err != nil {
				t.Fatal(err)
			}
			for _, word := range words[:10] {
				if !finds(t, e, word) {
					t.Errorf("%s is not found after the repair", word)
				}
			}
		})
	}
}

func TestATornFileIsReportedAsDamaged(t *testing.T) {
	path, _ := stocked(t)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clear(data[len(data)*3/4:])
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	e := openAt(t, path, Options{})
	defer e.Close() // before the check at teardown
	if problems, err := e.Check(t.Context()); err != nil || len(problems) == 0 {
		t.Errorf("check: got %q, error %v", problems, err)
	}
	if err := e.Reindex(t.Context(), ""); !errors.Is(err, ErrDamaged) {
		t.Errorf("repair: got error %v", err)
	}
}

// otherModel returns a copy of the text model with one weight changed. It moves
// the model cache, so that the copy's packed form is thrown away with the test.
func otherModel(t *testing.T) string {
	text, err := FetchModel(t.Context(), "text", Options{})
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	t.Setenv("CORTEXT_MODEL_CACHE_DIR", cache)
	data, err := os.ReadFile(text)
	if err == nil {
		err = os.WriteFile(filepath.Join(cache, filepath.Base(text)), data, 0o600)
	}
	other := filepath.Join(cache, "other.gguf")
	if err == nil {
		data[len(data)*3/4|1] ^= 0x80 // the sign of a 16-bit weight in one of the layers
		err = os.WriteFile(other, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return other
}

func TestAnotherModelIsRefusedUntilReindex(t *testing.T) {
	path, words := stocked(t)
	other, ctx := otherModel(t), t.Context()
	untouched(t, path, func() {
		_, err := Open(ctx, path, Options{Model: other})
		if requireRefusal(t, err, "another model: text ("); !errors.Is(err, ErrOtherModel) {
			t.Errorf("%v is not ErrOtherModel", err)
		}
	})

	interrupted, interrupt := context.WithCancel(ctx)
	converter := openAt(t, path, Options{Progress: func(string, int64, int64) { interrupt() }})
	follower, insistent := openAt(t, path, Options{}), openAt(t, path, Options{Model: "text"})
	query := Query{Text: words[3] + " garden", Top: 10, MinScore: new(0.0), Time: dawn}
	scores := func(model string) (scores []float64) {
		t.Helper()
		result, recallErr := follower.Recall(ctx, query)
		stats, err := follower.Stats(ctx, Filter{})
		if err := errors.Join(recallErr, err); err != nil || stats.Model != model || !finds(t, follower, words[3]) {
			t.Fatalf("the store has model %q, want %q, error %v", stats.Model, model, err)
		}
		for _, h := range result.Hits {
			scores = append(scores, h.Score)
		}
		return scores
	}
	before, export := scores("text"), exportOf(t, follower)

	requireRefusal(t, converter.Reindex(ctx, other+".missing"), "other.gguf.missing")
	if err := converter.Reindex(interrupted, other); !errors.Is(err, context.Canceled) || !slices.Equal(scores("text"), before) {
		t.Fatalf("an interrupted conversion changed the store, or has error %v", err)
	}
	if err := converter.Reindex(ctx, other); err != nil || slices.Equal(scores(other), before) {
		t.Fatalf("the conversion changed no score, or has error %v", err)
	}
	for _, err := range []error{errOf(insistent.Recall(ctx, query)), errOf(insistent.Remember(ctx, Note{Text: "a"}))} {
		if !errors.Is(err, ErrOtherModel) {
			t.Errorf("an engine that was opened with the old model got error %v", err)
		}
	}
	if err := converter.Reindex(ctx, "text"); err != nil || !slices.Equal(scores("text"), before) || !bytes.Equal(exportOf(t, follower), export) {
		t.Errorf("converting back did not restore the store, or has error %v", err)
	}
}
