package cortext

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/ctxio"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// VerifyBackup checks all of a backup, as [Restore] does first, and needs no
// store. An encrypted backup needs its key. A bad one is [ErrBadBackup].
func VerifyBackup(ctx context.Context, r io.Reader, key *Key) (BackupInfo, error) {
	v, err := verify(ctx, r, key, Spool{})
	if err != nil {
		return BackupInfo{}, err
	}
	v.close()
	return v.BackupInfo, nil
}

// A verified backup is a private copy, which cannot change or stall while a store waits for it.
type verified struct {
	*scratch
	backupHeader
	scopes    map[string]int // the number of memories in each
	originals map[string]*backedUpOriginal
	lacking   []int64
	lastID    int64
	seen      map[[16]byte]bool // UIDs, while it is being verified
}

type backedUpOriginal struct {
	bytes   int64
	end     string
	holders []*backedUp // their shells
}

func (o *backedUpOriginal) isWhole() bool { return o.end != endForgotten && o.end != endLost }

func verify(ctx context.Context, r io.Reader, key *Key, beside Spool) (*verified, error) {
	var encrypted bool
	private, err := newScratch(beside, func(w io.Writer) (err error) {
		encrypted, err = copyUnsealed(w, ctxio.Reader(ctx, r), key)
		return err
	})
	if errors.Is(err, seal.ErrDamaged) {
		return nil, badBackup("it is damaged or cut short")
	} else if err != nil {
		return nil, err
	}
	v := &verified{scratch: private, scopes: map[string]int{}, originals: map[string]*backedUpOriginal{}, seen: map[[16]byte]bool{}}
	v.backupHeader, err = v.read(ctx, func(b *backupReader, line *backupLine) error { return b.blame(v.check(b, line)) })
	if n := v.count(v.Scope); err == nil && (n != v.Memories || len(v.originals) != v.Originals) {
		err = badBackup("it has %d memories and %d originals, and its header says %d and %d", n, len(v.originals), v.Memories, v.Originals)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		v.close()
		return nil, err
	}
	v.Encrypted, v.Lacking, v.seen = encrypted, v.lacking, nil // whatever the header says
	return v, nil
}

// copyUnsealed takes a plain backup even if there is a key, or none could go into an encrypted store.
func copyUnsealed(w io.Writer, r io.Reader, key *Key) (wasSealed bool, err error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(len(seal.Magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	if !seal.IsSealed(start) {
		return false, copyChecked(w, buffered)
	}
	plain, err := key.Open(buffered)
	if err != nil {
		return true, fmt.Errorf("open the backup: %w", err)
	}
	return true, copyChecked(w, plain)
}

func (v *verified) read(ctx context.Context, each func(*backupReader, *backupLine) error) (backupHeader, error) {
	r, err := v.open()
	if err != nil {
		return backupHeader{}, err
	}
	header, err := readBackup(ctxio.Reader(ctx, r), each)
	return header, cmp.Or(ctx.Err(), err)
}

// count returns the number of memories in a scope and below it.
func (v *verified) count(scope Scope) (n int) {
	for name, more := range v.scopes {
		if scope.Covers(ScopeOf(name)) {
			n += more
		}
	}
	return n
}

func (v *verified) check(b *backupReader, line *backupLine) (err error) {
	switch {
	case line.Original != "":
		return v.checkOriginal(line.Original, &originalReader{from: b})
	case line.File != nil:
		return b.admitScope(line.File.Scope)
	case line.Memory != nil:
		return v.checkMemory(b, line.Memory)
	case line.Loop != nil:
		return b.admitScope(line.Loop.Scope)
	case line.Tombstones == nil:
		return errors.New("it is out of place")
	}
	for _, t := range line.Tombstones {
		err = cmp.Or(err, t.Validate())
	}
	return err
}

func (h *backupHeader) admitScope(scope string) error {
	if !h.Scope.Covers(ScopeOf(scope)) {
		return errors.New("it lies outside the backup's scope")
	}
	return admitScope(scope)
}

func (v *verified) checkOriginal(hash string, r *originalReader) error {
	sum := sha256.New()
	n, err := io.Copy(sum, r)
	o := &backedUpOriginal{bytes: n, end: r.line.End}
	if err == nil && (v.originals[hash] != nil || o.isWhole() && hex.EncodeToString(sum.Sum(nil)) != hash) {
		err = errors.New("an original does not match its hash, or is there twice")
	}
	v.originals[hash] = o
	return err
}

func (v *verified) checkMemory(b *backupReader, m *backedUp) error {
	if err := m.validate(&b.backupHeader); err != nil {
		return err
	}
	if m.ID <= v.lastID || v.seen[uidKey(m.UID)] {
		return errors.New("the memory is out of order, or is there twice")
	}
	v.lastID, v.seen[uidKey(m.UID)] = m.ID, true
	if slices.ContainsFunc(m.Edges, func(e exportedEdge) bool { return !v.seen[uidKey(e.Old)] || !v.seen[uidKey(e.New)] }) {
		return errors.New("an edge lacks an end")
	}
	v.scopes[m.Scope]++
	if m.Media.Kept() {
		o := v.originals[m.Media.SHA256]
		if o == nil || o.isWhole() && o.bytes != m.Media.Bytes {
			return errors.New("the memory's original is missing")
		}
		if o.holders = append(o.holders, m.shell()); o.end == endLost {
			v.lacking = append(v.lacking, m.ID)
		}
	}
	return nil
}

// uidKey packs a valid UID.
func uidKey(uid string) (key [16]byte) {
	_, _ = hex.Decode(key[:], []byte(uid))
	return key
}

// validate holds a memory to the rules of an import, but changes nothing: it is restored as it was stored.
func (m *backedUp) validate(h *backupHeader) error {
	trial := m.exported
	if m.Media != nil {
		trial.Media = new(*m.Media)
	}
	if m.Vectors == nil || m.Vectors.Model != h.Model || m.Modality == "" || m.ID > store.MaxID/2 {
		return errors.New("the memory lacks a modality, a usable ID, or vectors of the backup's model")
	}
	return cmp.Or(h.admitScope(m.Scope), trial.admit())
}

// shell returns what gives a memory its place among corrections, with nothing of its content.
func (m *backedUp) shell() *backedUp {
	s := &backedUp{Outlives: m.Outlives}
	s.Memory = Memory{ID: m.ID, UID: m.UID, Scope: m.Scope, Key: m.Key, Time: m.Time, Speaker: m.Speaker, Modality: Text, Overheard: m.Overheard}
	s.Edges = m.Edges
	return s
}
