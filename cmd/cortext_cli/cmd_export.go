package main

import (
	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newExportCommand(a *app) *cobra.Command {
	var filter cortext.Filter
	var markdown string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print memories as JSON Lines that import reads",
		Long:  "Print the whole store, or what --scope and the filters select: a memory a line, with its corrections.",
		Example: `  cortext_cli export > memories.jsonl
  cortext_cli export --scope work | cortext_cli --db work.db import -
  cortext_cli export --markdown notes`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.open(cmd.Context()); err != nil {
				return err
			}
			if markdown != "" {
				return a.exportMarkdown(cmd.Context(), a.within(filter), markdown)
			}
			return a.engine.Export(cmd.Context(), a.within(filter), a.out)
		},
	}
	cmd.Flags().Var(textFlag(&markdown), "markdown", "write MEMORY.md and the topic pages into `FOLDER` instead; import reads back your edits")
	addFilterFlags(cmd, &filter)
	return cmd
}
