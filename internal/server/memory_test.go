package server

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/cortext/cortext/cortext"
)

func TestReleaseFreesTheHeap(t *testing.T) {
	const memories, vectorBytes = 1000, 384
	e := open(t, storePath(t), cortext.Options{})
	_, err := e.RememberAll(t.Context(), notes("depot", memories))
	must(t, err)
	for i := range 50 {
		_, err := e.Recall(t.Context(), cortext.Query{Text: fmt.Sprint("parcel ", i*20), Filter: cortext.Filter{Scope: cortext.ScopeOf("depot")}})
		must(t, err)
	}
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before := heap()
	e.Release()
	if freed := before - heap(); freed < memories*vectorBytes/2 {
		t.Errorf("releasing freed %d bytes", freed)
	}
}
