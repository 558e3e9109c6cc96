package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
)

func newSyncCommand(a *app) *cobra.Command {
	var o syncOptions
	cmd := &cobra.Command{
		Use:   "sync REMOTE",
		Short: "Exchange changes with other devices through a folder or a bucket",
		Long: `Take in what other devices have left in REMOTE, a folder or an s3:// URL, and send
what it lacks. What was forgotten on any device is erased here and from REMOTE.
It covers the whole store, or --scope. What an encrypted store sends is encrypted.`,
		Example: `  cortext_cli sync ~/Dropbox/cortext
  cortext_cli sync --scope family s3://my-bucket/family`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.place = args[0]
			return runSync(cmd.Context(), a, o)
		},
	}
	o.addKeyFlag(cmd.Flags())
	return cmd
}

type syncOptions struct {
	place string
	key   backupKey
}

func (o *syncOptions) addKeyFlag(f *pflag.FlagSet) {
	f.Var(textFlag((*string)(&o.key)), "sync-key-file", "the `FILE` of the remote's key (default the store's key)")
}

func runSync(ctx context.Context, a *app, o syncOptions) error {
	remote, err := bucket.Open(ctx, o.place)
	if err != nil {
		return err
	}
	defer remote.Close()
	if err := a.openToRecall(ctx); err != nil {
		return err
	}
	key, err := o.key.read(a)
	if err != nil {
		return err
	}
	s, err := a.engine.Sync(ctx, remote, cortext.SyncOptions{Scope: a.scope, Key: key})
	switch {
	case errors.Is(err, cortext.ErrNoKey), errors.Is(err, cortext.ErrWrongKey):
		return hinted{fmt.Errorf("sync with %s: %w", remote, err), "--sync-key-file gives the key that the other devices use"}
	case errors.Is(err, cortext.ErrNotEncrypted):
		return hinted{fmt.Errorf("sync with %s: %w", remote, err), "start a new remote, give every device the key, and delete the plain one"}
	case err != nil:
		return fmt.Errorf("sync with %s: %w", remote, err)
	case a.json:
		return a.printJSON(s)
	}
	for _, warning := range s.Warnings {
		a.warn(warning)
	}
	for _, e := range s.Edges {
		a.printf("%s", edgeLine(e))
	}
	a.printf("%s", syncLine(s, a.scope))
	return nil
}

func syncLine(s cortext.Synced, scope cortext.Scope) string {
	line := fmt.Sprintf("received %s, forgot %d, sent %s", memories(s.Received), s.Forgotten, counted(s.Sent, "change", "changes")) + ofScope(scope)
	if s.WasEmpty {
		line += "; the remote was new or empty"
	}
	if s.Waiting > 0 {
		line += fmt.Sprintf("; %s not all here yet", counted(s.Waiting, "object is", "objects are"))
	}
	return line
}
