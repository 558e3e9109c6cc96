package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newConsolidateCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "consolidate",
		Short: "Find the corrections that writes skipped",
		Long: `Look for what each memory corrects, if that was not done when it was stored: after
--no-revise, or when the judge could not be fetched. It covers the whole store,
or what --scope and the filters select.`,
		Example: `  cortext_cli remember --no-revise - < archive.txt
  cortext_cli consolidate`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.open(cmd.Context()); err != nil {
				return err
			}
			return a.consolidate(cmd.Context(), a.within(filter))
		},
	}
	addFilterFlags(cmd, &filter)
	// Scripts pass one set of flags to remember, recall and consolidate alike.
	addTopFlag(cmd.Flags(), new(int))
	cmd.Flags().Lookup("top").Hidden = true
	return cmd
}

func (a *app) consolidate(ctx context.Context, filter cortext.Filter) error {
	c, err := a.engine.Consolidate(ctx, filter)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(c)
	}
	for _, e := range c.Edges {
		a.printf("%s", edgeLine(e))
	}
	a.printf("consolidation pass finished in %.0f ms", c.TotalMS)
	return nil
}
