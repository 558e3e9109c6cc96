package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/backups"
)

func newBackupCommand(a *app) *cobra.Command {
	var force bool
	var key backupKey
	cmd := &cobra.Command{
		Use:   "backup DEST",
		Short: "Copy the store to a file or a bucket",
		Long: `Write a compressed, checksummed copy of the whole store, or of --scope, while others
go on using it. DEST is a file, an s3:// URL, or - for stdout. In a folder, or
after a slash, the backup is named by its time. An encrypted store's is encrypted.`,
		Example: `  cortext_cli backup memory.backup
  cortext_cli backup --scope work /mnt/backups/
  cortext_cli backup s3://my-bucket/cortext/`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runBackup(cmd.Context(), a, args[0], force, key) },
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace DEST if it exists")
	key.addFlag(cmd.Flags())
	return cmd
}

// A backupKey is the file of a key for backups alone, or empty.
type backupKey string

func (k *backupKey) addFlag(f *pflag.FlagSet) {
	f.Var(textFlag((*string)(k)), "backup-key-file", "the `FILE` of the backup's key (default the store's key)")
}

// read falls back on the store's key, if there is one.
func (k backupKey) read(a *app) (*cortext.Key, error) {
	if k == "" {
		return a.key()
	}
	return cortext.ReadKey(string(k))
}

func runBackup(ctx context.Context, a *app, dest string, force bool, key backupKey) (err error) {
	if err := a.open(ctx); err != nil {
		return err
	}
	o := cortext.BackupOptions{Scope: a.scope}
	if o.Key, err = key.read(a); err != nil {
		return err
	}
	if dest == "-" {
		if isTerminal(os.Stdout) {
			return errors.New("a backup is not for a terminal: redirect it, or name a file")
		}
		info, err := a.engine.Backup(ctx, os.Stdout, o)
		return cmp.Or(err, lackOf(info))
	}
	if isAnyOf(dest, a.path, a.path+"-wal", a.path+"-wal_sealed", a.path+"-shm", a.keyFile, string(key)) {
		return fmt.Errorf("%s is the store itself, or its key", dest)
	}
	path, info, err := backups.Write(ctx, a.engine, dest, force, o)
	switch {
	case errors.Is(err, fs.ErrExist):
		return hinted{err, "--force replaces it"}
	case err != nil:
		return err
	case a.json:
		return cmp.Or(a.printJSON(locatedBackup{path, info}), lackOf(info))
	}
	a.printf("backed up %s to %s", contentsOf(info), path)
	return lackOf(info)
}

// lackOf is nil if a backup has every original.
func lackOf(info cortext.BackupInfo) error {
	if info.Lacking == nil {
		return nil
	}
	return hinted{
		fmt.Errorf("the backup has all but the originals of %s, which were missing or damaged", idList(info.Lacking)),
		"is --originals the right place? If so, an older backup may have them",
	}
}

type locatedBackup struct {
	Path string `json:"path"`
	cortext.BackupInfo
}

func contentsOf(info cortext.BackupInfo) string {
	contents := memories(info.Memories)
	if info.Originals > 0 {
		contents += " and " + counted(info.Originals, "original", "originals")
	}
	return contents + ofScope(info.Scope)
}

func ofScope(scope cortext.Scope) string {
	if scope.IsZero() || scope.String() == "/" {
		return ""
	}
	return " of scope " + scope.String()
}

func isAnyOf(path string, others ...string) bool {
	file, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(file, info)
	})
}
