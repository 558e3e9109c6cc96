package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// Package cortext tests what the store promises, through the API. Here is what
// that cannot reach, or not at this size.

func open(t *testing.T, path string, sizes Sizes) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, nil, sizes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		var problems []string
		err := s.View(context.WithoutCancel(t.Context()), func(tx *Tx) (err error) {
			problems, err = tx.Check()
			return err
		})
		if err := errors.Join(err, s.Close()); err != nil || problems != nil {
			t.Errorf("check at teardown: %q, error %v", problems, err)
		}
	})
	return s
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "memory.db") }

// insert stores a memory with a vector made of its first bytes, and returns its ID.
func insert(tx *Tx, m memory.Memory) (int64, error) {
	const dimensions = 64
	vector := make([]float32, dimensions)
	for i := range vector {
		vector[i] = float32(m.Text[i%len(m.Text)] % 16)
	}
	r := Record{Memory: m}
	r.Scope, r.Modality, r.Time = cmp.Or(m.Scope, memory.Personal), memory.Text, time.Unix(1e9, 0)
	err := errors.Join(tx.Pin(Model{"bytes", "bytes", dimensions}), tx.Insert(&r, []memory.Passage{{End: len(m.Text), Vector: memory.Quantize(vector)}}))
	return r.ID, err
}

func update(t *testing.T, s *Store, fn func(*Tx) error) {
	t.Helper()
	if err := s.Update(t.Context(), fn); err != nil {
		t.Fatal(err)
	}
}

func insertOne(tx *Tx) error {
	_, err := insert(tx, memory.Memory{Text: "note"})
	return err
}

func scalar(t *testing.T, s *Store, query string) (value string) {
	t.Helper()
	update(t, s, func(tx *Tx) error { return tx.row(query).Scan(&value) })
	return value
}

func TestUpdateRollsBackOnErrorAndPanic(t *testing.T) {
	s, failure := open(t, newPath(t), Sizes{}), errors.New("failure")
	if err := s.Update(t.Context(), func(tx *Tx) error { return errors.Join(insertOne(tx), failure) }); !errors.Is(err, failure) {
		t.Errorf("got error %v", err)
	}
	func() {
		defer func() { _ = recover() }()
		update(t, s, func(tx *Tx) error { panic(insertOne(tx)) })
	}()
	update(t, s, insertOne)
	if got := scalar(t, s, "SELECT count(*) FROM memories"); got != "1" {
		t.Errorf("the store holds %s memories", got)
	}
}

// The promise about a loss of power rests on these.
func TestUpdateWaitsForTheDiskEvenAfterTidy(t *testing.T) {
	s := open(t, newPath(t), Sizes{})
	s.db.SetMaxOpenConns(1)
	if err := s.Tidy(t.Context(), insertOne); err != nil {
		t.Fatal(err)
	}
	for pragma, want := range map[string]string{"synchronous": "2", "fullfsync": "1", "journal_mode": "wal", "secure_delete": "1"} {
		if got := scalar(t, s, "PRAGMA "+pragma); got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}

func TestABackupOpensAsAStore(t *testing.T) {
	s, backup := open(t, newPath(t), Sizes{}), newPath(t)
	update(t, s, insertOne)
	if _, err := s.db.ExecContext(t.Context(), "VACUUM INTO ?", backup); err != nil {
		t.Fatal(err)
	}
	if got := scalar(t, open(t, backup, Sizes{}), "SELECT journal_mode || count(*) FROM pragma_journal_mode, memories"); got != "wal1" {
		t.Errorf("got %s", got)
	}
}

func TestWaitingForAnotherWriterHonoursTheContext(t *testing.T) {
	path := newPath(t)
	holder, other := open(t, path, Sizes{}), open(t, path, Sizes{})
	update(t, holder, func(*Tx) error {
		for _, s := range []*Store{holder, other} {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
			if err := s.Update(ctx, insertOne); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got error %v", err)
			}
			cancel()
		}
		return nil
	})
}

