package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/strs"
)

func newAliasCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "alias",
		Short: "Say that two names mean the same",
		Long: `An alias makes either of two names find both, in recall and in topics. It holds in
its scope and those below it, and travels with export and import.`,
		Example: `  cortext_cli alias add Mum "Margaret Hale"
  cortext_cli alias remove Mum`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	sub := func(use, short, example string, args cobra.PositionalArgs, run func(context.Context, *app, []string) error) {
		cmd.AddCommand(&cobra.Command{
			Use: use, Short: short, Example: "  cortext_cli alias " + example, Args: args, ValidArgsFunction: cobra.NoFileCompletions,
			RunE: func(cmd *cobra.Command, names []string) error { return run(cmd.Context(), a, names) },
		})
	}
	sub("add NAME OTHER", "Make either name find both", `add Mum "Margaret Hale"`, cobra.ExactArgs(2), runAliasAdd)
	sub("list", "List the aliases of a scope and those below it", "list --scope /", cobra.NoArgs, runAliasList)
	sub("remove NAME [OTHER]", "Erase one alias of a name, or all of them", "remove Mum", cobra.RangeArgs(1, 2), runAliasRemove)
	return cmd
}

func runAliasAdd(ctx context.Context, a *app, names []string) error {
	if err := a.create(ctx); err != nil {
		return err
	}
	alias, err := a.engine.AddAlias(ctx, a.scope, names[0], names[1])
	if err != nil {
		return err
	}
	return a.printAliases([]cortext.Alias{alias})
}

func runAliasList(ctx context.Context, a *app, _ []string) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	aliases, err := a.engine.Aliases(ctx, a.within(cortext.Filter{}))
	if err != nil {
		return err
	}
	if len(aliases) == 0 {
		a.sayEmpty(ctx)
	}
	return a.printAliases(aliases)
}

func runAliasRemove(ctx context.Context, a *app, names []string) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	names = append(names, "")
	gone, err := a.engine.RemoveAlias(ctx, a.scope, names[0], names[1])
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(gone)
	}
	a.printf("removed %s", counted(len(gone.IDs), "alias", "aliases"))
	return nil
}

func (a *app) printAliases(aliases []cortext.Alias) error {
	if a.json {
		return printEach(a, aliases)
	}
	for _, alias := range aliases {
		a.printf("[#%d · %s] %s = %s", alias.ID, alias.Scope, strs.OneLine(alias.Name), strs.OneLine(alias.Other))
	}
	return nil
}
