package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/store"
)

// Redact returns text as a Captured note stores it: without its private parts,
// and with [REDACTED] for each key, token and password. Use it on captured text
// that goes anywhere else, such as a log.
func Redact(text string) string { return secrets.Redact(prose.Public(text)) }

// Live is the [Note.Occurrence] of a turn that is captured as it is said, by a
// caller that cannot count. It is a replay only if its Key is that of the memory
// just before or after it in its Session.
const Live = -1

// redact removes the secrets from a memory that has been admitted, and so owns its Tags and Meta.
func redact(m *Memory) {
	for _, s := range []*string{&m.Text, &m.Key, &m.Source, &m.Speaker, &m.Session, &m.Kind} {
		*s = secrets.Redact(*s)
	}
	for i, tag := range m.Tags {
		m.Tags[i] = secrets.Redact(tag)
	}
	m.Meta = redactJSON("", map[string]any(m.Meta)).(map[string]any)
}

func redactJSON(name string, value any) any {
	switch v := value.(type) {
	case string:
		return secrets.RedactValue(name, v)
	case []any:
		for i := range v {
			v[i] = redactJSON(name, v[i])
		}
	case map[string]any:
		clean := make(map[string]any, len(v))
		for key := range v {
			clean[secrets.Redact(key)] = redactJSON(key, v[key])
		}
		return clean
	}
	return value
}

// news settles the captured drafts that need not be encoded, and returns the others.
func (e *Engine) news(ctx context.Context, drafts []*draft) (news []*draft, err error) {
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return d.captured && d.Key != "" }) {
		return drafts, nil
	}
	err = e.storeOf(drafts).View(ctx, func(tx *store.Tx) (err error) {
		for _, d := range drafts {
			// A live turn depends on those before it, which may be among these.
			if d.occurrence != Live {
				if d.committed, err = d.settle(tx); err != nil {
					return err
				}
			}
			if !d.committed {
				news = append(news, d)
			}
		}
		return nil
	})
	return news, err
}

// settle reports whether a captured draft is a turn that the store holds, or
// was forgotten, and then fills in its receipt.
func (d *draft) settle(tx *store.Tx) (settled bool, err error) {
	if !d.captured || d.Key == "" {
		return false, nil
	}
	r := d.receipt
	if r.ID, err = d.heldAs(tx); err != nil || r.ID != 0 {
		r.Replayed = err == nil
		return r.Replayed, err
	}
	r.Forgotten, err = tx.WasForgotten(&d.Memory)
	return r.Forgotten, err
}

// heldAs returns the ID of the memory that is the same turn, or 0. Clocks play
// no part in counted turns, because a hook and a transcript read different ones.
func (d *draft) heldAs(tx *store.Tx) (int64, error) {
	if d.occurrence == 0 {
		return 0, nil
	}
	id, err := tx.NthVersion(&d.Memory, max(d.occurrence, 1))
	switch {
	case err != nil:
		return 0, err
	case d.occurrence != Live && id == 0:
		return tx.SaidElsewhere(&d.Memory) // a fork of a conversation repeats its past
	case d.occurrence != Live || id == 0:
		return id, nil
	}
	session, at := memory.Exactly(d.Scope).With(memory.Facet{Field: memory.OfSession, Value: d.Session}), endOfTime
	if !d.Time.IsZero() {
		at = store.Moment{Micros: d.Time.UnixMicro(), ID: store.MaxID}
	}
	for _, direction := range []store.Direction{store.Earlier, store.Later} {
		next, err := tx.Beyond(session, at, direction, 1)
		if err != nil {
			return 0, err
		}
		if len(next) > 0 && next[0].Key == d.Key {
			return next[0].ID, nil
		}
	}
	return 0, nil
}
