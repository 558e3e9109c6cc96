package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

func newUnlinkCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:               "unlink OLD NEW",
		Short:             "Undo a wrong correction",
		Long:              "Declare that the memory NEW does not replace the memory OLD. Both are kept, and the link is never made again.",
		Example:           `  cortext_cli unlink 12 14`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runUnlink(cmd.Context(), a, a.within(filter), words)
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}

func runUnlink(ctx context.Context, a *app, filter cortext.Filter, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	older, newer := ids[0], ids[1]
	if err := a.engine.Unlink(ctx, filter, older, newer); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(wire.Unlinked{Old: older, New: newer, Undone: true})
	}
	a.printf("#%d no longer replaces #%d", newer, older)
	return nil
}
