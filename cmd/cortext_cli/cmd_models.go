package main

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newModelsCommand(a *app) *cobra.Command {
	list := func(*cobra.Command, []string) error { return runModelsList(a) }
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List the models, or fetch them ahead of need",
		Long: `Models are downloaded from Hugging Face when first needed, verified, and kept in
$CORTEXT_MODEL_CACHE_DIR or your cache folder. Nothing else uses the network.`,
		Example: `  cortext_cli models list
  cortext_cli models fetch multilingual`,
		Args: cobra.NoArgs,
		RunE: list,
	}
	cmd.AddCommand(&cobra.Command{
		Use:               "list",
		Short:             "Show each model and whether it is on this machine",
		Example:           `  cortext_cli models list --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              list,
	}, &cobra.Command{
		Use:       "fetch [NAME...]",
		Short:     "Download models (default text and judge)",
		Example:   `  cortext_cli models fetch pictures speech`,
		ValidArgs: []string{"text", "multilingual", "judge", "pictures", "speech", "speech-base", "speech-small"},
		RunE: func(cmd *cobra.Command, names []string) error {
			return runModelsFetch(cmd.Context(), a, names)
		},
	})
	return cmd
}

func runModelsList(a *app) error {
	models, err := cortext.Models()
	if err != nil {
		return err
	}
	if a.json {
		return printEach(a, models)
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tROLE\tDOWNLOAD\tFILE")
	for _, m := range models {
		if !m.Cached {
			m.Path = "not fetched"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", m.Name, m.Role, size(m.DownloadSize), m.Path)
	}
	return table.Flush()
}

func runModelsFetch(ctx context.Context, a *app, names []string) error {
	if len(names) == 0 {
		names = []string{"text", "judge"}
	}
	for _, name := range names {
		path, err := cortext.FetchModel(ctx, name, a.options())
		if err != nil {
			return err
		}
		if !a.json {
			a.printf("%s is at %s", name, path)
		} else if err := a.printJSON(map[string]string{"name": name, "path": path}); err != nil {
			return err
		}
		if err := a.flush(); err != nil {
			return err
		}
	}
	return nil
}
