package keys

import (
	"context"
	"encoding/json"
	"slices"
	"time"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 24 * time.Hour
	// codeLife is time for a browser to start.
	codeLife = 5 * time.Minute

	maxSessions = 256 // for one key
)

// A standIn is a secret that stands for a key in a browser, for a while: a session or a code.
type standIn struct {
	Key   ID        `json:"key"`
	Until time.Time `json:"until"`

	id string
}

// standInOf returns one that has run out if the record is missing or damaged.
func standInOf(id, record string) standIn {
	s := standIn{id: id}
	if json.Unmarshal([]byte(record), &s) != nil {
		return standIn{id: id}
	}
	return s
}

// StartSession returns the secret of a new session, which may push out the key's oldest.
func (r *Ring) StartSession(ctx context.Context, key ID) (string, error) {
	return r.start(ctx, sessionKind, standIn{Key: key, Until: time.Now().Add(SessionLife)})
}

// Code returns a secret that is good for one [Ring.Redeem] within five minutes, and for nothing else.
func (r *Ring) Code(ctx context.Context, key ID) (string, error) {
	return r.start(ctx, codeKind, standIn{Key: key, Until: time.Now().Add(codeLife)})
}

func (r *Ring) start(ctx context.Context, kind string, s standIn) (string, error) {
	all, err := r.sessions.All(ctx, kind)
	if err != nil {
		return "", err
	}
	var over, own []standIn
	for id, record := range all {
		if other := standInOf(id, record); time.Now().After(other.Until) {
			over = append(over, other)
		} else if other.Key == s.Key {
			own = append(own, other)
		}
	}
	slices.SortFunc(own, func(a, b standIn) int { return a.Until.Compare(b.Until) })
	for _, old := range append(over, own[:max(len(own)+1-maxSessions, 0)]...) {
		if _, err := r.sessions.Remove(ctx, kind, old.id); err != nil {
			return "", err
		}
	}
	return add(ctx, r.sessions, kind, s)
}

// Resolve returns the key behind a cookie, which holds a session's secret or a key's own.
func (r *Ring) Resolve(ctx context.Context, secret string) (ID, error) {
	return r.behind(ctx, sessionKind, IDOf(secret))
}

// Redeem returns the key behind what a browser signs in with: a code, which is then spent, or the key's own secret.
func (r *Ring) Redeem(ctx context.Context, secret string) (ID, error) {
	id := IDOf(secret)
	key, err := r.behind(ctx, codeKind, id)
	if err != nil || key == id {
		return id, err
	}
	if unspent, err := r.sessions.Remove(ctx, codeKind, string(id)); !unspent {
		return id, err
	}
	return key, nil
}

// behind returns the key that an ID stands in for, or else that ID.
func (r *Ring) behind(ctx context.Context, kind string, id ID) (ID, error) {
	record, err := r.sessions.Get(ctx, kind, string(id))
	if s := standInOf(string(id), record); time.Now().Before(s.Until) {
		return s.Key, err
	}
	return id, err
}

// EndSession does nothing if the secret is not a session's.
func (r *Ring) EndSession(ctx context.Context, secret string) error {
	_, err := r.sessions.Remove(ctx, sessionKind, string(IDOf(secret)))
	return err
}
