package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newLinksCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "links ID",
		Short: "Show what a memory is linked to",
		Long: `Show a memory's links: its neighbours in its unit (sequence), what it follows up or
is followed up by (anchor), what was useful with it (reinforcement), and what says
the same (consolidation). Corrections are in its history.`,
		Example:           `  cortext_cli links 12`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runLinks(cmd.Context(), a, a.within(filter), words)
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}

func runLinks(ctx context.Context, a *app, filter cortext.Filter, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	links, err := a.engine.Links(ctx, filter, ids[0])
	if err != nil {
		return err
	}
	if a.json {
		return printEach(a, links)
	}
	for _, l := range links {
		a.printf("#%d → #%d · %s", l.From, l.To, l.Kind)
	}
	if len(links) == 0 {
		a.say("#%d has no links", ids[0])
	}
	return nil
}
