package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

type rememberOptions struct {
	note  cortext.Note
	top   int
	jsonl string
}

func newRememberCommand(a *app) *cobra.Command {
	var o rememberOptions
	cmd := &cobra.Command{
		Use:   "remember {WORDS... | - | --file FILE [CAPTION...] | --jsonl FILE}",
		Short: "Store a memory, or one for each line of input",
		Long: `Store the words as one memory, and show what it replaced and what it relates to.
With -, store each line of stdin. With --file, store a picture or a recording; speech
is transcribed. What is reported as stored is on disk.

Text between <private> and </private> is never stored.`,
		Example: `  cortext_cli remember "Bailey is allergic to bee stings."
  cortext_cli remember --scope work/acme --key deploy-day We deploy on Tuesdays.
  cortext_cli remember --replaces 12 "The appointment moved to July 14."
  cortext_cli remember --file pillbox.jpg "Mum's morning tablets"
  cortext_cli remember --source diary - < notes.txt
  echo '{"text": "I moved to Leeds.", "speaker": "Ana"}' | cortext_cli remember --jsonl -`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runRemember(cmd.Context(), a, o, words)
		},
	}
	f := cmd.Flags()
	addFileFlag(f, &o.note.Media, "store the picture or recording in `FILE`, with any words as its caption")
	f.Var(textFlag(&o.note.Key), "key", "name it `KEY` within its scope, replacing the memory of that name")
	f.Var(setter(func(value string) (err error) {
		o.note.Replaces, err = parseID(value)
		return err
	}), "replaces", "the `ID` of the memory that it corrects")
	f.Var(timeFlag(&o.note.Time, startOfDay), "time", "the `TIME` when it was said (default now)")
	addLabelFlags(f, &o.note)
	addTopFlag(f, &o.top)
	addJSONLFlag(f, &o.jsonl)
	return cmd
}

func runRemember(ctx context.Context, a *app, o rememberOptions, words []string) error {
	o.note.Scope = a.scope
	if o.jsonl != "" {
		return rememberJSONL(ctx, a, o)
	}
	fromStdin := slices.Equal(words, []string{"-"})
	if fromStdin && (o.note.Key != "" || o.note.Replaces != 0 || o.note.Media != nil) {
		return errors.New("--key, --replaces and --file are for one memory; --jsonl takes them line by line")
	}
	if err := refuseFileNames(words, o.note.Media != nil); err != nil {
		return err
	}
	if err := a.create(ctx); err != nil {
		return err
	}
	if fromStdin {
		return ingest(ctx, a, o.note, os.Stdin)
	}
	o.note.Text = strings.Join(words, " ")
	return a.remember(ctx, o.note, o.top)
}

// remember stores one note as a durable signal, and prints the outcome.
func (a *app) remember(ctx context.Context, note cortext.Note, top int) error {
	p, err := a.engine.Process(ctx, cortext.Signal{Note: note, Retention: cortext.Durable})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(p.Stored)
	}
	a.printTranscript(p)
	// What it replaced, or was replaced by, is reported as such.
	reported := append([]int64{p.Stored.SupersededBy}, p.Stored.Supersedes...)
	p.ShouldInterrupt = p.ShouldInterrupt && !slices.Contains(reported, p.Retrieved[0].ID)
	p.Retrieved = slices.DeleteFunc(p.Retrieved, func(h cortext.Hit) bool { return slices.Contains(reported, h.ID) })
	a.printPacket(ctx, p, top)
	return nil
}

func rememberJSONL(ctx context.Context, a *app, o rememberOptions) error {
	return stream[cortext.Note, cortext.Receipt]{
		what:   "remembering",
		decode: func(m wire.Message) (cortext.Note, error) { return wire.DecodeNote(m, o.note) },
		answer: a.rememberAll,
	}.serve(ctx, a, o.jsonl, a.create)
}

func (a *app) rememberAll(ctx context.Context, notes []cortext.Note) []reply[cortext.Receipt] {
	receipts, _ := a.engine.RememberAll(ctx, notes) // each receipt has its own error
	replies := make([]reply[cortext.Receipt], len(receipts))
	for i, r := range receipts {
		replies[i] = reply[cortext.Receipt]{r, r.Err}
	}
	return replies
}
