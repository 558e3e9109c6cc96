package cortext

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// TestPrintFiles is how onDisk reads a store that is open. Closing a file would
// drop this process's locks on it, so a child does the reading.
func TestPrintFiles(t *testing.T) {
	var path string
	if !childArgs(t, &path) {
		path = newPath(t)
		remember(t, openAt(t, path, Options{}), Note{Text: "plain to see"})
		if !bytes.Contains(onDisk(t, path), []byte("plain to see")) {
			t.Error("a stored text is not seen in the files")
		}
		return
	}
	for _, suffix := range []string{"", "-wal", "-wal_sealed", "-shm", "-journal"} {
		data, err := os.ReadFile(path + suffix)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			t.Fatal(err)
		}
		os.Stdout.Write(data)
	}
}

// onDisk returns every byte of a store's files.
func onDisk(t *testing.T, path string) []byte {
	t.Helper()
	cmd := child(t, path)
	cmd.Args[1] = "-test.run=^TestPrintFiles$"
	data, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%v\n%s", err, failed.Stderr)
	}
	return data
}

// A secret is a note in which every part holds a word that no other note has.
type secret struct {
	Note
	word   string
	id     int64
	traces map[string][]byte
}

func newSecret(d dice) *secret {
	w := d.coin()
	// Long parts overflow their pages, and the word is then in each piece.
	part := func(long int) string { return strings.Repeat(w+" ", 1+oneIn(d, 6, d.IntN(long))) }
	return &secret{word: w, Note: Note{
		Text: d.prose(3) + " " + part(8) + oneIn(d, 12, strings.Repeat(" ", 5000)+d.prose(130)+" "+w), NoRevise: true,
		Key: fmt.Sprintf("%.*s", maxKeyBytes, part(250)), Scope: ScopeOf(oneOf(d, "a", "a/"+w)), Time: d.time(),
		Source: w, Speaker: w, Session: w, Kind: w, Tags: []string{part(250)}, Meta: Meta{w: part(1000)},
	}}
}

