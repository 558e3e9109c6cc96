package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"math/rand/v2"

	"github.com/cortext/cortext/internal/memory"
)

// A Remote is one place and scope that the store syncs with. Each has an outbox of the
// UIDs that may have changed. In a store that never synced, noting a change writes nothing.
type Remote int64

// A Change is a UID in an outbox.
type Change struct {
	UID string
	// Held says that an object of the remote has had it.
	Held bool
	// stamp tells this change from any later one to the same UID.
	stamp int64
}

// RemoteNamed returns the remote with a name, and whether the store has met it.
func (tx *Tx) RemoteNamed(name string) (r Remote, met bool, err error) {
	r = Remote(tx.Pseudonym("\x00remote " + name))
	err = tx.row("SELECT EXISTS (SELECT 1 FROM remotes WHERE id = ?)", r).Scan(&met)
	return r, met, err
}

// Meet starts the outbox of a remote, with the selected memories and every tombstone.
func (tx *Tx) Meet(r Remote, s memory.Selection) error {
	tx.state.hasRemotes = true
	condition, args := tx.where(tx.Stated(s), r)
	return cmp.Or(
		tx.exec("INSERT INTO remotes (id) VALUES (?) ON CONFLICT DO NOTHING", r),
		tx.slow().enqueue("m.uid FROM memories m, remotes r WHERE "+condition+" AND r.id = ?", args...),
		tx.slow().enqueue("t.uid FROM tombstones t, remotes r WHERE r.id = ?", r))
}

// ResetSync drops all that the store knows of remotes. The next sync with each
// reads the whole of it, and sends what it lacks.
func (tx *Tx) ResetSync() (err error) {
	for _, table := range []string{"outbox", "holdings", "objects", "remotes"} {
		err = cmp.Or(err, tx.exec("DELETE FROM "+table))
	}
	return err
}

// enqueue adds to outboxes. Its argument is the rest of a query for a UID, joined with remotes r.
func (tx *Tx) enqueue(query string, args ...any) error {
	return tx.exec("INSERT INTO outbox (remote, stamp, uid) SELECT r.id, ?, "+query+
		" ON CONFLICT (remote, uid) DO UPDATE SET stamp = excluded.stamp", append([]any{rand.Int64()}, args...)...)
}

// Enqueue adds a UID to the outbox of one remote.
func (tx *Tx) Enqueue(r Remote, uid string) error {
	return tx.enqueue("? FROM remotes r WHERE r.id = ?", rawUID(uid), r)
}

// touch notes that stored memories have changed.
func (tx *Tx) touch(ids ...int64) (err error) {
	if !tx.state.hasRemotes {
		return nil
	}
	for _, id := range ids {
		err = cmp.Or(err, tx.enqueue("m.uid FROM remotes r CROSS JOIN memories m WHERE m.id = ? AND m.kind <> '"+memory.KindPassage+"'", id))
	}
	return err
}

// touchNeighbours notes that the memories at the other ends of one's edges have changed.
func (tx *Tx) touchNeighbours(id int64) error {
	return tx.enqueue(`m.uid FROM remotes r CROSS JOIN (SELECT new AS id FROM edges WHERE old = ? UNION SELECT old FROM edges WHERE new = ?) near
		CROSS JOIN memories m WHERE m.id = near.id`, id, id)
}

// touchBuried notes that a UID has a new tombstone, which also concerns those that it
// absorbed. It wipes the digests of its lines, which a guess at its words could be tried against.
func (tx *Tx) touchBuried(uid []byte) error {
	return cmp.Or(
		tx.enqueue("t.uid FROM remotes r CROSS JOIN tombstones t WHERE (t.uid = ? OR t.heir = ?)", uid, uid),
		tx.exec("UPDATE holdings SET digest = 0 WHERE uid = ? AND NOT buried", uid))
}

// Changes returns up to limit of those whose UIDs come after one, or after "", in order.
func (tx *Tx) Changes(r Remote, after string, limit int) ([]Change, error) {
	return collect(tx, func(rows *sql.Rows) (c Change, err error) {
		var uid []byte
		err = rows.Scan(&uid, &c.Held, &c.stamp)
		c.UID = hex.EncodeToString(uid)
		return c, err
	}, "SELECT uid, held, stamp FROM outbox WHERE remote = ? AND uid > ? ORDER BY uid"+atMost, r, rawUID(after), limit)
}

// Dequeue takes a change out of the outbox. It reports false, and leaves it, if its UID has changed again.
func (tx *Tx) Dequeue(r Remote, c Change) (bool, error) {
	return tx.changed("DELETE FROM outbox WHERE remote = ? AND uid = ? AND stamp = ?", r, rawUID(c.UID), c.stamp)
}
