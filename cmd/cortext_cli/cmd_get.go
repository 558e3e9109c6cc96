package main

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newGetCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "get ID...",
		Short: "Print memories in full",
		Long:  "Print each memory with all its fields and all its text. It must lie in the scope.",
		Example: `  cortext_cli get 12 14
  cortext_cli get --scope / --json 12`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runGet(cmd.Context(), a, a.within(filter), words)
		},
	}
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

func (a *app) printInFull(m cortext.Memory) {
	a.printf("%s", strings.TrimSpace(idList([]int64{m.ID})+" "+supersededMark(m)))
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
	} {
		if field[1] != "" {
			a.printf("%-8s %s", field[0], oneLine(field[1]))
		}
	}
	a.printf("")
	// The indent keeps a text from passing for the fields of another memory.
	for line := range strings.Lines(m.Text) {
		a.printf("    %s", strings.TrimRight(line, "\r\n"))
	}
}