// keep stores secrets, and notes the bytes that would give each away.
func keep(t *testing.T, e *Engine, secrets ...*secret) {
	t.Helper()
	var notes []Note
	for _, s := range secrets {
		notes = append(notes, s.Note)
	}
	for i, receipt := range rememberAll(t, e, notes) {
		s := secrets[i]
		s.id, s.traces = receipt.ID, map[string][]byte{
			"word": []byte(s.word), "index hash": binary.LittleEndian.AppendUint64(nil, words.Append(nil, s.word)[0].Hash),
		}
		err := e.store.View(t.Context(), func(tx *store.Tx) error {
			passages, err := tx.Passages(s.id)
			for n, p := range passages {
				s.traces[fmt.Sprint("vector ", n)] = index.Cast[byte](p.Vector.Code)[:48]
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (s *secret) tracesIn(disk []byte) (found []string) {
	for name, trace := range s.traces {
		if bytes.Contains(disk, trace) {
			found = append(found, name)
		}
	}
	return found
}

func TestForgetLeavesNoByte(t *testing.T) {
	for seed := range 3 * effort {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			path, d, all := newPath(t), newDice(seed), Filter{Scope: ScopeOf("/")}
			e := openAt(t, path, Options{sizes: tiny})
			var kept []*secret
			for round := range 12 {
				for range 6 {
					batch := make([]*secret, 1+d.IntN(12))
					for i := range batch {
						batch[i] = newSecret(d)
					}
					keep(t, e, batch...)
					kept = append(kept, batch...)
				}
				d.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
				gone := kept[:1+d.IntN(len(kept)/2)]
				kept = kept[len(gone):]
				var ids []int64
				for _, s := range gone {
					ids = append(ids, s.id)
				}
				if _, err := e.Forget(t.Context(), all, ids...); err != nil {
					t.Fatal(err)
				}
				disk := onDisk(t, path)
				for _, s := range gone {
					if found := s.tracesIn(disk); found != nil {
						t.Fatalf("round %d: the files still hold the %q of memory %d", round, found, s.id)
					}
				}
				if !slices.ContainsFunc(kept, func(s *secret) bool { return len(s.tracesIn(disk)) == len(s.traces) }) {
					t.Fatal("the traces that are looked for are not even those of the memories that remain")
				}
			}
		})
	}
}

// The segments of the other tests have one vector cell, and one page of cards.
func TestForgetLeavesNoByteInASegmentOfManyCells(t *testing.T) {
	const size = 400 // four of each
	path, d, all := newPath(t), newDice(1), Filter{Scope: ScopeOf("/")}
	e := openAt(t, path, Options{})
	secrets := make([]*secret, size)
	for i := range secrets {
		word := d.coin()
		secrets[i] = &secret{word: word, Note: Note{Text: d.prose(3) + " " + word, NoRevise: true}}
	}
	keep(t, e, secrets...)
	if err := e.Reindex(t.Context(), ""); err != nil { // which makes one segment of them all
		t.Fatal(err)
	}
	before := indexBlocks(t, path)

	var ids []int64
	for i := 0; i < size; i += 10 {
		ids = append(ids, secrets[i].id)
	}
	if _, err := e.Forget(t.Context(), all, ids...); err != nil {
		t.Fatal(err)
	}
	disk := onDisk(t, path)
	for _, s := range secrets {
		gone := slices.Contains(ids, s.id)
		if found := s.tracesIn(disk); gone && found != nil {
			t.Errorf("the files still hold the %q of memory %d", found, s.id)
		}
		if finds(t, e, s.word) == gone {
			t.Errorf("memory %d: forgotten and found are both %v", s.id, gone)
		}
	}
	// A cell holds only the signs of a vector, so it is whole blocks that are looked for.
	after := indexBlocks(t, path)
	for n, block := range before {
		unchanged := slices.ContainsFunc(after, func(b []byte) bool { return bytes.Equal(b, block) })
		if checksum := block[:8]; !unchanged && bytes.Contains(disk, checksum) {
			t.Errorf("the files still hold block %d of the old index", n)
		}
	}
	requireSound(t, e)
}

// indexBlocks returns the blocks of a store's index, which must be one segment.
func indexBlocks(t *testing.T, path string) (blocks [][]byte) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var list []byte
	err = db.QueryRowContext(t.Context(), "SELECT group_concat(hex(data)) FROM blocks WHERE (SELECT count(*) FROM segments) = 1").Scan(&list)
	for digits := range bytes.SplitSeq(list, []byte(",")) {
		block, bad := hex.AppendDecode(nil, digits)
		blocks, err = append(blocks, block), errors.Join(err, bad)
	}
	if err != nil || list == nil {
		t.Fatalf("the index is not one segment, or error %v", err)
	}
	return blocks
}

// holdSnapshot starts a reader that stays until the function returned is called.
func holdSnapshot(t *testing.T, e *Engine) (leave func()) {
	held, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		done <- e.store.View(context.WithoutCancel(t.Context()), func(*store.Tx) error {
			close(held)
			select {
			case <-release:
			case <-t.Context().Done():
			}
			return nil
		})
	}()
	<-held
	return func() {
		close(release)
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
}

func TestTheNextWriteFinishesABlockedErasure(t *testing.T) {
	var path string
	if childArgs(t, &path) {
		remember(t, openAt(t, path, Options{sizes: tiny}), Note{Text: "From another process.", NoRevise: true})
		return
	}
	path, d := newPath(t), newDice(1)
	e := openAt(t, path, Options{sizes: tiny, erasePatience: time.Millisecond})
	for _, nextWrite := range []func(){
		func() { keep(t, e, newSecret(d), newSecret(d)) },
		func() { runChild(t, path) },
	} {
		s := newSecret(d)
		keep(t, e, s, newSecret(d), newSecret(d))
		leave := holdSnapshot(t, openAt(t, path, Options{}))
		report, err := e.Forget(t.Context(), Filter{Scope: ScopeOf("/")}, s.id)
		if requireRefusal(t, err, "deleted, not yet erased"); !errors.Is(err, ErrNotErased) || !slices.Equal(report.IDs, []int64{s.id}) {
			t.Fatalf("got %+v and error %v", report, err)
		}
		nextWrite() // succeeds, though it cannot erase yet
		if finds(t, e, s.word) || s.tracesIn(onDisk(t, path)) == nil {
			t.Fatal("the memory should be gone from results, and not yet from the files")
		}
		leave()
		nextWrite()
		if found := s.tracesIn(onDisk(t, path)); found != nil {
			t.Errorf("the files still hold the %q", found)
		}
	}
}

func TestOthersWriteWhileForgetWaits(t *testing.T) {
	path, s := newPath(t), newSecret(newDice(1))
	e, other := openAt(t, path, Options{erasePatience: time.Minute}), openAt(t, path, Options{})
	keep(t, e, s)
	leave, done := holdSnapshot(t, other), make(chan error)
	go func() {
		_, err := e.Forget(t.Context(), Filter{Scope: ScopeOf("/")}, s.id)
		done <- err
	}()
	for finds(t, other, s.word) {
		time.Sleep(time.Millisecond)
	}
	for i := range 50 {
		remember(t, []*Engine{e, other}[i%2], Note{Text: fmt.Sprint("Note ", i), NoRevise: true})
	}
	leave()
	if err := <-done; err != nil || s.tracesIn(onDisk(t, path)) != nil {
		t.Errorf("the memory was not erased once the reader had left: error %v", err)
	}
}

func TestPrivateTextReachesNoByte(t *testing.T) {
	const word = "zqhushhush"
	const hidden = "<private>" + word + "</private>"
	path := newPath(t)
	e := openAt(t, path, Options{sizes: tiny})
	labelled := Note{
		Text: "Open <PRIVATE>a " + hidden + word + "</Private>door <private>" + word, Source: "a" + hidden, Speaker: hidden, Session: hidden,
		Kind: "<private>" + word, Tags: []string{hidden, "b" + hidden}, Meta: Meta{"a": hidden, "b": []any{map[string]string{"c": "d" + hidden}}},
	}
	remember(t, e, labelled)
	receipts, _ := e.RememberAll(t.Context(), []Note{
		labelled, {Text: hidden}, {Text: "a", Key: hidden}, {Text: "a", Scope: ScopeOf("/" + hidden)}, {Text: "a", Meta: Meta{hidden: 1}},
	})
	if r := receipts[1]; !r.Private || r.ID != 0 || r.Err != nil {
		t.Errorf("a wholly private note got %+v", r)
	}
	refused := func(_ int, err error) {
		if !errors.Is(err, ErrInvalid) || strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want a refusal that quotes nothing private", err)
		}
	}
	for _, r := range receipts[2:] {
		refused(0, r.Err)
	}
	var lines string
	for i, fields := range []string{asJSON(labelled), `{"text":"` + hidden + `"}`, `{"text":"a","key":"` + hidden + `"}`, `{"text":"a","modality":"` + hidden + `"}`} {
		lines += fmt.Sprintf(`{"uid":"%032d","scope":"personal","time":"2026-01-01T00:00:00Z",%s`+"\n", i, fields[1:])
	}
	if got, err := e.Import(t.Context(), strings.NewReader(lines), refused); err != nil || got != (Imported{Added: 1, Forgotten: 1, Refused: 2}) {
		t.Errorf("import: got %+v, error %v", got, err)
	}

	stored := everything(t, e)
	for _, m := range stored {
		if got := asJSON([]any{m.Text, m.Source, m.Tags, m.Meta}); len(stored) != 3 || got != `["Open door ","a",["b"],{"a":"","b":[{"c":"d"}]}]` {
			t.Errorf("one of %d memories is %s", len(stored), got)
		}
	}
	if err := e.Reindex(t.Context(), ""); err != nil { // which puts every word in the index
		t.Fatal(err)
	}
	disk := onDisk(t, path)
	if bytes.Contains(disk, []byte(word)) || bytes.Contains(disk, binary.LittleEndian.AppendUint64(nil, words.Append(nil, word)[0].Hash)) {
		t.Error("the files hold private text")
	}

	embeddings, err := e.Embed(t.Context(), Input{Text: "Open door"}, Input{Text: "Open " + hidden + "door"})
	if err != nil || !slices.Equal(embeddings[0].Embedding, embeddings[1].Embedding) {
		t.Errorf("private text changed an embedding, or error %v", err)
	}
	if result, err := e.Recall(t.Context(), Query{Text: "<private>open door</private>", MinScore: new(0.0)}); err != nil || len(result.Hits) > 0 {
		t.Errorf("a private query got %v, error %v", result.Hits, err)
	}
}

func TestForgetLeavesNothingOfATopic(t *testing.T) {
	const name, alias, noun, wording = "Zorblatt", "Quuxley", "snorkelwurst", "gribblesome"
	path := newPath(t)
	e := openAt(t, path, Options{LLM: llmSaying(t, func() string { return "A " + wording + " person. [#1]" })})
	rememberAll(t, e, append([]Note{{Text: "Dr " + name + " likes " + noun + "."}, {Text: "The " + noun + " is cold."}}, carersNotes()...))
	aliasID := addAlias(t, e, Scope{}, "Dr "+name, alias).ID
	if names := strings.Join(topicNames(t, e), ";"); !strings.Contains(names, name) || !strings.Contains(names, noun[1:]) {
		t.Fatalf("the topics are %s", names)
	}
	if page := pageOf(t, e, alias); len(page.Worded) != 1 {
		t.Fatalf("the page is %+v", page)
	}
	traces := map[string][]byte{}
	err := e.store.View(t.Context(), func(tx *store.Tx) error {
		mentions, err := tx.MentionsBy([]int64{2})
		for _, m := range mentions {
			traces[fmt.Sprint("the topic ", m.Topic)] = binary.BigEndian.AppendUint64(nil, uint64(m.Topic))
		}
		return err
	})
	s := secret{traces: traces}
	if found := s.tracesIn(onDisk(t, path)); err != nil || len(found) == 0 {
		t.Fatalf("before forgetting, the file has %q, error %v", found, err)
	}
	if _, err := e.Forget(t.Context(), Filter{}, 1, 2, aliasID); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{name, alias, noun, wording} {
		traces[word] = []byte(word[1:]) // with a capital or without
	}
	if found := s.tracesIn(onDisk(t, path)); found != nil {
		t.Errorf("the file still has %q", found)
	}
}
