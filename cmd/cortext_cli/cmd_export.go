package main

import (
	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newExportCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print memories as JSON Lines that import reads",
		Long:  "Print the whole store, or what --scope and the filters select: a memory a line, with its corrections.",
		Example: `  cortext_cli export > memories.jsonl
  cortext_cli export --scope work | cortext_cli --db work.db import -`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.open(cmd.Context()); err != nil {
				return err
			}
			return a.engine.Export(cmd.Context(), a.within(filter), a.out)
		},
	}
	addFilterFlags(cmd, &filter)
	return cmd
}
