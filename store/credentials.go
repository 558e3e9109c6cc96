package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// credentialConnections are few, since each is held for one short statement.
	credentialConnections = 4
	// credentialPatience is how long a database may be silent before it counts as gone.
	credentialPatience = 5 * time.Second
)

// Credentials are small records, by kind and ID, in which the servers of one store
// tell each other who may call them. They have connections of their own and take no
// writer's turn, so no other work holds up a check or a revocation.
type Credentials struct{ store *Store }

// OpenCredentials opens those of the store at an address, as [Open] does.
func OpenCredentials(ctx context.Context, address string) (*Credentials, error) {
	s, err := Open(ctx, address, nil, Sizes{})
	if err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(credentialConnections)
	return &Credentials{s}, nil
}

// Close closes the connections.
func (c *Credentials) Close() error { return c.store.Close() }

// Get returns a record, or "" if there is none.
func (c *Credentials) Get(ctx context.Context, kind, id string) (value string, err error) {
	err = c.run(ctx, func(ctx context.Context, db *sql.DB) error {
		return db.QueryRowContext(ctx, "SELECT coalesce((SELECT value FROM credentials WHERE kind = ? AND id = ?), '')", kind, id).Scan(&value)
	})
	return value, err
}

// All returns the records of a kind, by ID.
func (c *Credentials) All(ctx context.Context, kind string) (map[string]string, error) {
	all := map[string]string{}
	return all, c.run(ctx, func(ctx context.Context, db *sql.DB) error {
		rows, err := db.QueryContext(ctx, "SELECT id, value FROM credentials WHERE kind = ?", kind)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var id, value string
			if err := rows.Scan(&id, &value); err != nil {
				return err
			}
			all[id] = value
		}
		return rows.Err()
	})
}

// Add stores a record, and leaves alone one that is there.
func (c *Credentials) Add(ctx context.Context, kind, id, value string) error {
	return c.run(ctx, func(ctx context.Context, db *sql.DB) error {
		_, err := db.ExecContext(ctx, "INSERT INTO credentials (kind, id, value) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", kind, id, value)
		return err
	})
}

// Remove deletes a record. Of several callers, at most one is told that it was there.
func (c *Credentials) Remove(ctx context.Context, kind, id string) (found bool, err error) {
	err = c.run(ctx, func(ctx context.Context, db *sql.DB) error {
		result, err := db.ExecContext(ctx, "DELETE FROM credentials WHERE kind = ? AND id = ?", kind, id)
		if err != nil {
			return err
		}
		count, err := result.RowsAffected()
		found = count > 0
		return err
	})
	return found, err
}

var errSilent = fmt.Errorf("%w: it has not answered for %v", memory.ErrUnavailable, credentialPatience)

func (c *Credentials) run(ctx context.Context, statement func(context.Context, *sql.DB) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, credentialPatience, errSilent)
	defer cancel()
	err := statement(ctx, c.store.db)
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		return errSilent
	}
	return c.store.backend.Explain(err)
}
