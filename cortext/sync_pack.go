package cortext

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A pack is gzip, whose checksum shows that all of it has come: a heading, then an entry a line, in JSON.
const (
	packFormat  = "cortext sync "
	packHeading = packFormat + "1\n"

	// packBytes is the size at which a pack is full: about a thousand short memories. Forgetting one rewrites that much.
	packBytes = 1 << 20
	// maxPackBytes has room for the longest text with its vectors.
	maxPackBytes = 2 * lines.MaxBytes
)

var errNewerPack = errors.New("it was written by a newer version of Cortext")

// A pack is one that is being filled.
type pack struct {
	content  bytes.Buffer
	holdings []store.Holding
}

func (p *pack) add(line []byte, h store.Holding) {
	p.content.Write(line)
	p.holdings = append(p.holdings, h)
}

func (p *pack) writeTo(w io.Writer) error {
	z := gzip.NewWriter(w)
	_, err := io.Copy(z, io.MultiReader(strings.NewReader(packHeading), bytes.NewReader(p.content.Bytes())))
	return cmp.Or(err, z.Close())
}

// unpack returns the lines of a pack, each with its line break.
func unpack(r io.Reader) ([][]byte, error) {
	z, err := gzip.NewReader(r)
	if err != nil {
		return nil, errUnreadable
	}
	content, err := io.ReadAll(io.LimitReader(z, maxPackBytes+1))
	body, ours := bytes.CutPrefix(content, []byte(packHeading))
	switch {
	case err == nil && !ours && bytes.HasPrefix(content, []byte(packFormat)):
		return nil, errNewerPack
	case err != nil || !ours || len(content) > maxPackBytes || !bytes.HasSuffix(body, []byte("\n")):
		return nil, errUnreadable
	case bytes.LastIndexByte(body[:len(body)-1], '\n') >= packBytes: // no line is added to a full pack
		return nil, errUnreadable
	}
	return slices.Collect(bytes.Lines(body)), nil
}

// An entry is all that stores share about one UID: a memory, or its tombstone.
type entry struct {
	// Memory has the edges to those with lower UIDs, and no payload.
	Memory *exported `json:"memory,omitempty"`
	// Absorbed are the higher UIDs under which the same record was written elsewhere.
	Absorbed  []string         `json:"absorbed,omitempty"`
	Tombstone *store.Tombstone `json:"tombstone,omitempty"`

	// refusal says why an entry that was read cannot be stored.
	refusal error
}

func (n *entry) uid() string {
	if n.Memory == nil {
		return n.Tombstone.UID
	}
	return n.Memory.UID
}

// names returns all of an entry's UIDs.
func (n *entry) names() []string { return append([]string{n.uid()}, n.Absorbed...) }

// entryOf returns that of a stored memory, without its vectors and links.
func entryOf(tx *store.Tx, m *Memory) (*entry, error) {
	record, recordErr := tx.Record(*m)
	edges, edgesErr := tx.SharedEdges(m)
	absorbed, err := tx.Absorbed(m.UID)
	x := &exported{Record: record}
	for _, edge := range edges {
		if max(edge.Old, edge.New) == m.UID {
			x.Edges = append(x.Edges, exportedEdge(edge))
		}
	}
	return &entry{Memory: x, Absorbed: absorbed}, cmp.Or(recordErr, edgesErr, err)
}

// line completes an entry of this store, and returns it as a pack has it.
func (n *entry) line(tx *store.Tx) ([]byte, error) {
	if x := n.Memory; x != nil {
		links, err := linksTo(tx, x.ID)
		if err == nil && x.Text != "" {
			err = x.addVectors(tx)
		}
		if err != nil {
			return nil, err
		}
		// Reinforcements come and go with feedback, in no order that stores could agree on.
		x.Links = slices.DeleteFunc(links, func(l exportedLink) bool { return l.Kind != memory.Anchor })
		x.dropLocal()
	}
	var line bytes.Buffer
	err := lines.NewEncoder(&line).Encode(n)
	return line.Bytes(), err
}

// dropLocal removes what means something only in the store that a line comes from.
func (x *exported) dropLocal() {
	x.ID, x.SupersededBy, x.Restated = 0, 0, time.Time{}
}

// holding describes an entry as a line of a pack. Its digest covers all that can differ between
// stores and that merging settles. The lowest bit is for what a store may have to do
// without, a percept or a key's hash: a line with it can stand for one that lacks it.
func (n *entry) holding() store.Holding {
	h := store.Holding{UID: n.uid(), Buried: n.Memory == nil}
	state, extra := xxhash.New(), h.Buried && len(n.Tombstone.KeyHash) > 0
	if x := n.Memory; x != nil {
		_, _ = fmt.Fprint(state, x.Time.UnixMicro(), x.Use, x.Edges, n.Absorbed)
		if extra = x.Percept != nil; x.Spoken() {
			_, _ = state.WriteString(x.Text)
		}
	}
	if h.Digest = int64(state.Sum64()) &^ 1; extra {
		h.Digest |= 1
	}
	return h
}

// standsFor reports whether one line says all that another does, and nothing that contradicts it.
func standsFor(h, other store.Holding) bool {
	return h.Buried == other.Buried && (h.Digest == other.Digest || h.Digest == other.Digest|1)
}

// readEntries parses the lines of a pack. One whose memory is not admissible has a refusal.
func readEntries(all [][]byte) ([]*entry, error) {
	entries := make([]*entry, len(all))
	for i, line := range all {
		n := new(entry)
		if lines.Decode(line, n) != nil || !n.wellFormed() {
			return nil, errUnreadable
		}
		if entries[i] = n; n.Memory != nil {
			n.Memory.dropLocal()
			if n.refusal = n.Memory.admit(); n.refusal == nil && n.Memory.Text == "" && n.Memory.Modality == Text {
				n.refusal = errors.New("all of its text is private")
			}
		}
	}
	return entries, nil
}

func (n *entry) wellFormed() bool {
	if (n.Memory == nil) == (n.Tombstone == nil) {
		return false
	}
	names := n.names()
	for i, uid := range names {
		if !isUID(uid) || i > 0 && uid <= names[i-1] {
			return false
		}
	}
	if n.Memory == nil {
		return n.Tombstone.Forgotten() && n.Tombstone.Validate() == nil
	}
	return n.Memory.Payload == nil && !slices.ContainsFunc(n.Memory.Edges, func(e exportedEdge) bool {
		return !isUID(e.Old) || !isUID(e.New) || max(e.Old, e.New) != n.uid() || e.Origin == memory.ByKey && !e.Undone
	})
}

// isUID demands lower case, in which UIDs sort as their bytes do.
func isUID(s string) bool {
	_, err := store.ParseUID(s)
	return err == nil && s == strings.ToLower(s)
}
