package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/internal/wire"
)

func newCheckCommand(a *app) *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the store",
		Long:  "Verify the whole store: Cortext's own invariants, and SQLite's integrity in a file. Any problem makes the exit status 1.",
		Example: `  cortext_cli check
  cortext_cli check --repair`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runCheck(cmd.Context(), a, repair) },
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "first rebuild all that is derived from the memories")
	return cmd
}

func runCheck(ctx context.Context, a *app, repair bool) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	hint := `"cortext_cli check --repair" rebuilds all that is derived from the memories`
	if repair {
		if err := a.engine.Reindex(ctx, ""); err != nil {
			return err
		}
		hint = "a repair cannot mend these: restore a backup, or export what is readable and import it into a new store"
	}
	problems, err := a.engine.Check(ctx)
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		err = hinted{fmt.Errorf("%s has %s", a.path, counted(len(problems), "problem", "problems")), hint}
	}
	if a.json {
		return cmp.Or(a.printJSON(wire.CheckedWith(problems)), err)
	}
	for _, problem := range problems {
		a.printf("%s", strs.OneLine(problem))
	}
	if err == nil {
		a.printf("no problems found")
	}
	return err
}
