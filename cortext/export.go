package cortext

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"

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
}

// An exportedLink leads to the memory of its line.
type exportedLink struct {
	From string          `json:"from"`
	Kind memory.LinkKind `json:"kind"`
}

// An exportedEdge names its ends by UID, which means the same in every store.
type exportedEdge struct {
	Old        string        `json:"old"`
	New        string        `json:"new"`
	Origin     memory.Origin `json:"origin"`
	Confidence float64       `json:"confidence"`
	Undone     bool          `json:"undone,omitempty"`
}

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
		enc := json.NewEncoder(out)
		enc.SetEscapeHTML(false)
		for page := range slices.Chunk(ids, pageOfRows) {
			var lines []exported
			err := e.store.View(ctx, func(tx *store.Tx) (err error) {
				lines, err = exportPage(tx, page)
				return err
			})
			for i := 0; err == nil && i < len(lines); i++ {
				err = enc.Encode(&lines[i])
			}
			if err != nil {
				return err
			}
		}
		return out.Flush()
	})
}

func exportPage(tx *store.Tx, ids []int64) ([]exported, error) {
	memories, err := tx.Memories(memory.Selection{}, ids...)
	if err != nil {
		return nil, err
	}
	lines := make([]exported, len(memories))
	for i, m := range memories {
		if lines[i].Record, err = tx.Record(m); err != nil {
			return nil, err
		}
		if lines[i].Edges, err = edgesTo(tx, m.ID); err != nil {
			return nil, err
		}
		if lines[i].Links, err = linksTo(tx, m.ID); err != nil {
			return nil, err
		}
	}
	return lines, nil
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
