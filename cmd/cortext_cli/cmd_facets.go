package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/strs"
)

func newFacetsCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "facets",
		Short: "Count memories by scope, source, speaker, session, kind and tag",
		Example: `  cortext_cli facets --scope /
  cortext_cli facets --speaker Ana --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runFacets(cmd.Context(), a, a.within(filter))
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}

func runFacets(ctx context.Context, a *app, filter cortext.Filter) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	facets, err := a.engine.Facets(ctx, filter)
	if err != nil {
		return err
	}
	if len(facets["scope"]) == 0 {
		a.sayEmpty(ctx)
	}
	if a.json {
		return a.printJSON(facets)
	}
	for _, name := range []string{"scope", "source", "speaker", "session", "kind", "tag"} {
		if len(facets[name]) > 0 {
			a.printf("%s", name)
		}
		for _, c := range facets[name] {
			a.printf("%9d  %s", c.Count, strs.OneLine(c.Value))
		}
	}
	return nil
}
