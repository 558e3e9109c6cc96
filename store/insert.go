package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// MaxID leaves room for a passage number beside a memory's ID in 64 bits.
const MaxID = 1<<(63-partBits) - 1

const uidBytes = 16

// A Record is a memory with what the store keeps about how it was written.
type Record struct {
	memory.Memory
	// Claimed is the time that the writer gave, if that lay in the future.
	Claimed time.Time `json:"claimed,omitzero"`
	// Restated is the last time at which it was sent again under its key.
	Restated time.Time `json:"restated,omitzero"`
	// Unrevised says that the revision judge has yet to see it.
	Unrevised bool `json:"unrevised,omitempty"`
	// Use is the feedback that it has had.
	Use memory.Use `json:"use,omitzero"`
	// Percept is that of its picture or recording, if a model has seen that.
	Percept *Percept `json:"percept,omitempty"`
	// Singular says, of a new record, that an identical one would be a replay, even in another store.
	Singular bool `json:"-"`
}

// ParseUID returns the bytes of a UID.
func ParseUID(uid string) ([]byte, error) {
	raw, err := hex.DecodeString(uid)
	if err != nil || len(raw) != uidBytes {
		return nil, memory.Invalid("a uid is %d hexadecimal digits", 2*uidBytes)
	}
	return raw, nil
}

// Insert adds a memory with its passages, and sets its ID and its UID if it has
// none. It keeps an ID that r already has, if that is higher than any so far
// and the transaction has the whole store.
// An original must have been given to [Tx.Keep].
func (tx *Tx) Insert(r *Record, passages []memory.Passage) error {
	return tx.insert(r, passages, tx.sql.NextID)
}