func TestMergingKeepsSegmentsFewAndBounded(t *testing.T) {
	sizes, random := Sizes{}.orDefault(), rand.New(rand.NewPCG(1, 1))
	var spans []span
	written, indexed := 0, 0
	for written < 1_000_000 {
		n := sizes.Tail + random.IntN(sizes.Tail)
		target := sizes.merged(spans, span{after: lastOf(spans), last: int64(written + n)})
		for len(spans) > 0 && lastOf(spans) > target.after {
			spans = spans[:len(spans)-1]
		}
		target.passages = int(target.last - target.after)
		spans, written, indexed = append(spans, target), written+n, indexed+target.passages
		if target.passages >= 2*sizes.Full || len(spans) > written/sizes.Full+4*mergeRatio {
			t.Fatalf("after %d passages there are %d segments, the last of %d", written, len(spans), target.passages)
		}
	}
	if indexed > 5*written {
		t.Errorf("each passage was indexed %d times", indexed/written)
	}
}

func TestCompactingCostsLittleAndLeavesFewSegments(t *testing.T) {
	const first, step = 10_000, 100
	sizes, spans, indexed := Sizes{}.orDefault(), []span{{last: first, passages: first}}, 0
	for written := first + step; written <= 20*first; written += step {
		spans = append(spans, span{after: lastOf(spans), last: int64(written), passages: step})
		for {
			run, found := sizes.compacted(spans, span{})
			if !found {
				break
			}
			at := slices.IndexFunc(spans, func(s span) bool { return s.after == run.after })
			end := slices.IndexFunc(spans, func(s span) bool { return s.last == run.last })
			spans, indexed = slices.Replace(spans, at, end+1, run), indexed+run.passages
		}
		if written <= first+10*step && spans[0].passages != first {
			t.Fatalf("%d passages were rebuilt to absorb %d", first, written-first)
		}
		if len(spans) > 2*written/sizes.Full+5 {
			t.Fatalf("%d passages lie in %d segments", written, len(spans))
		}
	}
	if indexed > 20*19*first {
		t.Errorf("each passage was indexed %d times", indexed/(19*first))
	}
}

func TestCompactComesToAnEndBesideAWriter(t *testing.T) {
	const tail, batches = 8, 5
	s := open(t, newPath(t), Sizes{Tail: tail, Full: 3 * tail})
	for range batches {
		update(t, s, func(tx *Tx) (err error) {
			for i := 0; i < tail && err == nil; i++ {
				err = insertOne(tx)
			}
			return errors.Join(err, tx.rebuild(span{after: tx.state.lastID, last: tx.state.lastID + tail}))
		})
	}
	for calls, more := 0, true; more; calls++ {
		if calls == tail-1 {
			t.Fatal("every write makes more to compact")
		}
		update(t, s, insertOne)
		var err error
		if more, err = s.Compact(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if got := scalar(t, s, "SELECT count(*) FROM segments"); got != "2" {
		t.Errorf("there are %s segments, want 2", got)
	}
}

// SQLite moves cells between pages as they fill and empty, and a copy that it
// left behind would outlive the row. That takes thousands of rows to show.
func TestErasingLeavesNoCopyAsPagesRebalance(t *testing.T) {
	path, random := newPath(t), rand.New(rand.NewPCG(1, 1))
	s := open(t, path, Sizes{Full: 512})
	marked := regexp.MustCompile(`zq[0-9a-f]{16}`)
	kept := map[string]int64{}
	for round := range 12 {
		update(t, s, func(tx *Tx) (err error) {
			for i := 0; i < 500 && err == nil; i++ {
				mark := fmt.Sprintf("zq%016x", random.Uint64())
				kept[mark], err = insert(tx, memory.Memory{Key: mark + strings.Repeat(" ", random.IntN(60)), Text: mark + strings.Repeat(" ", random.IntN(400))})
			}
			return err
		})
		var ids []int64
		for mark, id := range kept {
			if (id*7919+int64(round)*id>>3)%4 == 0 {
				ids = append(ids, id)
				delete(kept, mark)
			}
		}
		update(t, s, func(tx *Tx) error {
			_, err := tx.Delete(ids, memory.Selection{})
			return err
		})
		if err := s.Erase(t.Context(), ErasePatience); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		left, seen := 0, map[string]bool{}
		for _, mark := range marked.FindAll(data, -1) {
			if kept[string(mark)] == 0 {
				left++
			} else {
				seen[string(mark)] = true
			}
		}
		if left > 0 || len(seen) != len(kept) {
			t.Errorf("round %d: the file holds %d copies of what was erased, and %d of the %d that remain", round, left, len(seen), len(kept))
		}
	}
}
