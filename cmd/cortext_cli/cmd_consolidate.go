package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newConsolidateCommand(a *app) *cobra.Command {
	var deadline time.Time
	cmd := &cobra.Command{
		Use:   "consolidate",
		Short: "Catch up on corrections, near-duplicates, topics and the index",
		Long: `Find the corrections that writes skipped (after --no-revise, or when the judge could
not be fetched), group near-duplicates under one hit, find topics, and merge the index.
Nothing is deleted. It covers the whole store, or --scope, and goes on where it last stopped.`,
		Example: `  cortext_cli remember --no-revise - < archive.txt
  cortext_cli consolidate --deadline 30s`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.open(cmd.Context()); err != nil {
				return err
			}
			return a.consolidate(cmd.Context(), a.scope, deadline)
		},
	}
	cmd.Flags().Var(setter(func(value string) error {
		budget, err := time.ParseDuration(value)
		if deadline = time.Now().Add(budget); err != nil || budget <= 0 {
			return errors.New("want a length of time, such as 500ms, 30s or 5m")
		}
		return nil
	}), "deadline", "stop after about this `DURATION`, such as 30s")
	// Scripts pass one set of flags to remember, recall and consolidate alike.
	addTopFlag(cmd.Flags(), new(int))
	cmd.Flags().String("source", "", "")
	cmd.Flags().Lookup("top").Hidden, cmd.Flags().Lookup("source").Hidden = true, true
	return cmd
}

func (a *app) consolidate(ctx context.Context, scope cortext.Scope, deadline time.Time) error {
	c, err := a.engine.Consolidate(ctx, scope, deadline)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(c)
	}
	a.warn(c.Warning)
	for _, e := range c.Edges {
		a.printf("%s", edgeLine(e))
	}
	if c.Done {
		a.printf("consolidation pass finished in %.0f ms", c.TotalMS)
	} else {
		a.printf("consolidation pass reached its deadline in %.0f ms; the next one goes on from there", c.TotalMS)
	}
	for _, s := range c.Stages {
		if !a.quiet {
			a.printf("  · %s %d · %.0f ms", s.Name, s.Count, s.MS)
		}
	}
	return nil
}
