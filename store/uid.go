package store

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"slices"
)

// A UID is a count, then random bits, then one flag. The count is one more than
// any in the store, so a UID sorts after all that its writer had seen. Ties in
// time are broken by UID: the later write wins, and every store agrees which that is.
const countBytes = 7

// uncounted begins the UIDs that are too high to count on from, which only an import can bring.
var uncounted = bytes.Repeat([]byte{0xff}, 4)

// newUID returns the UID of a memory that is about to be inserted.
func (tx *Tx) newUID(singular bool) (string, error) {
	var last []byte
	err := tx.row("SELECT uid FROM memories WHERE uid < ? ORDER BY uid DESC LIMIT 1", uncounted).Scan(&last)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", err
	}
	uid := randomUID()
	if uid[uidBytes-1] &^= 1; singular {
		uid[uidBytes-1] |= 1
	}
	return countOn(last, uid), nil
}

// UIDAfter returns a UID with its count replaced, so that it sorts just after that of a stored memory.
func (tx *Tx) UIDAfter(id int64, uid string) (string, error) {
	earlier, err := tx.UIDOf(id)
	return countOn(rawUID(earlier), rawUID(uid)), err
}

// countOn gives uid the count after that of earlier, which may be empty.
func countOn(earlier, uid []byte) string {
	count := uid[:countBytes]
	clear(count)
	copy(count, earlier)
	for i := range slices.Backward(count) {
		if count[i]++; count[i] != 0 {
			break
		}
	}
	return hex.EncodeToString(uid)
}

func randomUID() []byte {
	uid := make([]byte, uidBytes)
	_, _ = rand.Read(uid) // never fails
	return uid
}

// IsSingular reports whether a UID was made for a record that was [Record.Singular].
func IsSingular(uid string) bool {
	raw, err := ParseUID(uid)
	return err == nil && raw[uidBytes-1]&1 == 1
}

// uidColumn scans a row that has only a UID.
func uidColumn(rows *sql.Rows) (string, error) {
	uid, err := column[[]byte](rows)
	return hex.EncodeToString(uid), err
}

// rawUID returns the bytes of a UID that is known to be sound. Those of "" sort before all others.
func rawUID(uid string) []byte {
	raw, _ := hex.AppendDecode([]byte{}, []byte(uid))
	return raw
}
