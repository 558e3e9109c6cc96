package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"

	"github.com/cortext/cortext/internal/memory"
)

// migrations are applied in the order of their names. The table cortext_format counts those that a schema has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (b *backend) migrate(ctx context.Context, readOnly bool) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	pooled, err := b.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer pooled.Close()
	return pooled.Raw(func(raw any) error {
		c := raw.(*conn)
		switch version, err := b.version(ctx, c, len(names)); {
		case err != nil || version == len(names):
			return err
		case readOnly && version == 0:
			return fmt.Errorf("there is no store in the schema %q: %w", b.schema, memory.ErrNotFound)
		case readOnly:
			return fmt.Errorf("the store has format %d, and bringing it to %d would write to it", version, len(names))
		}
		return pgx.BeginTxFunc(ctx, c.Conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(pgx.Tx) error { return b.apply(ctx, c, names) })
	})
}

// apply runs the migrations that the schema lacks.
func (b *backend) apply(ctx context.Context, c *conn, names []string) error {
	// The extension is the whole database's, so the stores in one take turns.
	const everyStore = 0x43545854
	if _, err := c.Exec(ctx, "SELECT pg_advisory_xact_lock($1), pg_advisory_xact_lock($2)", int64(everyStore), b.lock("")); err != nil {
		return err
	}
	version, err := b.version(ctx, c, len(names)) // again, now that nobody else can change it
	if err == nil && version == 0 {
		err = b.prepare(ctx, c)
	}
	if err == nil {
		err = c.setUp(ctx, b.schema)
	}
	if err != nil {
		return err
	}
	for _, name := range names[version:] {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if _, err := c.Exec(ctx, string(script)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	_, err = c.Exec(ctx, "UPDATE cortext_format SET version = $1", len(names))
	return err
}

// prepare makes the extension and the schema, asking for no right that it does not need.
func (b *backend) prepare(ctx context.Context, c *conn) error {
	var encoding string
	var hasSchema bool
	err := c.QueryRow(ctx, "SELECT current_setting('server_encoding'), EXISTS (SELECT 1 FROM pg_namespace WHERE nspname = $1)", b.schema).Scan(&encoding, &hasSchema)
	if err != nil {
		return err
	}
	if encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, and must be UTF8", encoding)
	}
	if _, err := c.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS vector SCHEMA public"); err != nil {
		return fmt.Errorf("the database needs pgvector, which an administrator adds with CREATE EXTENSION vector: %w", err)
	}
	if err := c.setUp(ctx, b.schema); err != nil {
		return err
	}
	if c.halfvec == 0 {
		return errors.New("the database's pgvector is older than 0.7: an administrator can run ALTER EXTENSION vector UPDATE")
	}
	if !hasSchema {
		_, err = c.Exec(ctx, "CREATE SCHEMA "+pgx.Identifier{b.schema}.Sanitize())
	}
	return err
}

// version returns the schema's format version, which is 0 if it is empty or missing.
func (b *backend) version(ctx context.Context, c *conn, known int) (version int, err error) {
	var tables, marks int
	err = c.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE tablename = 'cortext_format') FROM pg_tables WHERE schemaname = $1`, b.schema).Scan(&tables, &marks)
	switch {
	case err != nil || tables == 0:
		return 0, err
	case marks == 0:
		return 0, fmt.Errorf("the schema %q has tables that are not a Cortext store: name another with search_path in the URL", b.schema)
	}
	err = c.QueryRow(ctx, "SELECT version FROM "+pgx.Identifier{b.schema, "cortext_format"}.Sanitize()).Scan(&version)
	if version > known {
		return 0, fmt.Errorf("the store has format %d, from a newer Cortext; this one reads up to %d", version, known)
	}
	return version, err
}
