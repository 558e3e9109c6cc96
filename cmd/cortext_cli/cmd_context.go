package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/wire"
)

type contextOptions struct {
	prompt cortext.Prompt
	jsonl  string
}

func newContextCommand(a *app) *cobra.Command {
	var o contextOptions
	cmd := &cobra.Command{
		Use:   "context {WORDS... | - | --digest | --jsonl FILE}",
		Short: "Print what bears on a prompt, as a block for a language model",
		Long: `Print the current facts that bear on a question or an instruction, dated,
attributed and fenced as data, within a budget of tokens. If nothing is relevant,
print nothing. A lone - reads the prompt from stdin.`,
		Example: `  cortext_cli context "when is the vet appointment?"
  cortext_cli context --budget 200 --compact --json - < prompt.txt
  cortext_cli context --scope work/acme --digest`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runContext(cmd.Context(), a, o, words)
		},
	}
	f, p := cmd.Flags(), &o.prompt
	f.Var(countFlag(&p.Budget, 1), "budget", fmt.Sprintf("use at most `N` tokens (default %d)", cortext.DefaultBudget))
	f.BoolVar(&p.Compact, "compact", false, "leave articles and words of emphasis out of prose")
	f.BoolVar(&p.Digest, "digest", false, "with no words: standing notes and decisions, then what was done last")
	f.Int64SliceVar(&p.KnownIDs, "known-ids", nil, "leave out the memories with these `IDS`, separated by commas")
	f.Var(textFlag(&p.KnownSession), "known-session", "leave out the turns of this `SESSION`")
	f.Var(timeFlag(&p.KnownSince, startOfDay), "known-since", "of that session, only those said at or after `TIME`")
	addMinScoreFlag(f, &p.MinScore)
	addAskingFlags(f, &p.Time, &p.Asker, &p.AsOf)
	addJSONLFlag(f, &o.jsonl)
	addFilterFlags(cmd, &p.Filter)
	return cmd
}

func runContext(ctx context.Context, a *app, o contextOptions, words []string) (err error) {
	p := o.prompt
	switch p.Scope = a.scope; {
	case o.jsonl != "" && len(words) > 0:
		return errors.New("context takes words or --jsonl, not both")
	case o.jsonl != "":
		return contextJSONL(ctx, a, p, o.jsonl)
	case len(words) == 0 && !p.Digest:
		return errors.New("context needs some words, --digest or --jsonl FILE")
	}
	if p.Text = strings.Join(words, " "); p.Text == "-" {
		text, err := io.ReadAll(io.LimitReader(interruptible(ctx, os.Stdin), lines.MaxBytes+1))
		if err != nil {
			return err
		}
		if p.Text = string(text); len(text) > lines.MaxBytes {
			return fmt.Errorf("the prompt is longer than %s", size(lines.MaxBytes))
		}
	}
	if err := a.openToRecall(ctx); err != nil {
		return err
	}
	block, err := a.engine.Context(ctx, p)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(block)
	case block.Text != "":
		a.printf("%s", block.Text)
	case block.Warning == "" && isTerminal(os.Stderr):
		a.sayEmpty(ctx)
	}
	a.warn(block.Warning)
	return nil
}

func contextJSONL(ctx context.Context, a *app, defaults cortext.Prompt, path string) error {
	return stream[cortext.Prompt, cortext.Block]{
		what:   "recalling",
		window: queriesPerWorker,
		decode: func(m wire.Message) (cortext.Prompt, error) { return wire.DecodePrompt(m, defaults) },
		answer: oneByOne(a, (*cortext.Engine).Context),
	}.serve(ctx, a, path, a.openToRecall)
}
