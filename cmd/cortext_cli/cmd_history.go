package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newHistoryCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:               "history ID",
		Short:             "Show how a fact changed",
		Long:              "Show the chain of corrections that a memory is part of, oldest first, and who made each link.",
		Example:           `  cortext_cli history 12`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runHistory(cmd.Context(), a, a.within(filter), words)
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}

func runHistory(ctx context.Context, a *app, filter cortext.Filter, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	history, err := a.engine.History(ctx, filter, ids[0])
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(history)
	}
	edges := map[int64][]cortext.Edge{}
	for _, e := range history.Edges {
		edges[e.New] = append(edges[e.New], e)
	}
	for _, m := range history.Memories {
		a.printf("%s", memoryLine(m))
		for _, e := range edges[m.ID] {
			a.printf("    %s", edgeLine(e))
		}
	}
	return nil
}

func edgeLine(e cortext.Edge) string {
	line := fmt.Sprintf("#%d replaces #%d · by %s · confidence %.2f", e.New, e.Old, e.Origin, e.Confidence)
	if e.Undone {
		line += " · unlinked"
	}
	return line
}
