package cortext

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// requireRefusal wants an error of one line that names the cause.
func requireRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got error %q, want one line with %q", err, cause)
	}
}

// untouched wants fn to change no byte of a closed file, and to leave nothing beside it.
func untouched(t *testing.T, path string, fn func()) {
	t.Helper()
	before, beforeErr := os.ReadFile(path)
	fn()
	after, afterErr := os.ReadFile(path)
	files, err := os.ReadDir(filepath.Dir(path))
	if err := errors.Join(beforeErr, afterErr, err); err != nil || !bytes.Equal(before, after) || len(files) != 1 {
		t.Errorf("the file was changed, or its folder, which holds %v: error %v", files, err)
	}
}

// tamper runs SQL on a file as another program would.
func tamper(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	if err == nil {
		_, err = db.ExecContext(t.Context(), script)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestBadNotesAreRefused(t *testing.T) {
	deep := Meta{}
	for range maxMetaDepth + 1 {
		deep = Meta{"in": deep}
	}
	e := open(t, Options{})
	for _, c := range []struct {
		Note
		cause string
	}{
		{Note{}, "text is empty"},
		{Note{Text: " \n\t\u00a0"}, "text is empty"},
		{Note{Text: "caf\xe9"}, "text is not valid UTF-8"},
		{Note{Text: strings.Repeat("a", MaxTextBytes+1)}, "the limit is 4194304"},
		{Note{Text: "a", Key: strings.Repeat("k", maxKeyBytes+1)}, "key has 1025 bytes"},
		{Note{Text: "a", Tags: []string{"\xff"}}, "tag is not valid UTF-8"},
		{Note{Text: "a", Tags: make([]string, maxTags+1)}, "257 tags"},
		{Note{Text: "a", Meta: Meta{"a": "\xff"}}, "meta is not valid UTF-8"},
		{Note{Text: "a", Meta: Meta{"a": math.NaN()}}, "meta is not JSON"},
		{Note{Text: "a", Meta: Meta{"a": strings.Repeat("a", maxMetaBytes)}}, "meta has"},
		{Note{Text: "a", Meta: deep}, "nested"},
		{Note{Text: "a", Scope: ScopeOf("/")}, "named scope"},
		{Note{Text: "a", Time: dawn.AddDate(9000, 0, 0)}, "years"},
		{Note{Text: "a", Time: time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -5*3600))}, "years"},
	} {
		// A bad note stops neither the one before it nor the one after.
		receipts, err := e.RememberAll(t.Context(), []Note{{Text: "Before.", Key: "a"}, c.Note, {Text: "After.", Key: "b"}})
		if requireRefusal(t, err, c.cause); !errors.Is(receipts[1].Err, ErrInvalid) || receipts[0].ID != 1 || receipts[2].ID != 2 {
			t.Errorf("%s: got %+v", c.cause, receipts)
		}
	}
	if stored := everything(t, e); len(stored) != 2 {
		t.Errorf("the store holds %v", stored)
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestBadCallsAreRefused(t *testing.T) {
	e, ctx := open(t, Options{}), t.Context()
	id := remember(t, e, Note{Text: "The ladder is in the shed."}).ID
	for cause, err := range map[string]error{
		"query is empty":    errOf(e.Recall(ctx, Query{})),
		"query has 65537":   errOf(e.Recall(ctx, Query{Text: strings.Repeat("a", maxQueryBytes+1)})),
		"not valid UTF-8":   errOf(e.Embed(ctx, Input{Text: "a"}, Input{Text: "\xff"})),
		"limit is -1":       errOf(e.List(ctx, Filter{}, "", -1)),
		"not a cursor":      errOf(e.List(ctx, Filter{}, "1_2 OR 1", 0)),
		"neighbours is -1":  errOf(e.Timeline(ctx, Filter{}, id, -1)),
		"is before since":   errOf(e.Facets(ctx, Filter{Since: dawn, Until: dawn.Add(-1)})),
		"meta is not JSON":  errOf(e.ForgetAll(ctx, Filter{Meta: Meta{"a": math.NaN()}}, nil)),
		"filter is empty":   errOf(e.ForgetAll(ctx, Filter{}, nil)),
		"forget needs IDs":  errOf(e.Forget(ctx, Filter{Scope: ScopeOf("users")})),
		"only a shell":      errOf(Open(ctx, "~/memory.db", Options{})),
		"name a scope":      errOf(e.ForgetAll(ctx, Filter{Scope: ScopeOf("/"), Inherit: true}, nil)),
		"without a file":    errOf(openWithoutFile(t).Check(ctx)),
		"number of threads": errOf(Open(ctx, "", Options{Threads: -1})),
	} {
		if requireRefusal(t, err, cause); !errors.Is(err, ErrInvalid) {
			t.Errorf("%v is not ErrInvalid", err)
		}
	}
	requireRefusal(t, errOf(e.Forget(ctx, Filter{}, id, id+1)), "memory 2: not found")
	if report, err := e.ForgetAll(ctx, Filter{Modality: "text"}, func(int) bool { return false }); err != nil || len(report.IDs) > 0 {
		t.Errorf("a declined forget got %+v, error %v", report, err)
	}
	if len(everything(t, e)) != 1 {
		t.Error("the memory is gone")
	}
}

func openWithoutFile(t *testing.T) *Engine {
	e, err := Open(t.Context(), "", Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	refused := func(path, cause string) {
		t.Helper()
		untouched(t, path, func() { requireRefusal(t, errOf(Open(t.Context(), path, Options{})), cause) })
	}
	for _, content := range []string{"\n", "milk, eggs", strings.Repeat("milk, eggs\n", 1000), "SQLite format 3\x00"} {
		path := newPath(t)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		refused(path, "not a Cortext store")
	}
	for _, script := range []string{"CREATE TABLE memories (a)", "PRAGMA journal_mode = WAL; CREATE TABLE t (a); PRAGMA user_version = 1", "PRAGMA application_id = 7"} {
		path := newPath(t)
		tamper(t, path, script)
		refused(path, "not a Cortext store")
	}
	path := newPath(t)
	openAt(t, path, Options{}).Close()
	tamper(t, path, "PRAGMA user_version = 1000")
	refused(path, "from a newer Cortext")
	requireRefusal(t, errOf(Open(t.Context(), t.TempDir(), Options{})), "it is a folder")
}

func TestOddPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a?mode=memory", "a#b", "100%", "%41", "two words.db", "./:memory:", "file:x", "né/記憶.db"} {
		e := openAt(t, name, Options{})
		remember(t, e, Note{Text: "The ladder is in the shed."})
		e.Close()
		if data, err := os.ReadFile(name); !bytes.Contains(data, []byte("The ladder")) {
			t.Errorf("%s does not hold the memory: error %v", name, err)
		}
	}
}

// calls returns the error of every method, by its name.
func calls(ctx context.Context, e *Engine, f Filter) map[string]error {
	return map[string]error{
		"Remember":    errOf(e.Remember(ctx, Note{Text: "a", Scope: f.Scope})),
		"Recall":      errOf(e.Recall(ctx, Query{Text: "a", Filter: f})),
		"Process":     errOf(e.Process(ctx, Signal{Note: Note{Text: "a", Scope: f.Scope}})),
		"Flush":       e.Flush(ctx, f.Scope),
		"Reset":       e.Reset(ctx, f.Scope),
		"Feedback":    e.Feedback(ctx, f, Useful, 1),
		"Links":       errOf(e.Links(ctx, f, 1)),
		"Get":         errOf(e.Get(ctx, f, 1)),
		"List":        errOf(e.List(ctx, f, "", 0)),
		"Timeline":    errOf(e.Timeline(ctx, f, 1, 1)),
		"History":     errOf(e.History(ctx, f, 1)),
		"Facets":      errOf(e.Facets(ctx, f)),
		"Stats":       errOf(e.Stats(ctx, f)),
		"Unlink":      e.Unlink(ctx, f, 1, 2),
		"Forget":      errOf(e.Forget(ctx, f, 1)),
		"ForgetAll":   errOf(e.ForgetAll(ctx, f, nil)),
		"Export":      e.Export(ctx, f, io.Discard),
		"Consolidate": errOf(e.Consolidate(ctx, f.Scope, time.Time{})),
	}
}

func TestCancelledAndClosed(t *testing.T) {
	e := open(t, Options{})
	remember(t, e, Note{Text: "The ladder is in the shed."})
	allFail := func(ctx context.Context, want error) {
		errs := calls(ctx, e, Filter{Modality: "text"})
		errs["Embed"], errs["Import"] = errOf(e.Embed(ctx, Input{Text: "a"})), errOf(e.Import(ctx, strings.NewReader(""), nil))
		errs["Check"], errs["Repair"], errs["Reindex"] = errOf(e.Check(ctx)), e.Reindex(ctx, ""), e.Reindex(ctx, "text")
		for name, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("%s: got error %v, want %v", name, err, want)
			}
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if allFail(cancelled, context.Canceled); len(everything(t, e)) != 1 {
		t.Error("a cancelled call changed the store")
	}
	e.Close()
	allFail(t.Context(), ErrClosed)
}

func TestInterruptedWritesAreWholeOrAbsent(t *testing.T) {
	path, d := newAddress(t), newDice(1)
	var mu sync.Mutex
	acknowledged := 0
	for round := range 10 {
		e := openAt(t, path, Options{sizes: tiny})
		var workers sync.WaitGroup
		for n := range 4 {
			workers.Go(func() {
				d := newDice(10*round + n)
				for err := error(nil); !errors.Is(err, ErrClosed); {
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(d.IntN(8000))*time.Microsecond)
					if _, err = e.Remember(ctx, Note{Text: d.coin()}); err == nil {
						mu.Lock()
						acknowledged++
						mu.Unlock()
						err = oneOf(d, func() error { return e.Reindex(ctx, "") }, func() error { return errOf(e.Check(ctx)) },
							func() error { return errOf(e.Recall(ctx, Query{Text: "a", Exact: true})) })()
					}
					if cancel(); err != nil && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, ErrClosed) {
						t.Errorf("got error %v", err)
					}
				}
			})
		}
		time.Sleep(time.Duration(d.IntN(100)) * time.Millisecond)
		if err := e.Close(); err != nil {
			t.Error(err)
		}
		workers.Wait()
	}
	if stored := len(everything(t, openAt(t, path, Options{}))); stored != acknowledged {
		t.Errorf("%d writes were acknowledged, and %d are stored", acknowledged, stored)
	}
}

