package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/history"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/internal/strs"
)

func newImportCommand(a *app) *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "import PATH",
		Short: "Add past conversations, or the memories of an export",
		Long: `Add what is in a file, a folder or stdin (-): Claude Code transcripts, Codex
rollouts, ChatGPT and Claude.ai exports, JSON lists of messages, "Name: text"
transcripts, and what export wrote, edited pages included. Secrets in conversations are redacted.

A coding agent's turns go to the scope of their repository, and other
conversations to personal, unless --scope names one for all. What the store has,
or has forgotten, is left out, so importing twice adds nothing.`,
		Example: `  cortext_cli import ~/.claude/projects
  cortext_cli import --dry-run chatgpt-export.zip
  cortext_cli import --watch ~/.codex/sessions`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return runImport(cmd.Context(), a, words[0], watch)
		},
	}
	cmd.Flags().BoolVar(&a.dryRun, "dry-run", false, "count what would be added, and store nothing")
	cmd.Flags().BoolVar(&watch, "watch", false, "go on importing what changes, until interrupted")
	return cmd
}

func runImport(ctx context.Context, a *app, path string, watch bool) error {
	if path == "-" && watch {
		return errors.New("--watch needs a file or a folder")
	}
	if _, err := os.Stat(path); err != nil && path != "-" {
		return err // before a mistyped name leaves a new store
	}
	if pages.IsExport(path) {
		return a.importMarkdown(ctx, path, watch)
	}
	im, err := a.importer(ctx)
	if err != nil {
		return err
	}
	switch {
	case watch:
		first := true
		return im.Watch(ctx, path, func() (err error) {
			if first || im.Report.Added > 0 {
				err = cmp.Or(a.printImport(im.Report), a.flush())
			}
			a.progress.clear()
			first, im.Report = false, history.Report{}
			return err
		})
	case path == "-":
		err = im.Stream(ctx, "stdin", interruptible(ctx, os.Stdin))
	default:
		err = im.Path(ctx, path)
	}
	if errors.Is(err, history.ErrUnknownFormat) {
		err = hinted{err, `"cortext_cli import --help" lists the formats; notes of your own go to "remember --jsonl"`}
	}
	if err != nil && im.Report.Added == 0 {
		return err
	}
	if err == nil && im.Report.Refused > 0 {
		err = fmt.Errorf("%s refused", counted(im.Report.Refused, "line or file was", "lines or files were"))
	}
	return cmp.Or(a.printImport(im.Report), err)
}

// importer returns an importer into the store, which a dry run does not create.
func (a *app) importer(ctx context.Context) (*history.Importer, error) {
	path, missing, err := a.locate(ctx)
	switch {
	case err != nil || a.engine != nil:
	case missing && a.dryRun:
		a.engine, err = cortext.Open(ctx, cortext.InMemory, cortext.Options{DryRun: true})
	default:
		err = a.openAt(ctx, path)
	}
	if a.scope.String() == "/" {
		a.scope = cortext.Scope{}
	}
	im := &history.Importer{Engine: a.engine, Scope: a.scope, Exclusions: a.exclusions, Warn: func(err error) { a.say("%s", strs.OneLine(err.Error())) }}
	if a.showsProgress() {
		im.Progress = func(turns int) {
			a.progress.following.Store(true)
			a.progress.show("importing", int64(turns), 0, false)
		}
	}
	return im, err
}

func (a *app) printImport(r history.Report) error {
	if a.json {
		return a.printJSON(r)
	}
	a.printf("%s %s (%d already there, %d forgotten, %d refused)", a.imported(), memories(r.Added), r.Known, r.Forgotten, r.Refused)
	if len(r.Files) > 0 {
		a.printf("files: %s", tallies(r.Files))
	}
	if len(r.Skipped) > 0 {
		a.printf("skipped: %s", tallies(r.Skipped))
	}
	if r.Undated > 0 {
		a.printf("undated: %d (given the nearest known time; they correct nothing)", r.Undated)
	}
	return nil
}

func (a *app) imported() string {
	if a.dryRun {
		return "would import"
	}
	return "imported"
}

// tallies lists counts, the greatest first.
func tallies[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
	}
	return strings.Join(parts, ", ")
}
