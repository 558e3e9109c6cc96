package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

func newEmbedCommand(a *app) *cobra.Command {
	var jsonl string
	cmd := &cobra.Command{
		Use:   "embed {WORDS... | --jsonl FILE}",
		Short: "Print the vector of a text, storing nothing",
		Long: `Print the embedding of the words as one line of numbers. It comes from --model,
else from the model of the store if there is one, else from the text model.`,
		Example: `  cortext_cli embed --json "Bailey is allergic to bees."
  cortext_cli embed --model multilingual --jsonl texts.jsonl`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runEmbed(cmd.Context(), a, jsonl, words)
		},
	}
	addJSONLFlag(cmd.Flags(), &jsonl)
	return cmd
}

func runEmbed(ctx context.Context, a *app, jsonl string, words []string) error {
	path, missing, err := a.locate()
	if err != nil || missing || a.model != "" {
		path = "" // no store
	}
	if err := a.openAt(ctx, path); err != nil {
		return err
	}
	if jsonl != "" {
		in, err := openInput(jsonl)
		if err != nil {
			return err
		}
		defer in.Close()
		return stream[string, cortext.Embedding]{what: "embedding", decode: decodeText, answer: a.embedAll}.serve(ctx, a, in)
	}
	embeddings, err := a.engine.Embed(ctx, strings.Join(words, " "))
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(embeddings[0])
	}
	a.printf("%s", strings.Trim(fmt.Sprint(embeddings[0].Embedding), "[]"))
	return nil
}

// embedAll embeds texts together. One bad text fails a whole call, so it is
// singled out by halving.
func (a *app) embedAll(ctx context.Context, texts []string) []reply[cortext.Embedding] {
	embeddings, err := a.engine.Embed(ctx, texts...)
	if half := len(texts) / 2; half > 0 && errors.Is(err, cortext.ErrInvalid) {
		return append(a.embedAll(ctx, texts[:half]), a.embedAll(ctx, texts[half:])...)
	}
	replies := make([]reply[cortext.Embedding], len(texts))
	for i := range replies {
		if replies[i].err = err; err == nil {
			replies[i].value = embeddings[i]
		}
	}
	return replies
}

func decodeText(line []byte) (string, error) {
	var in struct {
		Text string   `json:"text"`
		File textOnly `json:"file"`
	}
	err := lines.Decode(line, &in)
	return in.Text, err
}
