package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func newGraphCommand(a *app) *cobra.Command {
	var o topicsOptions
	cmd := &cobra.Command{
		Use:               "graph NAME",
		Short:             "Show the people, places and things that are mentioned with one",
		Long:              "Show the current memories that mention NAME, and whom or what else they name.",
		Example:           `  cortext_cli graph Mum`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runGraph(cmd.Context(), a, o, strings.Join(words, " "))
		},
	}
	cmd.Flags().Var(countFlag(&o.limit, 1), "limit", "show up to `N` neighbours (default 40)")
	addFilterFlags(cmd, &o.filter)
	return cmd
}

func runGraph(ctx context.Context, a *app, o topicsOptions, name string) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	nodes, err := a.engine.Graph(ctx, o.query(a, name))
	if err != nil {
		return hintTopics(err)
	}
	if a.json {
		return printEach(a, nodes)
	}
	for _, node := range nodes {
		a.printf("%s\n  memories: %s", topicHeading(node.Topic), idList(node.IDs))
		for _, n := range node.Neighbours {
			a.printf("  %-6s  %s: %s", n.Kind, topicNames(n.Topic), idList(n.IDs))
		}
	}
	return nil
}
