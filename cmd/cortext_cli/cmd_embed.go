package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

func newEmbedCommand(a *app) *cobra.Command {
	var jsonl string
	var input cortext.Input
	cmd := &cobra.Command{
		Use:   "embed {WORDS... | --file FILE | --jsonl FILE}",
		Short: "Print the vector of a text, picture or sound, storing nothing",
		Long: `Print the embedding of the words as one line of numbers. It comes from --model,
else from the model of the store if there is one, else from the text model.`,
		Example: `  cortext_cli embed --json "Bailey is allergic to bees."
  cortext_cli embed --model multilingual --jsonl texts.jsonl`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			input.Text = strings.Join(words, " ")
			return runEmbed(cmd.Context(), a, jsonl, input)
		},
	}
	addFileFlag(cmd.Flags(), &input.Media, "embed the picture or recording in `FILE`, with its own model")
	addJSONLFlag(cmd.Flags(), &jsonl)
	return cmd
}

func runEmbed(ctx context.Context, a *app, jsonl string, input cortext.Input) error {
	var path string // none, unless a store has the say on the model
	if a.model == "" {
		switch found, missing, err := a.locate(ctx); {
		case err != nil && a.db != "":
			return err
		case err == nil && !missing:
			path = found
		}
	}
	open := func(ctx context.Context) error { return a.openAt(ctx, path) }
	if jsonl != "" {
		return stream[cortext.Input, cortext.Embedding]{what: "embedding", decode: wire.DecodeInput, answer: a.embedAll}.serve(ctx, a, jsonl, open)
	}
	if err := open(ctx); err != nil {
		return err
	}
	r := a.embedAll(ctx, []cortext.Input{input})[0]
	if r.err != nil {
		return r.err
	}
	if a.json {
		return a.printJSON(r.value)
	}
	a.printf("%s", strings.Trim(fmt.Sprint(r.value.Embedding), "[]"))
	return nil
}

func (a *app) embedAll(ctx context.Context, inputs []cortext.Input) []reply[cortext.Embedding] {
	embeddings, _ := a.engine.Embed(ctx, inputs...) // each embedding has its own error
	replies := make([]reply[cortext.Embedding], len(embeddings))
	for i, x := range embeddings {
		replies[i] = reply[cortext.Embedding]{x, x.Err}
	}
	return replies
}
