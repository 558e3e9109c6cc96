package storetest

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

// testVisibility writes enough for the index to be built, and rebuilt, under the reader.
func testVisibility(t *testing.T, address string) {
	engines := []*cortext.Engine{open(t, address, cortext.Options{}), open(t, address, cortext.Options{})}
	for i := range 150 {
		writer, reader, scope := engines[i%2], engines[1-i%2], []string{"a", "b", "a/b"}[i%3]
		word := fmt.Sprintf("parcel%d", i)
		id := must(writer.Remember(t.Context(), cortext.Note{Scope: cortext.ScopeOf(scope), Text: "It is " + word + ".", NoRevise: true}))(t).ID
		for _, f := range []cortext.Filter{in(scope), in("/")} {
			if found := recall(t, reader, f, word); !slices.Contains(found, id) {
				t.Fatalf("in %s, %s finds %v and not %d", f.Scope, word, found, id)
			}
		}
		if i%7 == 0 {
			must(writer.Forget(t.Context(), in(scope), id))(t)
			if slices.Contains(recall(t, reader, in(scope), word), id) || slices.Contains(recall(t, reader, in("/"), word), id) {
				t.Fatalf("memory %d is found after it was forgotten", id)
			}
		}
	}
}

// testWriters has engines create one store together, and then race for the same keys.
func testWriters(t *testing.T, address string) {
	const engines, writes = 4, 40
	scopes := []string{"a", "b"}
	var group sync.WaitGroup
	for n := range engines {
		group.Go(func() {
			e, err := cortext.Open(t.Context(), address, cortext.Options{})
			if err != nil {
				t.Error(err)
				return
			}
			defer e.Close()
			for i := 0; i < writes && err == nil; i++ {
				var notes []cortext.Note
				for _, scope := range [][]string{scopes, scopes[:1], scopes[1:], nil}[(n+i)%4] {
					notes = append(notes, cortext.Note{Scope: cortext.ScopeOf(scope), Key: "status", Text: fmt.Sprintf("Status %d of writer %d.", i, n)})
				}
				if notes == nil {
					_, err = e.Consolidate(t.Context(), cortext.Scope{}, time.Time{})
				} else {
					_, err = e.RememberAll(t.Context(), notes)
				}
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	e := open(t, address, cortext.Options{})
	for _, scope := range scopes {
		if stats := must(e.Stats(t.Context(), in(scope)))(t); stats.Memories != engines*writes/2 || stats.Superseded != stats.Memories-1 {
			t.Errorf("%s holds %+v, want %d memories of which one is current", scope, stats, engines*writes/2)
		}
	}
}
