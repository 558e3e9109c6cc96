package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
)

// conversionHelp ends the help of each command that rewrites the store.
const conversionHelp = `

No other process may have the store open, and the disk needs room for a second
copy. If this is interrupted, the store is whole, as it was or as it is to be.`

func newEncryptCommand(a *app) *cobra.Command {
	var create bool
	cmd := &cobra.Command{
		Use:   "encrypt",
		Short: "Encrypt a plain store",
		Long: `Encrypt the store with --key-file, $CORTEXT_PASSPHRASE or a passphrase that you
type. Every command needs that from then on, and nothing can stand in for it.` + conversionHelp,
		Example: `  cortext_cli encrypt --key-file ~/.config/cortext/memory.key
  cortext_cli encrypt --create --db diary.db`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runEncrypt(cmd.Context(), a, create) },
	}
	cmd.Flags().BoolVar(&create, "create", false, "make the store if it is not there")
	return cmd
}

func newRekeyCommand(a *app) *cobra.Command {
	var newKeyFile string
	cmd := &cobra.Command{
		Use:   "rekey",
		Short: "Encrypt the store anew with another key",
		Long: `Encrypt every page again, with --new-key-file, $CORTEXT_NEW_PASSPHRASE or a
passphrase that you type. Earlier backups still need the old key.` + conversionHelp,
		Example:           `  cortext_cli rekey --key-file old.key --new-key-file new.key`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runRekey(cmd.Context(), a, newKeyFile) },
	}
	cmd.Flags().Var(textFlag(&newKeyFile), "new-key-file", "the `FILE` of the new key")
	return cmd
}

func newDecryptCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "decrypt",
		Short:             "Make an encrypted store plain",
		Long:              "Decrypt the store, so that it needs no key." + conversionHelp,
		Example:           `  cortext_cli decrypt --key-file memory.key`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.unlockEncrypted(cmd.Context()); err != nil {
				return err
			}
			return a.convert(cmd.Context(), nil, "decrypted")
		},
	}
}

func runEncrypt(ctx context.Context, a *app, create bool) error {
	missing, err := a.locateWhole(ctx)
	switch {
	case err != nil:
		return err
	case missing && !create:
		return hinted{fmt.Errorf("there is no store at %s", a.path), "--create makes an encrypted one"}
	case errors.Is(cortext.CheckKey(a.path, nil), cortext.ErrNoKey):
		return hinted{fmt.Errorf("%s is encrypted already", a.path), `"cortext_cli rekey" changes its key`}
	}
	key, err := a.key()
	switch {
	case key != nil || err != nil:
	case canAsk():
		key, err = askNewKey(ctx)
	default:
		err = hinted{errors.New("encrypt needs --key-file or $" + passphraseVariable), `"cortext_cli keygen FILE" makes a key file`}
	}
	if err != nil {
		return err
	}
	if a.secret = nil; !missing {
		return a.convert(ctx, key, "encrypted")
	}
	a.secret = key
	if err := a.create(ctx); err != nil {
		return err
	}
	return a.printConverted("made the encrypted store", key)
}

func runRekey(ctx context.Context, a *app, newKeyFile string) error {
	err := a.unlockEncrypted(ctx)
	var key *cortext.Key
	switch _, hasPassphrase := os.LookupEnv(newPassphraseVariable); {
	case err != nil:
	case newKeyFile != "":
		key, err = cortext.ReadKey(newKeyFile)
	case hasPassphrase:
		key, err = keyIn(newPassphraseVariable)
	case canAsk():
		key, err = askNewKey(ctx)
	default:
		err = errors.New("rekey needs --new-key-file or $" + newPassphraseVariable)
	}
	if err != nil {
		return err
	}
	return a.convert(ctx, key, "rekeyed")
}

// locateWhole sets a.path for a command that rewrites the file.
func (a *app) locateWhole(ctx context.Context) (missing bool, err error) {
	if err := a.wholeStore("all scopes of a store share one key"); err != nil {
		return false, err
	}
	if addr.IsURL(a.db) {
		return false, errors.New("only a store in a file can be encrypted; a database server must encrypt its own disks")
	}
	a.path, missing, err = a.locate(ctx)
	return missing, err
}

// unlockEncrypted finds a store that is encrypted, and its key.
func (a *app) unlockEncrypted(ctx context.Context) error {
	switch missing, err := a.locateWhole(ctx); {
	case err != nil:
		return err
	case missing:
		return fmt.Errorf("there is no store at %s", a.path)
	case cortext.CheckKey(a.path, nil) == nil:
		return fmt.Errorf("%s is not an encrypted store", a.path)
	}
	if err := a.unlock(ctx, a.path); err != nil {
		return err
	}
	if err := cortext.CheckKey(a.path, a.secret); err != nil {
		return fmt.Errorf("open %s: %w", a.path, err)
	}
	return nil
}

func (a *app) convert(ctx context.Context, to *cortext.Key, done string) error {
	if err := cortext.Rekey(ctx, a.path, a.options(), to); err != nil {
		return err
	}
	err := a.printConverted(done, to)
	if !a.quiet {
		a.say(`if agents use this store, run "cortext_cli install" again with the key that it has now`)
	}
	return err
}

func (a *app) printConverted(done string, key *cortext.Key) error {
	if a.json {
		return a.printJSON(map[string]any{"store": a.path, "encrypted": key != nil})
	}
	a.printf("%s %s", done, a.path)
	return nil
}
