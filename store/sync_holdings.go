package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
)

// An Object is what the store knows of one on a remote.
type Object struct {
	Name string
	// Bytes is the size of its Lines before compression.
	Bytes, Lines int
	// Stuck is the time since which some of it could not be taken in, or else 0.
	Stuck int64
	// Spare and Condemned count the lines that have those fates.
	Spare, Condemned int
}

// A Holding is one line of an object.
type Holding struct {
	UID    string
	Object string
	Line   int
	// Buried says that it is a tombstone, and Digest which state of its UID it has.
	Buried bool
	Digest int64
	Fate   Fate
}

// A Fate says whether a remote still needs a line.
type Fate int

// The fates.
const (
	Needed    Fate = iota
	Spare          // another line says all that it does
	Condemned      // it holds something that was deleted, and must go at once
)

func (tx *Tx) objectID(r Remote, name string) int64 {
	return tx.Pseudonym(fmt.Sprint("\x00object ", r, " ", name))
}

// ObjectsOn returns the objects that the store has seen on a remote.
func (tx *Tx) ObjectsOn(r Remote) ([]Object, error) {
	return collect(tx, func(rows *sql.Rows) (o Object, err error) {
		err = rows.Scan(&o.Name, &o.Bytes, &o.Lines, &o.Stuck, &o.Spare, &o.Condemned)
		return o, err
	}, `SELECT o.name, o.bytes, o.lines, o.stuck,
			(SELECT count(*) FROM holdings h WHERE h.object = o.id AND h.fate = ?),
			(SELECT count(*) FROM holdings h WHERE h.object = o.id AND h.fate = ?)
		FROM objects o WHERE o.remote = ?`, Spare, Condemned, r)
}

// HasObject reports whether the store has seen one on a remote.
func (tx *Tx) HasObject(r Remote, name string) (has bool, err error) {
	err = tx.row("SELECT EXISTS (SELECT 1 FROM objects WHERE id = ?)", tx.objectID(r, name)).Scan(&has)
	return has, err
}

// AddObject notes an object with its lines, which are all needed until [Tx.SetFate] says otherwise.
func (tx *Tx) AddObject(r Remote, o Object, lines []Holding) error {
	id := tx.objectID(r, o.Name)
	err := cmp.Or(tx.dropObject(id),
		tx.exec("INSERT INTO objects (id, remote, name, bytes, lines, stuck) VALUES (?, ?, ?, ?, ?, ?)", id, r, o.Name, o.Bytes, len(lines), o.Stuck))
	for i := 0; err == nil && i < len(lines); i++ {
		err = tx.exec("INSERT INTO holdings (uid, object, line, buried, digest, fate) VALUES (?, ?, ?, ?, ?, ?)",
			rawUID(lines[i].UID), id, i, lines[i].Buried, lines[i].Digest, Needed)
	}
	return err
}

// EnqueueObject adds the UIDs of an object's lines to the outbox.
func (tx *Tx) EnqueueObject(r Remote, name string) error {
	return tx.exec(`INSERT INTO outbox (remote, stamp, held, uid) SELECT ?, ?, true, uid FROM holdings WHERE object = ? GROUP BY uid
		ON CONFLICT (remote, uid) DO UPDATE SET stamp = excluded.stamp, held = true`, r, rand.Int64(), tx.objectID(r, name))
}

// DropObject notes that an object is gone. What it held goes to the outbox, since the remote may now lack it.
func (tx *Tx) DropObject(r Remote, name string) error {
	return cmp.Or(tx.EnqueueObject(r, name), tx.dropObject(tx.objectID(r, name)))
}

func (tx *Tx) dropObject(id int64) error {
	return cmp.Or(tx.exec("DELETE FROM holdings WHERE object = ?", id), tx.exec("DELETE FROM objects WHERE id = ?", id))
}

func (tx *Tx) holdings(which string, args ...any) ([]Holding, error) {
	return collect(tx, func(rows *sql.Rows) (h Holding, err error) {
		var uid []byte
		err = rows.Scan(&uid, &h.Object, &h.Line, &h.Buried, &h.Digest, &h.Fate)
		h.UID = hex.EncodeToString(uid)
		return h, err
	}, "SELECT h.uid, o.name, h.line, h.buried, h.digest, h.fate FROM holdings h CROSS JOIN objects o WHERE o.id = h.object AND "+which, args...)
}

// HoldingsOf returns the lines on a remote that have a UID.
func (tx *Tx) HoldingsOf(r Remote, uid string) ([]Holding, error) {
	return tx.holdings("h.uid = ? AND o.remote = ?", rawUID(uid), r)
}

// HoldingsIn returns the lines of an object, in order.
func (tx *Tx) HoldingsIn(r Remote, name string) ([]Holding, error) {
	return tx.holdings("h.object = ? ORDER BY h.line", tx.objectID(r, name))
}

// SetFate records that of a line.
func (tx *Tx) SetFate(r Remote, h Holding) error {
	return tx.exec("UPDATE holdings SET fate = ? WHERE uid = ? AND object = ? AND line = ?", h.Fate, rawUID(h.UID), tx.objectID(r, h.Object), h.Line)
}
