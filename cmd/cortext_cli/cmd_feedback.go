package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

func newFeedbackCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	var useful, wrong bool
	cmd := &cobra.Command{
		Use:   "feedback ID... {--useful | --wrong}",
		Short: "Say that hits were useful, or the wrong ones",
		Long: `Make memories rank a little higher or lower, until that fades. Memories that were
useful together also bring each other along.

A fact that is untrue needs remember --replaces, or forget: feedback hides nothing.`,
		Example: `  cortext_cli feedback 12 14 --useful
  cortext_cli feedback 9 --wrong`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			verdict := cortext.Useful
			if wrong || !useful { // as with --useful=false
				verdict = cortext.Wrong
			}
			return runFeedback(cmd.Context(), a, a.within(filter), verdict, words)
		},
	}
	cmd.Flags().BoolVar(&useful, "useful", false, "they helped")
	cmd.Flags().BoolVar(&wrong, "wrong", false, "they were not what was wanted")
	cmd.MarkFlagsOneRequired("useful", "wrong")
	cmd.MarkFlagsMutuallyExclusive("useful", "wrong")
	addFilterFlags(cmd, &filter)
	return cmd
}

func runFeedback(ctx context.Context, a *app, filter cortext.Filter, verdict cortext.Verdict, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	if err := a.engine.Feedback(ctx, filter, verdict, ids...); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(wire.Noted{IDs: ids, Verdict: verdict})
	}
	a.printf("noted as %s: %s", verdict, idList(ids))
	return nil
}
