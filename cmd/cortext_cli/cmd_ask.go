package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

type askOptions struct {
	question cortext.Question
	jsonl    string
}

func newAskCommand(a *app) *cobra.Command {
	var o askOptions
	cmd := &cobra.Command{
		Use:   "ask {WORDS... | --file FILE | --jsonl FILE}",
		Short: "Give one answer to a question, or none",
		Long: `Print the current note that answers an English question, in its own words, with
who said it and when. A note about another person, thing or day is no answer, and
then nothing is printed.`,
		Example: `  cortext_cli ask when is the dentist
  cortext_cli ask --asker Margaret --json "have I taken my tablets?"
  cortext_cli ask --file question.m4a`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runAsk(cmd.Context(), a, o, words)
		},
	}
	f, q := cmd.Flags(), &o.question
	addFileFlag(f, &q.Media, "ask what is said in `FILE`")
	addAskingFlags(f, &q.Time, &q.Asker, &q.AsOf)
	addJSONLFlag(f, &o.jsonl)
	addFilterFlags(cmd, &q.Filter)
	return cmd
}

func runAsk(ctx context.Context, a *app, o askOptions, words []string) error {
	q := o.question
	if q.Scope = a.scope; o.jsonl != "" {
		return askJSONL(ctx, a, q, o.jsonl)
	}
	if err := a.openToRecall(ctx); err != nil {
		return err
	}
	q.Text = strings.Join(words, " ")
	answer, err := a.engine.Ask(ctx, q)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(answer)
	case answer.Text != nil:
		a.printf("%s", *answer.Text)
	default:
		a.say("no note in scope %s answers that", answer.Scope)
		a.pointElsewhere(ctx)
	}
	a.warn(answer.Warning)
	return nil
}

func askJSONL(ctx context.Context, a *app, defaults cortext.Question, path string) error {
	return stream[cortext.Question, cortext.Answer]{
		what:   "answering",
		window: 1, // an LLM may take seconds over each
		decode: func(m wire.Message) (cortext.Question, error) { return wire.DecodeQuestion(m, defaults) },
		answer: oneByOne(a, (*cortext.Engine).Ask),
	}.serve(ctx, a, path, a.openToRecall)
}
