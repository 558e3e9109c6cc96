package main

import (
	"context"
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
	open := func(ctx context.Context) error { return a.openAt(ctx, path) }
	if jsonl != "" {
		return stream[string, cortext.Embedding]{what: "embedding", decode: decodeText, answer: a.embedAll}.serve(ctx, a, jsonl, open)
	}
	if err := open(ctx); err != nil {
		return err
	}
	r := a.embedAll(ctx, []string{strings.Join(words, " ")})[0]
	if r.err != nil {
		return r.err
	}
	if a.json {
		return a.printJSON(r.value)
	}
	a.printf("%s", strings.Trim(fmt.Sprint(r.value.Embedding), "[]"))
	return nil
}

func (a *app) embedAll(ctx context.Context, texts []string) []reply[cortext.Embedding] {
	embeddings, _ := a.engine.Embed(ctx, texts...) // each embedding has its own error
	replies := make([]reply[cortext.Embedding], len(embeddings))
	for i, x := range embeddings {
		replies[i] = reply[cortext.Embedding]{x, x.Err}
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
