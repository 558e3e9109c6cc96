package cortext

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// An exported memory is one line of an export.
type exported struct {
	store.Record
	// Edges join it to memories written before it, and so to earlier lines.
	Edges []exportedEdge `json:"edges,omitempty"`
	// Links do likewise. Those that follow from units and families are left out.
	Links []exportedLink `json:"links,omitempty"`
	// Vectors are in backups and sync data. An export leaves them out.
	Vectors *exportedVectors `json:"vectors,omitempty"`
	// Payload is the original of its media. An export streams it, as the last field.
	Payload []byte `json:"payload,omitempty"`
}

// An exportedLink leads to the memory of its line.
type exportedLink struct {
	From string          `json:"from"`
	Kind memory.LinkKind `json:"kind"`
}

// An exportedEdge names its ends by UID, which means the same in every store.
type exportedEdge store.SharedEdge

// pageOfRows is how many whole memories are held at once when walking a store.
const pageOfRows = 64

// Export writes the selected memories as JSON Lines, in the order of writing,
// with all that [Engine.Import] needs to restore them. With no scope it covers
// the whole store. It holds no snapshot while it waits for w, so a slow reader
// delays nobody, and what is forgotten meanwhile is left out.
func (e *Engine) Export(ctx context.Context, f Filter, w io.Writer) error {
	return e.use(ctx, wholeByDefault(f), func(s memory.Selection) error {
		var ids []int64
		err := e.store.View(ctx, func(tx *store.Tx) (err error) {
			ids, err = tx.IDs(s)
			return err
		})
		if err != nil {
			return err
		}
		out := bufio.NewWriter(w)
		for some := range slices.Chunk(ids, pageOfRows) {
			var page []exported
			err := e.store.View(ctx, func(tx *store.Tx) (err error) {
				page, err = exportPage(tx, some)
				return err
			})
			for i := 0; err == nil && i < len(page); i++ {
				err = e.writeLine(ctx, out, &page[i])
			}
			if err != nil {
				return err
			}
		}
		return out.Flush()
	})
}

func (e *Engine) writeLine(ctx context.Context, w *bufio.Writer, x *exported) error {
	var line bytes.Buffer
	if err := lines.NewEncoder(&line).Encode(x); err != nil || !x.Media.Kept() {
		_, writeErr := line.WriteTo(w)
		return cmp.Or(err, writeErr)
	}
	// The line begins only once its original does, which may have been forgotten since.
	head := append(bytes.TrimSuffix(line.Bytes(), []byte("}\n")), `,"payload":"`...)
	payload := base64.NewEncoder(base64.StdEncoding, &prefixed{w, head})
	if err := e.store.Copy(ctx, payload, x.Media.SHA256); errors.Is(err, ErrNotFound) {
		return nil
	} else if err = cmp.Or(err, payload.Close()); err != nil {
		return fmt.Errorf("memory %d: %w", x.ID, err)
	}
	_, err := w.WriteString("\"}\n")
	return err
}

// A prefixed writer puts a head before the first bytes that it is given.
type prefixed struct {
	*bufio.Writer
	head []byte
}

func (p *prefixed) Write(data []byte) (int, error) {
	_, _ = p.Writer.Write(p.head) // a failure sticks, for the next line to return
	p.head = nil
	return p.Writer.Write(data)
}

func exportPage(tx *store.Tx, ids []int64) ([]exported, error) {
	memories, err := tx.Memories(memory.Selection{}, ids...)
	if err != nil {
		return nil, err
	}
	traces, err := tx.Traces(ids)
	if err != nil {
		return nil, err
	}
	page := make([]exported, len(memories))
	for i, m := range memories {
		if page[i].Record, err = tx.Record(m); err != nil {
			return nil, err
		}
		if page[i].Edges, err = edgesTo(tx, m.ID); err != nil {
			return nil, err
		}
		if traces[m.ID].Linked {
			if page[i].Links, err = linksTo(tx, m.ID); err != nil {
				return nil, err
			}
		}
	}
	return page, nil
}

func edgesTo(tx *store.Tx, id int64) (all []exportedEdge, err error) {
	edges, err := tx.Edges(id)
	for _, edge := range edges {
		if err == nil && max(edge.Old, edge.New) == id {
			older, oldErr := tx.UIDOf(edge.Old)
			newer, newErr := tx.UIDOf(edge.New)
			all, err = append(all, exportedEdge{older, newer, edge.Origin, edge.Confidence, edge.Undone}), cmp.Or(oldErr, newErr)
		}
	}
	return all, err
}

func linksTo(tx *store.Tx, id int64) (all []exportedLink, err error) {
	links, err := tx.Ties(memory.Selection{}, id, -1)
	for _, link := range links {
		if err == nil && link.To == id {
			var from string
			from, err = tx.UIDOf(link.From)
			all = append(all, exportedLink{from, link.Kind})
		}
	}
	return all, err
}
