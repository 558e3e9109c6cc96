package cortext

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestAStoreInMemoryIsPrivateAndLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	e, other := openAt(t, InMemory, Options{sizes: tiny}), openAt(t, InMemory, Options{})
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			for j := range 10 {
				_, err := e.Process(t.Context(), Signal{Note: Note{Text: fmt.Sprintf("Locker %d holds crate %d.", i, j)}, Retention: Durable})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if _, err := e.Forget(t.Context(), Filter{}, 1); err != nil {
		t.Error(err)
	}
	for engine, want := range map[*Engine]int64{e: 39, other: 0} {
		if stats, err := engine.Stats(t.Context(), Filter{}); stats.Memories != want || err != nil {
			t.Errorf("a store has %d memories, want %d; error %v", stats.Memories, want, err)
		}
	}
	if files, err := os.ReadDir("."); len(files) > 0 || err != nil {
		t.Errorf("the folder holds %v, error %v", files, err)
	}
}

func TestADatabaseOfVersion1IsNamedAndLeftWithItsLog(t *testing.T) {
	running, left := newPath(t), newPath(t)
	db, err := sql.Open("sqlite3", running)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), "PRAGMA journal_mode = WAL; CREATE TABLE cortext_schema_migrations (id)"); err != nil {
		t.Fatal(err)
	}
	// A copy of an open database is what a program leaves that exits without closing it.
	read := func(path string) (both [2][]byte) {
		both[0], _ = os.ReadFile(path)
		both[1], _ = os.ReadFile(path + "-wal")
		return both
	}
	before := read(running)
	for i, suffix := range []string{"", "-wal"} {
		if err := os.WriteFile(left+suffix, before[i], 0o600); err != nil || len(before[i]) == 0 {
			t.Fatalf("copied %d bytes, error %v", len(before[i]), err)
		}
	}
	requireRefusal(t, errOf(Open(t.Context(), left, Options{})), "Cortext 1.x")
	if after := read(left); !bytes.Equal(after[0], before[0]) || !bytes.Equal(after[1], before[1]) {
		t.Errorf("%s or its log was changed", filepath.Base(left))
	}
}

func TestAnAttachedFileIsKeptWithItsText(t *testing.T) {
	e, restored, file := open(t, Options{}), open(t, Options{}), []byte("%PDF-1.7 the lease")
	attached := Attached(file, "application/pdf")
	p, err := e.Process(t.Context(), Signal{Note: Note{Text: "The lease ends in March.", Media: attached}})
	if err != nil || p.Stored == nil {
		t.Fatalf("got %+v, error %v", p, err)
	}
	if _, err := restored.Import(t.Context(), bytes.NewReader(exportOf(t, e)), func(_ int, err error) { t.Error(err) }); err != nil {
		t.Fatal(err)
	}
	for _, e := range []*Engine{e, restored} {
		found, err := e.Recall(t.Context(), Query{Text: "When does the lease end?"})
		if err != nil || len(found.Hits) != 1 || found.Hits[0].Modality != Text || found.Hits[0].Overheard || found.Hits[0].Media.Pending {
			t.Fatalf("got %+v, error %v", found, err)
		}
		var original bytes.Buffer
		if err := e.Original(t.Context(), Filter{}, found.Hits[0].ID, &original); err != nil || !bytes.Equal(original.Bytes(), file) {
			t.Errorf("the original is %q, error %v", &original, err)
		}
	}
	if r := remember(t, e, Note{Text: "<private>The code.</private>", Media: attached}); !r.Private {
		t.Errorf("the file of a private text was stored: %+v", r)
	}
	requireRefusal(t, errOf(e.Remember(t.Context(), Note{Media: attached})), "the text is empty")
	requireRefusal(t, errOf(e.Recall(t.Context(), Query{Media: attached})), "can only be stored")
}

func TestPacketsCountAppearances(t *testing.T) {
	e := open(t, Options{})
	id := remember(t, e, Note{Text: "The nurse comes on Tuesday at ten."}).ID
	for i, step := range []struct {
		retention Retention
		want      int
	}{{Ephemeral, 0}, {Natural, 1}, {Ephemeral, 1}, {Durable, 2}} {
		p, err := e.Process(t.Context(), Signal{Note: Note{Text: "When is the nurse coming?"}, Retention: step.retention})
		if want := (Appearances{Retrieved: step.want, Raised: step.want}); err != nil || !p.ShouldInterrupt || p.Appearances[id] != want {
			t.Errorf("signal %d: interrupt %v with %+v, want %+v; error %v", i, p.ShouldInterrupt, p.Appearances[id], want, err)
		}
	}
}
