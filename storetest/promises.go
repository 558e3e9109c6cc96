package storetest

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

// awkward are texts that databases are known to refuse, change or mistake for syntax.
var awkward = []string{
	"zero \x00 byte", "one \x01 byte, \x01Ā and \\u0000", "Zoë 😀 \U0010FFFF \uFFFD", `it's "quoted"; -- $1 ? %_ \ [1] {2}`,
	"trailing space ", "Trailing Space", "line\r\nbreak", "null", "007",
}

func testVerbatim(t *testing.T, address string) {
	e := open(t, address, cortext.Options{})
	for i, s := range awkward {
		n := cortext.Note{
			Text: s + strings.Repeat(" and more", 100*i), Key: s, Source: s, Speaker: s, Session: s, Kind: s, Tags: []string{s},
			Meta: cortext.Meta{s: s, "path": s + "/file"}, Time: time.Date(1960+8*i, 2, 3, 4, 5, 6, 7000, time.FixedZone("", 1800*(i-4))), NoRevise: true,
		}
		id := must(e.Remember(t.Context(), n))(t).ID
		m := must(e.Get(t.Context(), cortext.Filter{}, id))(t)[0]
		got := cortext.Note{Text: m.Text, Key: m.Key, Source: m.Source, Speaker: m.Speaker, Session: m.Session, Kind: m.Kind, Tags: m.Tags, Meta: m.Meta, Time: m.Time, NoRevise: true}
		if want := must(json.Marshal(n))(t); !bytes.Equal(must(json.Marshal(got))(t), want) {
			t.Errorf("stored %+v, got %+v", n, got)
		}
		if again := must(e.Remember(t.Context(), n))(t); !again.Replayed || again.ID != id {
			t.Errorf("%q again: %+v", s, again)
		}
		for _, f := range []cortext.Filter{{Source: s}, {Speaker: s}, {Session: s}, {Kind: s}, {Tags: n.Tags}, {Meta: cortext.Meta{s: s}}, {Path: s}} {
			if listed := must(e.List(t.Context(), f, "", 10))(t).Memories; len(listed) != 1 || listed[0].ID != id {
				t.Errorf("%+v lists %d memories, want memory %d", f, len(listed), id)
			}
		}
	}
}