// insert takes the SQL for the ID, in which ?1 is the one that r has.
func (tx *Tx) insert(r *Record, passages []memory.Passage, id string) error {
	if r.UID == "" {
		var err error
		if r.UID, err = tx.newUID(r.Singular); err != nil {
			return err
		}
	}
	uid, err := ParseUID(r.UID)
	if err != nil {
		return err
	}
	tags, tagsErr := jsonOrNull(r.Tags, len(r.Tags) > 0)
	meta, metaErr := jsonOrNull(r.Meta, len(r.Meta) > 0)
	media, mediaErr := jsonOrNull(r.Media, r.Media != nil)
	if err := cmp.Or(tagsErr, metaErr, mediaErr); err != nil {
		return err
	}
	shard, err := tx.grow(r.Scope)
	if err != nil {
		return err
	}
	if tx.shard != "" { // the writer of another could take the same ID
		r.ID = 0
	}
	_, zone := r.Time.Zone()
	r.ID, err = tx.inserted(`INSERT INTO memories (id, shard, uid, scope, key, time, zone, claimed, source, speaker, session, kind, modality, unit, gated,
			overheard, digest, tags, meta, media, text)
		VALUES (`+id+`, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, shard, uid, r.Scope, r.Key, r.Time.UnixMicro(), zone, sql.Null[int64]{V: r.Claimed.UnixMicro(), Valid: !r.Claimed.IsZero()},
		r.Source, r.Speaker, r.Session, r.Kind, r.Modality, r.Unit, r.Natural, r.Overheard, digest(&r.Memory), tags, meta, media, r.Text)
	if err != nil {
		return err
	}
	if r.Unrevised {
		if err := tx.markUnrevised(&r.Memory); err != nil {
			return err
		}
	}
	if !r.Restated.IsZero() {
		if err := tx.Restate(r.ID, r.Restated); err != nil {
			return err
		}
	}
	if r.Use != (memory.Use{}) {
		if err := tx.SetUse(r.ID, r.Use); err != nil {
			return err
		}
	}
	if r.Media != nil {
		if err := tx.putMedia(r); err != nil {
			return err
		}
	}
	return cmp.Or(tx.insertPassages(&r.Memory, passages), tx.touch(r.ID))
}

// inserted runs the INSERT of one row, and returns its column id.
func (tx *Tx) inserted(query string, args ...any) (id int64, err error) {
	if !tx.sql.TellsID {
		err = tx.row(query+" RETURNING id", args...).Scan(&id)
		return id, err
	}
	result, err := tx.conn.ExecContext(tx.running, query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func jsonOrNull(v any, present bool) (sql.Null[string], error) {
	if !present {
		return sql.Null[string]{}, nil
	}
	data, err := json.Marshal(v)
	return sql.Null[string]{V: string(data), Valid: true}, err
}

// Restate notes that a memory was sent again at time t, unless it is known to
// have been later still.
func (tx *Tx) Restate(id int64, t time.Time) error {
	_, zone := t.Zone()
	return tx.exec("INSERT INTO restatements (id, shard, time, zone) SELECT id, shard, ?, ? FROM memories WHERE id = ?"+
		tx.onConflict("id")+"time = excluded.time, zone = excluded.zone WHERE excluded.time > restatements.time", t.UnixMicro(), zone, id)
}

// Unrestate removes what Restate noted.
func (tx *Tx) Unrestate(id int64) error { return tx.exec("DELETE FROM restatements WHERE id = ?", id) }

// Record returns the record of a stored memory.
func (tx *Tx) Record(m memory.Memory) (Record, error) {
	r := Record{Memory: m}
	var claimed, restated, zone sql.Null[int64]
	err := tx.row(`SELECT m.claimed, r.time, r.zone, `+isUnrevised+", "+useColumns+`
		FROM memories m LEFT JOIN restatements r USING (id) LEFT JOIN uses u USING (id) WHERE m.id = ?`, m.ID,
	).Scan(&claimed, &restated, &zone, &r.Unrevised, &r.Use.Strength, &r.Use.Time, &r.Use.Count)
	if claimed.Valid {
		r.Claimed = timeOf(claimed.V, 0)
	}
	if restated.Valid {
		r.Restated = timeOf(restated.V, zone.V)
	}
	if err == nil {
		r.Percept, err = tx.percept(&m)
	}
	return r, err
}

// Edition returns a number that rises with every memory that is stored, and never falls.
func (tx *Tx) Edition() (n int64, err error) {
	err = tx.row("SELECT " + tx.sql.LastID).Scan(&n)
	return n, err
}

// IsNew reports whether the store has never held a memory.
func (tx *Tx) IsNew() (bool, error) {
	edition, err := tx.Edition()
	return edition == 0, err
}

// IDOf returns the ID of the memory with a UID, or 0.
func (tx *Tx) IDOf(uid string) (id int64, err error) {
	raw, err := ParseUID(uid)
	if err != nil {
		return 0, err
	}
	if err = tx.row("SELECT id FROM memories WHERE uid = ?", raw).Scan(&id); errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

// UIDOf returns the UID of a stored memory.
func (tx *Tx) UIDOf(id int64) (string, error) {
	var uid []byte
	err := tx.row("SELECT uid FROM memories WHERE id = ?", id).Scan(&uid)
	return hex.EncodeToString(uid), err
}

const isUnrevised = "EXISTS (SELECT 1 FROM unrevised WHERE id = m.id)"

func (tx *Tx) markUnrevised(m *memory.Memory) error {
	return tx.exec("INSERT INTO unrevised (id, shard) VALUES (?, ?) ON CONFLICT DO NOTHING", m.ID, tx.shardOf(m.Scope))
}

// Unrevised returns the selected memories that the judge has yet to see, in order.
func (tx *Tx) Unrevised(s memory.Selection) ([]int64, error) {
	condition, args := tx.where(s)
	return collect(tx.slow(), column[int64], "SELECT m.id FROM unrevised u CROSS JOIN memories m USING (id) WHERE "+condition+" ORDER BY u.id", args...)
}

// MarkRevised notes that the judge has seen these memories.
func (tx *Tx) MarkRevised(ids []int64) error {
	return tx.exec("DELETE FROM unrevised WHERE id "+tx.inIDs(), idList(ids))
}
