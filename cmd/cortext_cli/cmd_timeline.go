package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

type timelineOptions struct {
	filter cortext.Filter
	around int
}

func newTimelineCommand(a *app) *cobra.Command {
	o := timelineOptions{around: wire.DefaultAround}
	cmd := &cobra.Command{
		Use:               "timeline ID",
		Short:             "Show what was said before and after a memory",
		Long:              "Show a memory, marked with >, among its neighbours in time, oldest first.",
		Example:           `  cortext_cli timeline 12 --around 3 --session standup`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runTimeline(cmd.Context(), a, o, words)
		},
	}
	cmd.Flags().Var(countFlag(&o.around, 0), "around", fmt.Sprintf("show `N` memories on each side (default %d)", wire.DefaultAround))
	addFilterFlags(cmd, &o.filter)
	return cmd
}

func runTimeline(ctx context.Context, a *app, o timelineOptions, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	timeline, err := a.engine.Timeline(ctx, a.within(o.filter), ids[0], o.around)
	if err != nil {
		return err
	}
	if a.json {
		return printEach(a, timeline)
	}
	for _, m := range timeline {
		mark := ' '
		if m.ID == ids[0] {
			mark = '>'
		}
		a.printf("%c %s", mark, memoryLine(m))
	}
	return nil
}
