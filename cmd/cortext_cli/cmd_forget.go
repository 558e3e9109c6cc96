package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/settings"
)

type forgetOptions struct {
	filter cortext.Filter
	yes    bool
}

func newForgetCommand(a *app) *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget {ID... | FILTERS}",
		Short: "Erase memories for good",
		Long: `Erase the memories with these IDs, or all that the filters select. Their bytes
leave the file, and later imports do not bring them back. There is no undo.

Filters show their count and ask first. "list" with the same filters shows the
memories themselves.`,
		Example: `  cortext_cli forget 12 14
  cortext_cli forget --session onboarding --until 2026-01-31
  cortext_cli forget --scope users/42 --yes`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			err := runForget(cmd.Context(), a, o, words)
			if len(words) == 0 && errors.Is(err, cortext.ErrInvalid) {
				return withHint(err, "usage: "+cmd.UseLine())
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&o.yes, "yes", false, "do not ask")
	addFilterFlags(cmd, &o.filter)
	return cmd
}

func runForget(ctx context.Context, a *app, o forgetOptions, words []string) error {
	ids, err := a.openWithIDs(ctx, words)
	if err != nil {
		return err
	}
	if len(ids) == 0 && a.origins["scope"] != settings.Flag && reflect.DeepEqual(o.filter, cortext.Filter{Inherit: o.filter.Inherit}) {
		a.scope = cortext.Scope{} // a scope from the settings is no reason to forget all of it
	}
	var gone cortext.Forgotten
	var refusal error
	if len(ids) > 0 {
		gone, err = a.engine.Forget(ctx, a.within(o.filter), ids...)
	} else {
		gone, err = a.engine.ForgetAll(ctx, a.within(o.filter), func(count int) bool {
			if !o.yes {
				refusal = a.confirm(ctx, fmt.Sprintf("%s in scope %s", memories(count), a.scope))
			}
			return refusal == nil
		})
	}
	if err = cmp.Or(refusal, err); err != nil && !errors.Is(err, cortext.ErrNotErased) {
		return err
	}
	return cmp.Or(a.printForgotten(ctx, gone), err)
}

// confirm asks whether to forget what, and returns why not. Only a terminal
// can agree: a script's stdin may hold anything.
func (a *app) confirm(ctx context.Context, what string) error {
	if !isTerminal(os.Stdin) {
		return fmt.Errorf("this would forget %s, and there is no terminal to ask on: add --yes", what)
	}
	if !a.agrees(ctx, fmt.Sprintf("Forget %s for good?", what)) {
		return errors.New("nothing was forgotten")
	}
	return nil
}

func (a *app) printForgotten(ctx context.Context, gone cortext.Forgotten) error {
	if len(gone.IDs)+gone.Spooled == 0 {
		a.sayEmpty(ctx)
	}
	if a.json {
		return a.printJSON(gone)
	}
	a.printf("forgot %s", memories(len(gone.IDs)))
	if gone.Spooled > 0 {
		a.printf("and %s to be stored", counted(gone.Spooled, "note that waited", "notes that waited"))
	}
	if len(gone.Restored) > 0 {
		a.printf("current again: %s", idList(gone.Restored))
	}
	if len(gone.Copies) > 0 {
		a.printf("the same text remains in: %s", idList(gone.Copies))
	}
	return nil
}
