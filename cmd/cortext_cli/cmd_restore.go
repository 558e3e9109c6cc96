package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/backups"
)

type restoreOptions struct {
	force, verify bool
	key           backupKey
}

func newRestoreCommand(a *app) *cobra.Command {
	var o restoreOptions
	cmd := &cobra.Command{
		Use:   "restore SRC",
		Short: "Put a backup into the store",
		Long: `Verify a backup, and then make the store, or the scope, what it was: whole or not
at all. What the store has forgotten since stays forgotten. SRC is a file, an s3://
URL, or - for stdin. From a folder, or after a slash, it takes the newest backup.`,
		Example: `  cortext_cli restore memory.backup
  cortext_cli restore --verify s3://my-bucket/cortext/
  cortext_cli restore --force --scope work /mnt/backups/`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runRestore(cmd.Context(), a, args[0], o) },
	}
	f := cmd.Flags()
	f.BoolVar(&o.force, "force", false, "replace the memories that are there, or a damaged store")
	f.BoolVar(&o.verify, "verify", false, "only check the backup")
	o.key.addFlag(f)
	cmd.MarkFlagsMutuallyExclusive("force", "verify")
	return cmd
}

func runRestore(ctx context.Context, a *app, src string, o restoreOptions) error {
	path, err := a.address()
	if err != nil {
		return err
	}
	if isAnyOf(src, path) {
		return hinted{errors.New("the backup to restore is the store itself"), "--db names the store"}
	}
	if err := a.unlock(ctx, path); err != nil {
		return err
	}
	key, err := o.key.read(a)
	if err != nil {
		return err
	}
	var r io.ReadCloser = os.Stdin
	if src != "-" {
		if r, src, err = backups.Open(ctx, src, a.scope); err != nil {
			return err
		}
		defer r.Close()
	}
	if o.verify {
		return a.verifyBackup(ctx, r, src, key)
	}
	report, err := cortext.Restore(ctx, path, r, cortext.RestoreOptions{Options: a.options(), Scope: a.scope, Force: o.force, BackupKey: key})
	switch {
	case err == nil || errors.Is(err, cortext.ErrNotErased):
		a.warnOfBackup(report.Backup, key)
		return errors.Join(a.printRestored(src, report), err)
	case errors.Is(err, cortext.ErrOccupied):
		return hinted{err, "--force replaces what is there; --db names another store"}
	case errors.Is(err, cortext.ErrOtherModel):
		return hinted{err, "restore it into a new store, and export from that into this one"}
	}
	return err
}

func (a *app) verifyBackup(ctx context.Context, r io.Reader, src string, key *cortext.Key) error {
	info, err := cortext.VerifyBackup(ctx, r, key)
	if err != nil {
		return err
	}
	if a.warnOfBackup(info, key); a.json {
		return a.printJSON(locatedBackup{src, info})
	}
	a.printf("%s is sound: %s, as of %s", src, contentsOf(info), info.Time.Local().Format(minuteLayout))
	return nil
}

func (a *app) warnOfBackup(info cortext.BackupInfo, key *cortext.Key) {
	if key != nil && !info.Encrypted {
		a.warn("the backup is not encrypted, so the key does not vouch for who wrote it")
	}
	if err := lackOf(info); err != nil {
		a.warn(err.Error())
	}
}

func (a *app) printRestored(src string, r cortext.Restored) error {
	if r.TombstonesLost {
		defer a.warn("the damaged store could not tell what was forgotten after the backup: forget that again")
	}
	if a.json {
		return a.printJSON(struct {
			Path string `json:"path"`
			cortext.Restored
		}{src, r})
	}
	a.printf("restored %s%s from %s, as of %s", memories(r.Memories), ofScope(r.Scope), src, r.Backup.Time.Local().Format(minuteLayout))
	if r.Dropped > 0 {
		a.printf("dropped %s that the backup does not have", memories(r.Dropped))
	}
	if r.Forgotten > 0 {
		a.printf("left out %s forgotten since", memories(r.Forgotten))
	}
	if r.SetAside != "" {
		a.printf("the damaged file is now %s; forgetting does not reach it, so delete it when you can", r.SetAside)
	}
	return nil
}
