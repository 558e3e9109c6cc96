package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/internal/folder"
	"github.com/cortext/cortext/internal/strs"
)

type indexOptions struct{ watch, media, remove bool }

func newIndexCommand(a *app) *cobra.Command {
	var o indexOptions
	cmd := &cobra.Command{
		Use:   "index DIR",
		Short: "Make the documents and source code in a folder searchable",
		Long: `Split each file of a folder into passages that recall finds, with their path and
their line, page or row. It reads Markdown, text, HTML, PDF, DOCX, XLSX, CSV, JSON,
YAML, TOML, XML and source code. Secrets are redacted. Hidden, ignored (.gitignore),
excluded, generated and binary files are left out, and no link is followed.

Run it again to catch up: only what changed is read, the passages of deleted files
go, and what you forgot stays forgotten.`,
		Example: `  cortext_cli index ~/Documents
  cortext_cli index --scope . --watch .
  cortext_cli recall --scope . --around 1 ParseConfig`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, words []string) error {
			return runIndex(cmd.Context(), a, o, words[0])
		},
	}
	cmd.Flags().BoolVar(&o.watch, "watch", false, "go on indexing what changes, until interrupted")
	cmd.Flags().BoolVar(&o.media, "media", false, "add pictures and recordings, which downloads their models")
	cmd.Flags().BoolVar(&o.remove, "remove", false, "take the folder's passages out; unlike forget, this lets it be indexed again")
	cmd.MarkFlagsMutuallyExclusive("remove", "watch")
	return cmd
}

func runIndex(ctx context.Context, a *app, o indexOptions, dir string) error {
	open := a.create
	switch info, err := os.Stat(dir); { // before a mistyped name leaves a new store
	case o.remove && dir != "":
		open = a.open
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	}
	if err := open(ctx); err != nil {
		return err
	}
	ix := folder.Indexer{Engine: a.engine, Scope: a.scope, Exclusions: a.exclusions, Media: o.media, Store: a.path}
	run := ix.Run
	if o.watch {
		return a.watchFolder(ctx, &ix, dir)
	} else if o.remove {
		run = ix.Remove
	}
	report, err := run(ctx, dir)
	for _, problem := range report.Errors {
		a.say("%s", strs.OneLine(problem.Error()))
	}
	switch {
	case errors.Is(err, folder.ErrEmpty):
		return hinted{err, "if its files are gone for good, add --remove"}
	case err != nil && report.Files+report.Gone == 0:
		return err
	case err == nil && len(report.Errors) > 0:
		err = fmt.Errorf("%s could not be read", counted(len(report.Errors), "file or folder", "files or folders"))
	}
	err = cmp.Or(a.printIndex(report), err)
	if _, notRepository := os.Stat(filepath.Join(dir, ".git")); notRepository == nil && a.scope.IsZero() && !o.remove && !a.json {
		a.say(`hint: this went into scope %s; for the repository's agents, run "cortext_cli index --scope . ." in it`, a.scope)
	}
	return err
}

// watchFolder outlasts any trouble, since a disk may come back, and tells of each only when it starts.
func (a *app) watchFolder(ctx context.Context, ix *folder.Indexer, dir string) error {
	var told []string
	first := true
	return ix.Watch(ctx, dir, func(report folder.Report, failure error) (err error) {
		if first && failure != nil && !errors.Is(failure, folder.ErrEmpty) {
			return failure
		}
		var troubles []string
		for _, problem := range append(report.Errors, failure) {
			if problem != nil {
				if troubles = append(troubles, problem.Error()); !slices.Contains(told, problem.Error()) {
					a.say("%s", strs.OneLine(problem.Error()))
				}
			}
		}
		if first || report.Files+report.Gone+report.Removed > 0 {
			err = cmp.Or(a.printIndex(report), a.flush())
		}
		a.progress.clear()
		first, told = false, troubles
		return err
	})
}

func (a *app) printIndex(r folder.Report) error {
	if a.json {
		return a.printJSON(struct {
			folder.Report
			Failed int `json:"failed"`
		}{r, len(r.Errors)})
	}
	for _, warning := range r.Warnings {
		a.warn(strs.OneLine(warning))
	}
	a.printf("read %s (%d unchanged, %d gone, %d forgotten, %d failed)", counted(r.Files, "file", "files"), r.Unchanged, r.Gone, r.Forgotten, len(r.Errors))
	a.printf("passages: %d added, %d kept, %d removed, %d withheld as forgotten", r.Added, r.Kept, r.Removed, r.Withheld)
	if len(r.Skipped) > 0 {
		a.printf("skipped: %s", tallies(r.Skipped))
	}
	return nil
}
