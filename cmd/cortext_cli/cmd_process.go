package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/packet"
	"github.com/cortext/cortext/internal/wire"
)

type processOptions struct {
	signal       cortext.Signal
	top          int
	jsonl        string
	flush, reset bool
}

func newProcessCommand(a *app) *cobra.Command {
	var o processOptions
	cmd := &cobra.Command{
		Use:   "process {WORDS... | --file FILE | --jsonl FILE | --flush | --reset}",
		Short: "Pass on what is heard, and learn what to raise",
		Long: `Pass a signal through the scope's control loop. The loop stores it unless it is
filler or a repetition, gathers signals into units, and says when a stored memory
is worth an interruption. A question that a memory answers always is.`,
		Example: `  cortext_cli process --speaker Mum "When is the nurse coming?"
  transcriber | cortext_cli process --source kitchen --jsonl -
  cortext_cli process --retention ephemeral --json "Where are my glasses?"`,
		Args: func(cmd *cobra.Command, words []string) error {
			if !o.flush && !o.reset {
				return wordsOrJSONL(cmd, words)
			}
			if len(words) > 0 || o.jsonl != "" || o.signal.Media != nil {
				return errors.New("--flush and --reset take no signal")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, words []string) error { return runProcess(cmd.Context(), a, o, words) },
	}
	f := cmd.Flags()
	f.Var(textFlag((*string)(&o.signal.Retention)), "retention", "the `RETENTION`: natural (default), durable, boundary or ephemeral")
	addFileFlag(f, &o.signal.Media, "pass on the picture or recording in `FILE`")
	f.BoolVar(&o.signal.Overheard, "overheard", false, "the words are a microphone's, and must not outdate a note")
	f.Var(timeFlag(&o.signal.Time, startOfDay), "time", "the `TIME` when it was heard (default now)")
	addLabelFlags(f, &o.signal.Note)
	f.BoolVar(&o.signal.Embedding, "embedding", false, "put the signal's embedding in the packet")
	addCapacityFlag(f, a)
	addTopFlag(f, &o.top)
	addJSONLFlag(f, &o.jsonl)
	f.BoolVar(&o.flush, "flush", false, "close the scope's open units")
	f.BoolVar(&o.reset, "reset", false, "also empty its working memory, and undo what its loop has adapted to")
	complete(cmd, "retention", cobra.ShellCompDirectiveNoFileComp, "natural", "durable", "boundary", "ephemeral")
	return cmd
}

func runProcess(ctx context.Context, a *app, o processOptions, words []string) error {
	o.signal.Scope = a.scope
	switch {
	case o.jsonl != "":
		return processJSONL(ctx, a, o)
	case o.flush || o.reset:
		if err := a.open(ctx); err != nil {
			return err
		}
		if o.reset {
			return a.engine.Reset(ctx, a.scope)
		}
		return a.engine.Flush(ctx, a.scope)
	}
	if err := a.create(ctx); err != nil {
		return err
	}
	o.signal.Text = strings.Join(words, " ")
	p, err := a.engine.Process(ctx, o.signal)
	if err != nil {
		return err
	}
	if a.warn(p.Warning); a.json {
		return a.printJSON(packet.From(p))
	}
	a.printTranscript(p)
	a.printPacket(ctx, p, o.top)
	return nil
}

// signalsAtOnce bounds the packets that are held before they are printed.
const signalsAtOnce = 16

func processJSONL(ctx context.Context, a *app, o processOptions) error {
	return stream[cortext.Signal, packet.JSON]{
		what:   "processing",
		window: signalsAtOnce,
		decode: func(m wire.Message) (cortext.Signal, error) { return wire.DecodeSignal(m, o.signal) },
		answer: oneByOne(a, func(e *cortext.Engine, ctx context.Context, s cortext.Signal) (packet.JSON, error) {
			p, err := e.Process(ctx, s)
			return packet.From(p), err
		}),
	}.serve(ctx, a, o.jsonl, a.create)
}
