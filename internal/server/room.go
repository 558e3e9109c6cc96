package server

import (
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/keys"
)

var errBusy = refuse(busy, "the server has all the work that it can hold for this key: try again in a second")

// A room is an amount that callers share. No key gets more than half, so that none can shut the others out.
type room struct {
	size int64

	mu    sync.Mutex
	taken int64
	byKey map[keys.ID]int64
}

func newRoom(size int64) *room { return &room{size: size, byKey: map[keys.ID]int64{}} }

// take never waits.
func (r *room) take(key keys.ID, n int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.taken+n > r.size || r.byKey[key]+n > r.size/2 {
		return errBusy
	}
	r.taken += n
	r.byKey[key] += n
	return nil
}

func (r *room) give(key keys.ID, n int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taken -= n
	if r.byKey[key] -= n; r.byKey[key] == 0 {
		delete(r.byKey, key)
	}
}

// A metered body takes room as it arrives, and fails if it stalls.
type metered struct {
	io.ReadCloser
	reply *response
	room  *room
	held  int64
}

func (m *metered) Read(buffer []byte) (int, error) {
	control := http.NewResponseController(m.reply)
	_ = control.SetReadDeadline(m.reply.nextPiece())
	n, err := m.ReadCloser.Read(buffer)
	if err == nil || err == io.EOF { // or the deadline would end a request that has arrived, and is being answered
		_ = control.SetReadDeadline(m.reply.until)
	}
	if err := m.room.take(m.reply.to.id, int64(n)); err != nil {
		return 0, err
	}
	m.held += int64(n)
	return n, err
}

func (m *metered) release() { m.room.give(m.reply.to.id, m.held) }

// nextPiece returns when a client must have sent, or taken, some more.
func (w *response) nextPiece() time.Time {
	return time.Now().Add(min(w.stall, time.Until(w.until)))
}
