package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

func newReindexCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "reindex --model MODEL",
		Short: "Convert the store to another text model",
		Long:  "Embed every memory again with --model, which the store uses from then on.",
		Example: `  cortext_cli reindex --model multilingual
  cortext_cli reindex --model ./bge-small-en.gguf`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runReindex(cmd.Context(), a) },
	}
}

func runReindex(ctx context.Context, a *app) error {
	if err := a.wholeStore("all scopes of a store share one model"); err != nil {
		return err
	}
	target := a.model
	if target == "" {
		return errors.New("reindex needs --model: text, multilingual or a GGUF file")
	}
	a.model = "" // the store opens with the model that it has
	if err := a.open(ctx); err != nil {
		return err
	}
	if err := a.engine.Reindex(ctx, target); err != nil {
		return err
	}
	s, err := a.engine.Stats(ctx, cortext.Filter{})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(s)
	}
	a.printf("reindexed %s with model %s", memories(s.Memories), s.Model)
	return nil
}
