package store

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"

	"github.com/cortext/cortext/internal/memory"
)

// A Tombstone stands for a memory that is gone, and holds nothing of its content.
type Tombstone struct {
	UID string `json:"uid"`
	// KeyHash is the hash of its scope and key, if it had one, under the Salt of the store that deleted it.
	KeyHash []byte `json:"key_hash,omitempty"`
	Salt    []byte `json:"salt,omitempty"`
	// Heir is set if the same record was written in two stores, and lives on under that UID.
	Heir string `json:"heir,omitempty"`
	// Evicted says that this store had no room for it. Others may keep it.
	Evicted bool `json:"evicted,omitempty"`
}

// Forgotten reports whether there is a tombstone, and somebody asked for it.
func (t *Tombstone) Forgotten() bool { return t != nil && t.Heir == "" && !t.Evicted }

// Validate checks a tombstone that comes from outside.
func (t *Tombstone) Validate() error {
	if len(t.KeyHash) != len(t.Salt) || len(t.Salt) != 0 && len(t.Salt) != sha256.Size {
		return memory.Invalid("a tombstone's hash and salt have %d bytes each", sha256.Size)
	}
	_, err := ParseUID(t.UID)
	_, heirErr := ParseUID(cmp.Or(t.Heir, t.UID))
	return cmp.Or(err, heirErr)
}

// tombstones reads those t that the end of a query picks. A UID is forgotten once its heir is.
func (tx *Tx) tombstones(which string, args ...any) ([]Tombstone, error) {
	return collect(tx, func(rows *sql.Rows) (t Tombstone, err error) {
		var uid, heir []byte
		var orphaned bool
		err = rows.Scan(&uid, &t.KeyHash, &t.Salt, &heir, &t.Evicted, &orphaned)
		if t.UID = hex.EncodeToString(uid); !orphaned {
			t.Heir = hex.EncodeToString(heir)
		}
		if t.KeyHash != nil && t.Salt == nil {
			t.Salt = []byte(tx.state.salt)
		}
		return t, err
	}, `SELECT t.uid, t.key_hash, t.salt, t.heir, t.evicted, EXISTS (SELECT 1 FROM tombstones h WHERE h.uid = t.heir AND NOT h.evicted)
		FROM tombstones t WHERE `+which, args...)
}

// Tombstones returns up to limit of those whose UIDs come after one, or after "", in order.
func (tx *Tx) Tombstones(after string, limit int) ([]Tombstone, error) {
	return tx.tombstones("t.uid > ? ORDER BY t.uid"+atMost, rawUID(after), limit)
}

// Tombstone returns that of a UID, or nil.
func (tx *Tx) Tombstone(uid string) (*Tombstone, error) {
	found, err := tx.tombstones("t.uid = ?", rawUID(uid))
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Absorbed returns the UIDs whose heir one is, in order.
func (tx *Tx) Absorbed(heir string) ([]string, error) {
	return collect(tx, uidColumn, "SELECT uid FROM tombstones WHERE heir = ? ORDER BY uid", rawUID(heir))
}

// AddTombstone adds a valid tombstone. If its memory is stored, the transaction
// must go on to delete that. Where a UID has one already, forgetting prevails
// over having an heir, and that over eviction.
func (tx *Tx) AddTombstone(t Tombstone) error {
	old, err := tx.Tombstone(t.UID)
	if err != nil {
		return err
	}
	if old != nil {
		if old.Forgotten() || t.Evicted {
			t.Heir, t.Evicted = old.Heir, old.Evicted
		}
		if old.KeyHash != nil {
			t.KeyHash, t.Salt = old.KeyHash, old.Salt
		}
	}
	if bytes.Equal(t.Salt, []byte(tx.state.salt)) {
		t.Salt = nil
	}
	if len(t.Salt) > 0 {
		err = tx.exec("INSERT INTO salts (salt) VALUES (?) ON CONFLICT DO NOTHING", t.Salt)
	}
	return cmp.Or(err, tx.Exhume(t.UID),
		tx.exec("INSERT INTO tombstones (uid, shard, key_hash, salt, heir, evicted) VALUES (?, ?, ?, ?, ?, ?)",
			rawUID(t.UID), tx.shard, orNull(t.KeyHash), orNull(t.Salt), orNull(rawUID(t.Heir)), t.Evicted),
		tx.touchBuried(rawUID(t.UID)))
}

func orNull(b []byte) sql.Null[[]byte] { return sql.Null[[]byte]{V: b, Valid: len(b) > 0} }

// Exhume removes a tombstone, so that a memory that was evicted can come back.
func (tx *Tx) Exhume(uid string) error {
	return tx.exec("DELETE FROM tombstones WHERE uid = ?", rawUID(uid))
}

// MarkEvicted says of memories that are about to be deleted that they go only for want of room.
func (tx *Tx) MarkEvicted(ids []int64) error {
	memories, err := tx.Memories(memory.Selection{}, ids...)
	for i := 0; err == nil && i < len(memories); i++ {
		t := tx.tombstoneOf(&memories[i])
		t.Evicted = true
		err = tx.AddTombstone(t)
	}
	return err
}

func (tx *Tx) tombstoneOf(m *memory.Memory) Tombstone {
	return Tombstone{UID: m.UID, KeyHash: keyHash([]byte(tx.state.salt), m)}
}

// entomb leaves the tombstone of a memory that is being deleted, unless that was done beforehand.
func (tx *Tx) entomb(m *memory.Memory) error {
	uid, hash := rawUID(m.UID), tx.tombstoneOf(m).KeyHash
	err := tx.exec("INSERT INTO tombstones (uid, shard, key_hash) SELECT ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE uid = ?)",
		uid, tx.shardOf(m.Scope), orNull(hash), uid) // the other may lie in no shard, and would not conflict
	return cmp.Or(err, tx.touchBuried(uid))
}

// Bury leaves a tombstone for the key of a memory that was never stored.
func (tx *Tx) Bury(m *memory.Memory) error {
	return tx.entomb(&memory.Memory{UID: hex.EncodeToString(randomUID()), Scope: m.Scope, Key: m.Key})
}

// salted names something without holding it.
func (tx *Tx) salted(name string) []byte { return saltedWith([]byte(tx.state.salt), name) }

func saltedWith(salt []byte, name string) []byte {
	mac := hmac.New(sha256.New, salt)
	mac.Write([]byte(name))
	return mac.Sum(nil)
}

// keyHash is nil for no key.
func keyHash(salt []byte, m *memory.Memory) []byte {
	if m.Key == "" {
		return nil
	}
	return saltedWith(salt, memory.ForgottenAs(m.Scope, m.Key))
}

// WasForgotten reports whether a memory with m's UID, if it has one, or its scope
// and key, was deleted: here, or in a store whose tombstones have come here.
func (tx *Tx) WasForgotten(m *memory.Memory) (forgotten bool, err error) {
	uid, err := ParseUID(m.UID)
	if err != nil && m.UID != "" {
		return false, err
	}
	var salts [][]byte
	if err = nil; m.Key != "" {
		salts, err = collect(tx, column[[]byte], "SELECT salt FROM salts")
	}
	salts = append(salts, []byte(tx.state.salt))
	for i := 0; err == nil && !forgotten && i < len(salts); i++ {
		err = tx.row("SELECT EXISTS (SELECT 1 FROM tombstones WHERE uid = ? OR key_hash = ?)", uid, orNull(keyHash(salts[i], m))).Scan(&forgotten)
	}
	return forgotten, err
}
