package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

const (
	// defaultLimit is about a screenful.
	defaultLimit = 20
	// pageSize is how many memories a long list holds at a time.
	pageSize = 200
)

type listOptions struct {
	filter cortext.Filter
	cursor string
	limit  int
	all    bool
}

func newListCommand(a *app) *cobra.Command {
	o := listOptions{limit: defaultLimit}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List memories, newest first",
		Long:  "List the memories that the filters select. If there are more, stderr gives the cursor of the next page.",
		Example: `  cortext_cli list --kind todo --since 2026-07-01
  cortext_cli list --scope / --all --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runList(cmd.Context(), a, o) },
	}
	f := cmd.Flags()
	f.Var(countFlag(&o.limit, 1), "limit", fmt.Sprintf("print at most `N` memories (default %d)", defaultLimit))
	f.BoolVar(&o.all, "all", false, "print them all")
	f.Var(textFlag(&o.cursor), "cursor", "go on from the `CURSOR` that the last page gave")
	addFilterFlags(cmd, &o.filter)
	cmd.MarkFlagsMutuallyExclusive("limit", "all")
	return cmd
}

func runList(ctx context.Context, a *app, o listOptions) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	for printed := 0; o.all || printed < o.limit; {
		size := pageSize
		if !o.all {
			size = min(size, o.limit-printed)
		}
		page, err := a.engine.List(ctx, a.within(o.filter), o.cursor, size)
		if err != nil {
			return err
		}
		if err := a.printPage(page); err != nil {
			return err
		}
		if printed += len(page.Memories); printed == 0 {
			a.sayEmpty(ctx)
		}
		if err := a.flush(); err != nil || page.Next == "" {
			return err
		}
		o.cursor = page.Next
	}
	a.say("there are more: add --all or --cursor %s", o.cursor)
	return nil
}

func (a *app) printPage(page cortext.Page) error {
	if a.json {
		return printEach(a, page.Memories)
	}
	for _, m := range page.Memories {
		a.printf("%s", memoryLine(m))
	}
	return nil
}
