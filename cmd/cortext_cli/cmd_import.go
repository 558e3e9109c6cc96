package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
)

func newImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add the memories of an export",
		Long: `Add the memories in FILE (- is stdin), as written by export, each to its own scope.
Those that the store has, or has forgotten, are left out, so importing twice adds
nothing. For JSON of your own, use "remember --jsonl".`,
		Example: `  cortext_cli import memories.jsonl`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return runImport(cmd.Context(), a, words[0])
		},
	}
}

func runImport(ctx context.Context, a *app, path string) error {
	if err := a.wholeStore("each memory goes to the scope that it names"); err != nil {
		return err
	}
	in, err := openInput(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := a.create(ctx); err != nil {
		return err
	}
	n, err := a.engine.Import(ctx, in, func(line int, err error) { a.say("line %d: %v", line, err) })
	if err != nil && n.Added == 0 {
		return err
	}
	if err == nil && n.Refused > 0 {
		err = fmt.Errorf("%s refused", counted(n.Refused, "line was", "lines were"))
	}
	if a.json {
		return cmp.Or(a.printJSON(n), err)
	}
	a.printf("imported %s (%d already there, %d forgotten, %d refused)", memories(n.Added), n.Known, n.Forgotten, n.Refused)
	return err
}
