package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/settings"
)

// No flag takes a passphrase, since other users can see a command line.
const (
	keyFileVariable       = "CORTEXT_KEY_FILE"
	passphraseVariable    = "CORTEXT_PASSPHRASE"
	newPassphraseVariable = "CORTEXT_NEW_PASSPHRASE"
)

// key returns the store's key, or nil if none is given. From then on it is among the engine's options.
func (a *app) key() (_ *cortext.Key, err error) {
	if a.secret == nil {
		a.secret, err = a.readKey()
	}
	return a.secret, err
}

// readKey refuses an empty variable, which a script that failed to fetch the
// key leaves behind: taking that for none would make a plain store.
func (a *app) readKey() (*cortext.Key, error) {
	origin := a.origins["key-file"]
	file, hasFile := os.LookupEnv(keyFileVariable)
	_, hasPassphrase := os.LookupEnv(passphraseVariable)
	switch {
	case origin == settings.Flag:
	case hasFile && hasPassphrase:
		return nil, fmt.Errorf("both $%s and $%s are set", keyFileVariable, passphraseVariable)
	case hasFile && file == "":
		return nil, fmt.Errorf("$%s is empty", keyFileVariable)
	case hasPassphrase:
		a.keyFile = ""
		return keyIn(passphraseVariable)
	case origin == settings.Default:
		return nil, nil
	}
	return cortext.ReadKey(a.keyFile)
}

// keyIn takes a passphrase out of the environment, so that no child process inherits it.
func keyIn(variable string) (*cortext.Key, error) {
	key, err := cortext.NewKey(os.Getenv(variable))
	if err != nil {
		return nil, fmt.Errorf("$%s: %w", variable, err)
	}
	return key, os.Unsetenv(variable)
}

// unlock is key, but asks on a terminal if the store at path needs one and none is given.
func (a *app) unlock(ctx context.Context, path string) error {
	if key, err := a.key(); key != nil || err != nil || !canAsk() || !errors.Is(cortext.CheckKey(path, nil), cortext.ErrNoKey) {
		return err
	}
	passphrase, err := askHidden(ctx, "Passphrase: ")
	if err == nil {
		a.secret, err = cortext.NewKey(passphrase)
	}
	return err
}

func canAsk() bool { return isTerminal(os.Stdin) }

// askNewKey asks twice, since a mistyped passphrase would lock the store for good.
func askNewKey(ctx context.Context) (*cortext.Key, error) {
	first, err := askHidden(ctx, "New passphrase: ")
	if err != nil {
		return nil, err
	}
	key, err := cortext.NewKey(first)
	if err != nil {
		return nil, err
	}
	second, err := askHidden(ctx, "New passphrase again: ")
	if err == nil && second != first {
		err = errors.New("the two passphrases differ")
	}
	return key, err
}

// askHidden reads a line from the terminal with no echo, and restores that after Ctrl-C too.
func askHidden(ctx context.Context, prompt string) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case err := <-done:
		return string(line), err
	case <-ctx.Done():
		_ = term.Restore(terminal, state) // the interruption is what to report
		return "", ctx.Err()
	}
}
