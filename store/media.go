package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// A Percept is a picture or a sound as a model saw it.
type Percept struct {
	Model
	// Code is the int8 vector, which has the model's Dimensions.
	Code []byte `json:"vector"`
}

// PerceptOf returns the percept with a model's vector.
func PerceptOf(name, fingerprint string, v memory.Vector) *Percept {
	return &Percept{Model{name, fingerprint, len(v.Code)}, index.Cast[byte](v.Code)}
}

// Usable reports whether the kernels can compare the percept's vector.
func (p *Percept) Usable() bool {
	const unit, lowest = 64, 0x80 // -128 has no negative
	return len(p.Code) > 0 && len(p.Code)%unit == 0 && p.Fingerprint != "" && !slices.Contains(p.Code, lowest)
}

// Vector returns the percept's.
func (p *Percept) Vector() memory.Vector { return index.VectorOf(index.Cast[int8](p.Code)) }

// HasMedia reports whether any memory of the shard is a picture or a recording. It costs nothing.
func (tx *Tx) HasMedia() bool { return tx.state.hasMedia }

// MediaModel returns the model that is pinned for a modality, which is zero until its first percept.
func (tx *Tx) MediaModel(modality string) (m Model, err error) {
	err = tx.row("SELECT model, fingerprint, dimensions FROM parts WHERE modality = ?", modality).Scan(&m.Name, &m.Fingerprint, &m.Dimensions)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return m, err
}

// Fits reports whether a percept can be compared with those that the store has of a modality.
func (tx *Tx) Fits(modality string, p *Percept) (bool, error) {
	pinned, err := tx.MediaModel(modality)
	return p != nil && (pinned == Model{} || pinned.Fingerprint == p.Fingerprint && pinned.Dimensions == p.Dimensions), err
}

// putMedia writes the row of a record's media. Its percept, if it has one, must fit.
func (tx *Tx) putMedia(r *Record) error {
	var code []byte
	if p := r.Percept; p != nil {
		err := tx.exec("INSERT INTO parts (modality, model, fingerprint, dimensions) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
			r.Modality, p.Name, p.Fingerprint, p.Dimensions)
		if err != nil {
			return err
		}
		pinned, err := tx.MediaModel(r.Modality) // the writer of another shard may have come first
		if err := cmp.Or(err, pinned.Accept(p.Model)); err != nil {
			return err
		}
		code = p.Code
	}
	payload := sql.Null[string]{V: r.Media.SHA256, Valid: r.Media.Kept()}
	return tx.exec("INSERT INTO media (id, shard, payload, vector) VALUES (?, ?, ?, ?)"+tx.onConflict("id")+"payload = excluded.payload, vector = excluded.vector",
		r.ID, tx.shardOf(r.Scope), payload, code)
}

// percept returns that of a stored memory, or nil if it has none.
func (tx *Tx) percept(m *memory.Memory) (*Percept, error) {
	if m.Media == nil {
		return nil, nil
	}
	p := new(Percept)
	err := tx.row("SELECT model, fingerprint, dimensions, vector FROM media, parts WHERE id = ? AND modality = ? AND vector IS NOT NULL",
		m.ID, m.Modality).Scan(&p.Name, &p.Fingerprint, &p.Dimensions, &p.Code)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return p, err
}

const isPending = "CAST(m.media ->> 'pending' AS BOOLEAN)"

// Pending returns the selected memories whose media no model has seen, in order.
func (tx *Tx) Pending(s memory.Selection) ([]int64, error) {
	condition, args := tx.where(s)
	return collect(tx.slow(), column[int64], `SELECT m.id FROM media a INDEXED BY media_unseen CROSS JOIN memories m USING (id)
		WHERE a.vector IS NULL AND `+isPending+" AND "+condition+" ORDER BY a.id", args...)
}

// Complete gives a pending memory the text, attachment and percept of r, and
// these passages. It does nothing if the memory is gone or no longer pending.
func (tx *Tx) Complete(r *Record, passages []memory.Passage) error {
	attachment, err := jsonOrNull(r.Media, true)
	if err != nil {
		return err
	}
	changed, err := tx.changed("UPDATE memories AS m SET text = ?, media = ?, digest = ? WHERE id = ? AND "+isPending,
		r.Text, attachment, digest(&r.Memory), r.ID)
	if err != nil || !changed {
		return err
	}
	return tx.rewrite([]int64{r.ID}, false, func() error {
		return cmp.Or(tx.putMedia(r), tx.SetPassages(&r.Memory, passages), tx.markUnrevised(&r.Memory), tx.touch(r.ID))
	})
}

// Alike is [index.View.Alike] for the selected memories of a modality, and a
// percept or nil. It must not follow a write in one transaction.
func (tx *Tx) Alike(s memory.Selection, modality string, to *Percept, n int) ([]memory.Likeness, error) {
	v, err := tx.view()
	if err != nil {
		return nil, err
	}
	src, vector := mediaSource{source: source{tx}}, memory.Vector{}
	if to != nil {
		pinned, err := tx.MediaModel(modality)
		if err := cmp.Or(err, pinned.Accept(to.Model)); err != nil {
			return nil, err
		}
		src.dimensions, vector = to.Dimensions, to.Vector()
	}
	return v.Alike(src, s.With(memory.Facet{Field: memory.OfModality, Value: modality}), vector, n)
}

// A mediaSource gives the index the vectors of pictures or sounds in place of passages.
type mediaSource struct {
	source
	dimensions int
}

func (s mediaSource) Codes(ids []int64) (map[int64][]int8, int, error) {
	codes := make(map[int64][]int8, len(ids))
	err := s.each(func(rows *sql.Rows) error {
		var id int64
		var code []byte
		if err := rows.Scan(&id, &code); err != nil {
			return err
		}
		if code == nil { // no model has seen it yet
			code = make([]byte, s.dimensions)
		}
		if len(code) != s.dimensions {
			return fmt.Errorf("%w: the media of memory %d have no usable vector", memory.ErrDamaged, id)
		}
		codes[id] = index.Cast[int8](code)
		return nil
	}, "SELECT wanted.value, a.vector FROM "+s.sql.IDs+" LEFT JOIN media a ON a.id = wanted.value", idList(ids))
	return codes, s.dimensions, err
}

// worded narrows a selection to the memories that have text, which are all of them in a store without media.
func (tx *Tx) worded(s memory.Selection) memory.Selection {
	if !tx.HasMedia() {
		return s
	}
	return s.With(memory.Facet{Field: memory.Worded})
}
