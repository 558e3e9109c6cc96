package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

type rememberOptions struct {
	note  cortext.Note
	top   int
	jsonl string
}

func newRememberCommand(a *app) *cobra.Command {
	var o rememberOptions
	cmd := &cobra.Command{
		Use:   "remember {WORDS... | - | --jsonl FILE}",
		Short: "Store a memory, or one for each line of input",
		Long: `Store the words as one memory, and show what it replaced and what it relates to.
With -, store each line of stdin. What is reported as stored is on disk.

Text between <private> and </private> is never stored.`,
		Example: `  cortext_cli remember "Bailey is allergic to bee stings."
  cortext_cli remember --scope work/acme --key deploy-day We deploy on Tuesdays.
  cortext_cli remember --replaces 12 "The appointment moved to July 14."
  cortext_cli remember --source diary - < notes.txt
  echo '{"text": "I moved to Leeds.", "speaker": "Ana"}' | cortext_cli remember --jsonl -`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runRemember(cmd.Context(), a, o, words)
		},
	}
	f := cmd.Flags()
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
	if fromStdin && (o.note.Key != "" || o.note.Replaces != 0) {
		return errors.New("--key and --replaces are for one memory; --jsonl takes them line by line")
	}
	if err := a.create(ctx); err != nil {
		return err
	}
	if fromStdin {
		return ingest(ctx, a, o.note, os.Stdin)
	}
	o.note.Text = strings.Join(words, " ")
	_, err := a.remember(ctx, o.note, o.top)
	return err
}

// remember stores one note, prints the outcome and returns the gauges.
func (a *app) remember(ctx context.Context, note cortext.Note, top int) (gauges string, err error) {
	start := time.Now()
	receipt, err := a.engine.Remember(ctx, note)
	if err != nil {
		return "", err
	}
	if a.json {
		return "", a.printJSON(receipt)
	}
	if receipt.Private {
		a.printf("nothing stored: all of the text is private")
		return "", nil
	}
	if receipt.Warning != "" {
		a.say("warning: %s", receipt.Warning)
	}
	if receipt.Replayed {
		a.printf("already stored as #%d", receipt.ID)
	}
	a.printRevisions(ctx, receipt)

	// The note is stored, so a failure from here on must not say otherwise.
	related, err := a.related(ctx, note, receipt, top)
	if err != nil {
		a.say("warning: stored #%d, but could not look for related memories: %v", receipt.ID, err)
	}
	if len(related) > 0 {
		a.printf("related context:")
		a.printHits(related)
	}
	gauges = fmt.Sprintf("  · stored #%d · retrieved %d · %d ms", receipt.ID, len(related), time.Since(start).Round(time.Millisecond).Milliseconds())
	a.printGauges(gauges)
	return gauges, nil
}

// printRevisions prints what a new memory replaced, and what replaces it.
func (a *app) printRevisions(ctx context.Context, r cortext.Receipt) {
	show := func(verb string, id int64) {
		found, err := a.engine.Get(ctx, cortext.Filter{Scope: a.scope}, id)
		if err != nil { // another process may have forgotten it since
			a.printf("#%d %s #%d", r.ID, verb, id)
			return
		}
		a.printf("#%d %s [%s] %s", r.ID, verb, heading(found[0]), excerpt(found[0].Text))
	}
	for _, id := range r.Supersedes {
		show("replaces", id)
	}
	if r.SupersededBy != 0 {
		show("is already superseded by", r.SupersededBy)
	}
}

// related recalls by a note's own text, without the memories already reported.
func (a *app) related(ctx context.Context, note cortext.Note, r cortext.Receipt, top int) ([]cortext.Hit, error) {
	shown := append([]int64{r.ID, r.SupersededBy}, r.Supersedes...)
	result, err := a.engine.Recall(ctx, cortext.Query{
		Text:   cut(strings.TrimSpace(note.Text), cortext.MaxQueryBytes),
		Filter: cortext.Filter{Scope: note.Scope},
		Time:   note.Time,
		Asker:  note.Speaker,
		Top:    min(top+len(shown), cortext.MaxTop),
	})
	hits := slices.DeleteFunc(result.Hits, func(h cortext.Hit) bool { return slices.Contains(shown, h.ID) })
	return hits[:min(top, len(hits))], err
}

func rememberJSONL(ctx context.Context, a *app, o rememberOptions) error {
	in, err := openInput(o.jsonl)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := a.create(ctx); err != nil {
		return err
	}
	return stream[cortext.Note, cortext.Receipt]{
		what:   "remembering",
		decode: func(line []byte) (cortext.Note, error) { return decodeNote(line, o.note) },
		answer: a.rememberAll,
	}.serve(ctx, a, in)
}

func (a *app) rememberAll(ctx context.Context, notes []cortext.Note) []reply[cortext.Receipt] {
	receipts, _ := a.engine.RememberAll(ctx, notes) // each receipt has its own error
	replies := make([]reply[cortext.Receipt], len(receipts))
	for i, r := range receipts {
		replies[i] = reply[cortext.Receipt]{r, r.Err}
	}
	return replies
}

// decodeNote reads a line of --jsonl. Its fields replace those of defaults whole.
func decodeNote(line []byte, defaults cortext.Note) (cortext.Note, error) {
	in := struct {
		cortext.Note
		Time lines.Time `json:"time"`
		File textOnly   `json:"file"`
	}{Note: defaults}
	in.Time.To = &in.Note.Time
	in.Tags, in.Meta = nil, nil // decoding would write into those of defaults
	if err := lines.Decode(line, &in); err != nil {
		return cortext.Note{}, err
	}
	if in.Tags == nil {
		in.Tags = defaults.Tags
	}
	if in.Meta == nil {
		in.Meta = defaults.Meta
	}
	return in.Note, refuseEmpty(line, "scope")
}
