package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
)

func newStatsCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Sum up the store",
		Long:  "Print counts, sizes and dates for the whole store, or for what --scope and the filters select.",
		Example: `  cortext_cli stats
  cortext_cli stats --scope work --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runStats(cmd.Context(), a, a.within(filter))
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}

func runStats(ctx context.Context, a *app, filter cortext.Filter) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	s, err := a.engine.Stats(ctx, filter)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(s)
	}
	row := func(name string, value any) { a.printf("%-11s %v", name, value) }
	row("store", a.path)
	row("scope", filter.Scope.Or(cortext.ScopeOf("/")))
	row("memories", s.Memories)
	row("superseded", s.Superseded)
	row("unrevised", s.Unrevised)
	if s.Pending > 0 {
		row("pending", s.Pending)
	}
	row("scopes", s.Scopes)
	if s.Memories > 0 {
		row("earliest", s.Earliest.Local().Format(minuteLayout))
		row("latest", s.Latest.Local().Format(minuteLayout))
	}
	row("text", size(s.TextBytes))
	if addr.IsURL(a.path) {
		row("tables", size(s.FileBytes))
	} else if s.FileBytes > 0 {
		row("file", size(s.FileBytes))
	}
	row("model", cmp.Or(s.Model, "none yet"))
	return nil
}
