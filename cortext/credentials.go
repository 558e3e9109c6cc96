package cortext

import (
	"context"
	"fmt"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/store"
)

// Credentials are the records in which servers that share a database keep the hashes
// of their keys and sessions. No backup, export or sync holds them, and no restore changes them.
type Credentials = store.Credentials

// OpenCredentials opens those of a store, which it creates if need be. The caller must close them.
func OpenCredentials(ctx context.Context, address string) (*Credentials, error) {
	if err := addr.Check(address); err != nil {
		return nil, err
	}
	c, err := store.OpenCredentials(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", addr.Redacted(address), err)
	}
	return c, nil
}