// testLongLabels uses noise, which no database can compress to fit an index.
func testLongLabels(t *testing.T, address string) {
	raw := make([]byte, 4<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(raw) // never fails
	noise := base64.URLEncoding.EncodeToString(raw)
	scope, name := cortext.ScopeOf(noise[:1<<10]), noise[1<<10:]
	receipts, _ := open(t, address, cortext.Options{}).RememberAll(t.Context(), []cortext.Note{
		{Scope: scope, Text: "At the limit.", Key: name[:1<<10], Kind: name[:1<<10], Session: name[:1<<10], Source: noise[:4<<10], Speaker: noise[:4<<10]},
		{Scope: scope, Text: "Past it.", Key: name[:3<<10]},
		{Scope: scope, Text: "Past it too.", Kind: name[:3<<10]},
	})
	if receipts[0].Err != nil || !errors.Is(receipts[1].Err, cortext.ErrInvalid) || !errors.Is(receipts[2].Err, cortext.ErrInvalid) {
		t.Errorf("only the last two should be refused: %v, %v, %v", receipts[0].Err, receipts[1].Err, receipts[2].Err)
	}
}

func testLabelOrder(t *testing.T, address string) {
	e, labels := open(t, address, cortext.Options{}), []string{"B", "_c", "a", "z", "é"}
	for _, s := range labels {
		must(e.Remember(t.Context(), cortext.Note{Text: "A note.", Scope: cortext.ScopeOf(s), Source: s, Speaker: s, Session: s, Kind: s, Tags: []string{s}}))(t)
	}
	for name, counts := range must(e.Facets(t.Context(), in("/")))(t) {
		if !slices.EqualFunc(counts, labels, func(c cortext.Count, label string) bool { return c.Value == label }) {
			t.Errorf("by %s: %v, want the order %q", name, counts, labels)
		}
	}
}

func testBacklog(t *testing.T, address string) {
	e := open(t, address, cortext.Options{})
	for _, scope := range []string{"a", "b/c", "d"} {
		remember(t, e, scope, "A note.")
	}
	must(e.Consolidate(t.Context(), cortext.ScopeOf("/"), time.Time{}))(t)
	remember(t, e, "a", "Another.")
	remember(t, e, "e", "Another.")
	for scope, want := range map[string]int{"/": 2, "a": 1, "b": 0, "b/c": 0, "e": 1} {
		if got := must(e.Gauges(t.Context(), cortext.ScopeOf(scope)))(t).Backlog; got != want {
			t.Errorf("the backlog of %s is %d, want %d", scope, got, want)
		}
	}
}

func testScopes(t *testing.T, address string) {
	e, ids := open(t, address, cortext.Options{}), map[string]int64{}
	scopes := []string{"work", "work/acme", "work/acme/api", "work/Acme", "work-shop", "work0", "workshop", "Work", "é", "wo%"}
	for _, scope := range scopes {
		ids[scope] = remember(t, e, scope, "The door code is on the fridge.")
	}
	for _, scope := range append(scopes, "/", "nowhere") {
		var want, listed []int64
		for _, other := range scopes {
			if cortext.ScopeOf(scope).Covers(cortext.ScopeOf(other)) {
				want = append(want, ids[other])
			} else if _, err := e.Forget(t.Context(), in(scope), ids[other]); !errors.Is(err, cortext.ErrNotFound) {
				t.Errorf("forgetting a memory of %s in %s: %v", other, scope, err)
			}
		}
		for _, m := range must(e.List(t.Context(), in(scope), "", 20))(t).Memories {
			listed = append(listed, m.ID)
		}
		found := must(e.Recall(t.Context(), cortext.Query{Text: "door code", Filter: in(scope), Top: 20}))(t).Hits
		strays := slices.ContainsFunc(found, func(h cortext.Hit) bool { return !slices.Contains(want, h.ID) })
		if slices.Sort(listed); !slices.Equal(listed, want) || len(found) != len(want) || strays {
			t.Errorf("%s lists %v and recalls %+v, want %v", scope, listed, found, want)
		}
	}
}

func testForgetting(t *testing.T, address string) {
	e, other := open(t, address, cortext.Options{}), open(t, address, cortext.Options{})
	old := remember(t, e, "home", "The spare key is under the mat.")
	id := must(e.Remember(t.Context(), cortext.Note{Scope: cortext.ScopeOf("home"), Text: "The spare key is in the shed.", Replaces: old}))(t).ID
	away := remember(t, e, "away", "The spare key is with the porter.")
	if got := recall(t, other, in("home"), "where is the spare key?"); !slices.Equal(got, []int64{id, old}) {
		t.Fatalf("before forgetting: %v", got)
	}
	before := export(t, e)
	if report := must(e.Forget(t.Context(), in("/"), id, away))(t); !slices.Equal(report.Restored, []int64{old}) {
		t.Errorf("forgetting restored %v, want %d", report.Restored, old)
	}
	if imported := must(other.Import(t.Context(), bytes.NewReader(before), nil))(t); imported != (cortext.Imported{Known: 1, Forgotten: 2}) {
		t.Errorf("importing what was forgotten: %+v", imported)
	}
	if got := recall(t, other, in("/"), "where is the spare key?"); !slices.Equal(got, []int64{old}) {
		t.Errorf("after forgetting: %v", got)
	}
	if next := remember(t, e, "home", "Bins go out on Monday."); next <= away {
		t.Errorf("ID %d was used again", next)
	}
}

func testPassages(t *testing.T, address string) {
	e, secret := open(t, address, cortext.Options{}), "The safe's combination is 31-7-52."
	index := func(path string, texts ...string) {
		var content cortext.Content
		for _, text := range texts {
			content.Pieces = append(content.Pieces, cortext.Piece{Text: text})
		}
		read := func(context.Context) (cortext.Content, error) { return content, nil }
		must(e.Index(t.Context(), cortext.ScopeOf("home"), []cortext.Document{{Path: path, Read: read}}))(t)
	}
	index("/notes", secret, "Bins go out on Monday.")
	must(e.Forget(t.Context(), in("home"), recall(t, e, in("home"), secret)[0]))(t)
	index("/notes", "Bins go out on Monday.\n"+secret)
	index("/copy", secret+"\nAnna visits on Sundays.")
	if all := string(export(t, e)); strings.Contains(all, "31-7-52") || !strings.Contains(all, "Bins") || !strings.Contains(all, "Anna") {
		t.Errorf("the store holds %s", all)
	}
}

func testTurns(t *testing.T, address string) {
	e := open(t, address, cortext.Options{})
	for i, turn := range []struct {
		session          string
		occurrence, hour int
		replayed         bool
	}{{"s", 1, 1, false}, {"s", 1, 2, true}, {"s", cortext.Live, 2, true}, {"s", 2, 3, false}, {"s", 2, 4, true}, {"fork", 1, 1, true}, {"other", 1, 5, false}} {
		n := cortext.Note{Text: "Run the tests.", Key: turn.session, Session: turn.session, Captured: true, Occurrence: turn.occurrence}
		n.Time = time.Date(2025, 1, 1, turn.hour, 0, 0, 0, time.UTC)
		if got := must(e.Remember(t.Context(), n))(t); got.Replayed != turn.replayed {
			t.Errorf("turn %d: %+v", i, got)
		}
	}
}

// attachment is larger than a store keeps in one piece.
var attachment = bytes.Repeat([]byte("\x00\xff a letter "), 200_000)

func attach(t *testing.T, e *cortext.Engine, scope string) int64 {
	t.Helper()
	n := cortext.Note{Scope: cortext.ScopeOf(scope), Text: "The surgery's letter.", Media: cortext.Attached(attachment, "application/octet-stream")}
	return must(e.Remember(t.Context(), n))(t).ID
}

func testOriginals(t *testing.T, address string) { originals(t, open(t, address, cortext.Options{})) }

// originals keeps one for three memories, and forgets them in turn.
func originals(t *testing.T, e *cortext.Engine) {
	for ids := []int64{attach(t, e, "a"), attach(t, e, "a/b"), attach(t, e, "c")}; len(ids) > 0; ids = ids[1:] {
		for _, id := range ids {
			var got bytes.Buffer
			if err := e.Original(t.Context(), in("/"), id, &got); err != nil || !bytes.Equal(got.Bytes(), attachment) {
				t.Fatalf("the original of %d has %d bytes, error %v", id, got.Len(), err)
			}
		}
		must(e.Forget(t.Context(), in("/"), ids[0]))(t)
	}
}

// furnished returns a store in memory that has some of everything.
func furnished(t *testing.T) *cortext.Engine {
	p := newPlayer(t, cortext.InMemory, 1)
	for range 120 {
		p.write()
	}
	attach(t, p.Engine, "a")
	return p.Engine
}

func testMoving(t *testing.T, address string) {
	want := export(t, furnished(t))
	moved := want
	for _, e := range []*cortext.Engine{open(t, address, cortext.Options{}), open(t, cortext.InMemory, cortext.Options{})} {
		must(e.Import(t.Context(), bytes.NewReader(moved), nil))(t)
		if moved = export(t, e); !bytes.Equal(moved, want) {
			t.Fatalf("the export has changed: %s", difference(string(moved), string(want)))
		}
	}
}

func testBackup(t *testing.T, address string) {
	e := furnished(t)
	want := export(t, e)
	for _, address := range []string{address, t.TempDir() + "/restored.db"} {
		var backup bytes.Buffer
		must(e.Backup(t.Context(), &backup, cortext.BackupOptions{}))(t)
		must(cortext.Restore(t.Context(), address, &backup, cortext.RestoreOptions{}))(t)
		if e = open(t, address, cortext.Options{}); !bytes.Equal(export(t, e), want) {
			t.Fatalf("the restored store differs: %s", difference(string(export(t, e)), string(want)))
		}
	}
}

// testFailedRestore compares exports, which have the IDs that only a new store takes.
func testFailedRestore(t *testing.T, address string) {
	e := furnished(t)
	var backup bytes.Buffer
	must(e.Backup(t.Context(), &backup, cortext.BackupOptions{}))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupted := cortext.Options{Progress: func(string, int64, int64) { cancel() }}
	if _, err := cortext.Restore(ctx, address, bytes.NewReader(backup.Bytes()), cortext.RestoreOptions{Options: interrupted}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the first restore: %v", err)
	}
	must(cortext.Restore(t.Context(), address, &backup, cortext.RestoreOptions{}))(t)
	if got, want := export(t, open(t, address, cortext.Options{})), export(t, e); !bytes.Equal(got, want) {
		t.Errorf("the restored store differs: %s", difference(string(got), string(want)))
	}
}

func testReadOnly(t *testing.T, address string) {
	if e, err := cortext.Open(t.Context(), address, cortext.Options{ReadOnly: true}); err == nil {
		t.Fatal("a store that is not there was opened", e.Close())
	}
	writer := open(t, address, cortext.Options{})
	id := remember(t, writer, "home", "Anna visits on Sundays, and Anna brings soup.")
	reader := open(t, address, cortext.Options{ReadOnly: true})
	if _, err := reader.Forget(t.Context(), in("home"), id); !errors.Is(err, cortext.ErrInvalid) {
		t.Errorf("forgetting: %v", err)
	}
	remember(t, writer, "home", "We met Anna in Lisbon.")
	got := must(reader.Topics(t.Context(), in("home"), 10))(t).Topics // which it cannot keep
	if want := must(writer.Topics(t.Context(), in("home"), 10))(t).Topics; len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the topics are %+v, want %+v", got, want)
	}
}

// difference returns the first line in which two texts differ.
func difference(got, want string) string {
	gotLines, wantLines := append(strings.Split(got, "\n"), "the end"), append(strings.Split(want, "\n"), "the end")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d is\n%.2000s\nand should be\n%.2000s", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}
