package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cortext/cortext/cortext"
)

// keyOptions are raw so that a null, which an unset variable becomes in
// Python and Node.js, is refused and does not make a plain store.
type keyOptions struct {
	KeyFile    json.RawMessage `json:"key_file"`
	Passphrase json.RawMessage `json:"passphrase"`
}

// key returns nil if neither is given.
func (o keyOptions) key() (*cortext.Key, error) {
	name, given, parse := "key_file", o.KeyFile, cortext.ReadKey
	switch {
	case o.KeyFile == nil && o.Passphrase == nil:
		return nil, nil
	case o.KeyFile == nil:
		name, given, parse = "passphrase", o.Passphrase, cortext.NewKey
	case o.Passphrase != nil:
		return nil, badArgument{errors.New("give key_file or passphrase, not both")}
	}
	var text string
	if json.Unmarshal(given, &text) != nil || text == "" {
		return nil, badArgument{fmt.Errorf("%s must be a string, and not empty", name)}
	}
	key, err := parse(text)
	if err != nil {
		return nil, badArgument{err}
	}
	return key, nil
}
