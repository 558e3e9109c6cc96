package cortext

import (
	"bufio"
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
		edges, err := tx.Edges(m.ID)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			if max(edge.Old, edge.New) != m.ID {
				continue
			}
			out := exportedEdge{Origin: edge.Origin, Confidence: edge.Confidence, Undone: edge.Undone}
			if out.Old, err = tx.UIDOf(edge.Old); err != nil {
				return nil, err
			}
			if out.New, err = tx.UIDOf(edge.New); err != nil {
				return nil, err
			}
			lines[i].Edges = append(lines[i].Edges, out)
		}
	}
	return lines, nil
}
