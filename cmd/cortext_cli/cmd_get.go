package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/strs"
)

func newGetCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	var output string
	cmd := &cobra.Command{
		Use:   "get ID...",
		Short: "Print memories in full",
		Long:  "Print each memory with all its fields and all its text. It must lie in the scope.",
		Example: `  cortext_cli get 12 14
  cortext_cli get --scope / --json 12
  cortext_cli get 15 --output photo.jpg`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			if output != "" {
				return runGetOriginal(cmd.Context(), a, a.within(filter), words, output)
			}
			return runGet(cmd.Context(), a, a.within(filter), words)
		},
	}
	cmd.Flags().Var(textFlag(&output), "output", "write the original picture or recording to a new `FILE` (- is stdout)")
	addFilterFlags(cmd, &filter)
	return cmd
}

func runGet(ctx context.Context, a *app, filter cortext.Filter, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	found, err := a.engine.Get(ctx, filter, ids...)
	if err != nil {
		return err
	}
	if a.json {
		return printEach(a, found)
	}
	for i, m := range found {
		if i > 0 {
			a.printf("")
		}
		a.printInFull(m)
	}
	return nil
}

func runGetOriginal(ctx context.Context, a *app, filter cortext.Filter, words []string, path string) error {
	switch {
	case len(words) > 1:
		return errors.New("--output takes one memory")
	case path == "-" && isTerminal(os.Stdout):
		return errors.New("a picture or a recording cannot go to a terminal: name a file, or redirect stdout")
	}
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	write := func(w io.Writer) error { return a.engine.Original(ctx, filter, ids[0], w) }
	if path == "-" {
		return write(os.Stdout)
	}
	return writeFile(path, write)
}

// writeFile makes a file that only its owner can read. It replaces an empty one, such
// as mktemp leaves, but none that holds anything, and leaves nothing of a failed write.
func writeFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s is there already: name another file, or remove it", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err = cmp.Or(err, write(file), file.Close()); err != nil && info != nil && info.Mode().IsRegular() {
		_ = os.Remove(path) // the first error is the one to report
	}
	return err
}

func (a *app) printInFull(m cortext.Memory) {
	a.printf("%s", strings.TrimSpace(idList([]int64{m.ID})+" "+supersededMark(m)+mediaMark(m, nil)))
	var meta []byte
	if len(m.Meta) > 0 {
		meta, _ = json.Marshal(m.Meta) // it was decoded from JSON
	}
	for _, field := range [][2]string{
		{"scope", m.Scope},
		{"key", m.Key},
		{"time", m.Time.Format(time.RFC3339)},
		{"source", m.Source},
		{"speaker", m.Speaker},
		{"session", m.Session},
		{"kind", m.Kind},
		{"tags", strings.Join(m.Tags, ", ")},
		{"meta", string(meta)},
		{"original", describeOriginal(m.Media)},
	} {
		if field[1] != "" {
			a.printf("%-8s %s", field[0], strs.OneLine(field[1]))
		}
	}
	a.printf("")
	// The indent keeps a text from passing for the fields of another memory.
	for line := range strings.Lines(m.Text) {
		a.printf("    %s", strings.TrimRight(line, "\r\n"))
	}
}
