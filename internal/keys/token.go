package keys

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cortext/cortext/internal/private"
)

const minTokenBytes = 20

// A Folder holds what one machine keeps for the server of a store.
type Folder string

// Beside returns the folder that goes with the store at path.
func Beside(path string) Folder { return Folder(path + "-server") }

// TokenFile returns the path of the owner's token.
func (f Folder) TokenFile() string { return filepath.Join(string(f), "token") }

// tokenID is "" unless the file holds a token.
func (f Folder) tokenID() string {
	content, _ := os.ReadFile(f.TokenFile())
	if token := bytes.TrimSpace(content); len(token) >= minTokenBytes {
		return string(IDOf(string(token)))
	}
	return ""
}

// Holds reports whether the token in the folder is the one with an ID.
func (f Folder) Holds(token ID) bool { return f.tokenID() == string(token) }

// MakeToken makes the owner's token unless there is one, and returns its ID.
// Of the machines that share a ring, only the one that made it has the token's file.
func (r *Ring) MakeToken(ctx context.Context) (ID, error) {
	if r.shared {
		return r.makeSharedToken(ctx)
	}
	if err := r.keepToken(NewSecret()); err != nil {
		return "", err
	}
	id := r.tokenID()
	if id == "" {
		return "", fmt.Errorf("the token in %s is shorter than %d characters: delete the file to get a new one", r.TokenFile(), minTokenBytes)
	}
	return ID(id), nil
}

// keepToken leaves alone a file that is there.
func (r *Ring) keepToken(token string) error {
	if _, err := private.Ensure(r.TokenFile(), func() ([]byte, error) { return []byte(token + "\n"), nil }); err != nil {
		return fmt.Errorf("the token: %w", err)
	}
	return nil
}

// makeSharedToken never adopts the one in the file, which may have been revoked.
func (r *Ring) makeSharedToken(ctx context.Context) (ID, error) {
	if id, err := r.keys.Get(ctx, tokenKind, ""); id != "" || err != nil {
		return ID(id), err
	}
	token := NewSecret()
	if err := r.keys.Add(ctx, tokenKind, "", string(IDOf(token))); err != nil {
		return "", err
	}
	id, err := r.keys.Get(ctx, tokenKind, "")
	if err != nil || ID(id) != IDOf(token) { // another process was first
		return ID(id), err
	}
	if _, err = files(r.Folder).Remove(ctx, tokenKind, ""); err == nil {
		err = r.keepToken(token)
	}
	if err != nil { // nobody would ever know it
		return "", errors.Join(err, r.Revoke(ctx, Owner))
	}
	return ID(id), nil
}
