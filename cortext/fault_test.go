package cortext

import (
	"context"
	"image"
	"image/color"
	"strings"
	"testing"
)

// A bomb panics wherever the engine reads it.
type bomb struct{}

func (bomb) Read([]byte) (int, error) { panic("boom") }
func (bomb) Bounds() image.Rectangle  { panic("boom") }
func (bomb) At(int, int) color.Color  { panic("boom") }
func (bomb) ColorModel() color.Model  { panic("boom") }

func TestAPanicOnAnEnginesGoroutineIsTheCallsError(t *testing.T) {
	ctx, armed := t.Context(), true
	e := open(t, Options{Progress: func(string, int64, int64) {
		if armed {
			panic("boom")
		}
	}})
	batches := make([]Note, batchMemories+1)
	for i := range batches {
		batches[i] = Note{Text: "Tea.", NoRevise: true}
	}
	unreadable := Document{Path: "/a", Read: func(context.Context) (Content, error) { panic("boom") }}
	for doing, err := range map[string]error{
		"committing a batch": errOf(e.RememberAll(ctx, batches)),
		"opening a picture":  errOf(e.Remember(ctx, Note{Media: Picture(bomb{})})),
		"reading a document": errOf(e.Index(ctx, Scope{}, []Document{unreadable})),
		"storing a document": errOf(e.Index(ctx, Scope{}, []Document{documentOf("/b", march(1), "Cake.")})),
		"reading an export":  errOf(e.Import(ctx, bomb{}, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), "a fault in Cortext: boom") {
			t.Errorf("%s: error %v", doing, err)
		}
	}
	armed = false
	remember(t, e, Note{Text: "The engine still works.", NoRevise: true})
}