func TestOddTextsAreStoredVerbatim(t *testing.T) {
	e := open(t, Options{sizes: tiny})
	localMeanTime := time.Date(1890, 1, 1, 0, 0, 0, 0, time.FixedZone("", 3208))
	for _, text := range []string{"\x00", "\u200b", " a\r\n", "\ufffd", "</private>", "'); DROP TABLE memories; --", "👩‍👩‍👧", strings.Repeat("a", 100_000)} {
		got, err := e.Get(t.Context(), Filter{}, remember(t, e, Note{Text: text, Time: localMeanTime}).ID)
		if err != nil || got[0].Text != text || !got[0].Time.Equal(localMeanTime) {
			t.Errorf("%.20q came back as %.80s, error %v", text, fmt.Sprint(got), err)
		}
		if _, err := e.Recall(t.Context(), Query{Text: text[:min(len(text), maxQueryBytes)]}); err != nil {
			t.Errorf("recall %.20q: %v", text, err)
		}
	}
	if export := exportOf(t, e); !bytes.Contains(export, []byte(`"1889-12-31T23:59:32+00:53"`)) {
		t.Errorf("the export has another moment: %.200s", export)
	}
}

func TestAllOfTheLongestTextIsSearchable(t *testing.T) {
	d := newDice(1)
	marks, text := []string{d.coin(), d.coin(), d.coin()}, ""
	for _, mark := range marks {
		third := d.prose(longWords) + " " + mark
		text += third + strings.Repeat("\n", MaxTextBytes/3-100-len(third))
	}
	const ending = "My passport is in the blue suitcase."
	text += strings.Repeat(" ", MaxTextBytes-len(text)-len(ending)) + ending
	e := open(t, Options{})
	remember(t, e, Note{Text: d.prose(20)})
	id := remember(t, e, Note{Text: text}).ID
	queries := []Query{{Text: "Where did I put the travel document?", Mode: ByVectors}}
	for _, mark := range marks {
		queries = append(queries, Query{Text: mark, Mode: ByWords})
	}
	for _, q := range queries {
		q.MinScore = new(0.0)
		if result, err := e.Recall(t.Context(), q); err != nil || len(result.Hits) == 0 || result.Hits[0].ID != id || result.Hits[0].Text != text {
			t.Errorf("%q does not find the text, whole: error %v", q.Text, err)
		}
	}
}
