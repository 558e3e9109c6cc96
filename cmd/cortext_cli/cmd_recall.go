package main

import (
	"cmp"
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// queriesPerWorker is how many waiting queries each thread takes on between two
// printings: enough that threads seldom idle, few enough to hold all their hits.
const queriesPerWorker = 32

type recallOptions struct {
	query   cortext.Query
	durable bool
	jsonl   string
}

func newRecallCommand(a *app) *cobra.Command {
	var o recallOptions
	cmd := &cobra.Command{
		Use:   "recall {WORDS... | --file FILE | --jsonl FILE}",
		Short: "Find the memories that answer a question",
		Long: `Print the memories that best match the words, by wording and by meaning. A memory
that was corrected ranks below its correction and is marked. A question that
nothing answers prints no hits. Words find pictures too, by what they show.`,
		Example: `  cortext_cli recall when is the vet appointment
  cortext_cli recall --scope work --tag billing --since 2026-03-01 "why did invoices fail?"
  cortext_cli recall --as-of 2026-06-30 --explain "where does Ana live?"
  cortext_cli recall --file question.m4a
  echo '{"text": "allergies", "top": 3}' | cortext_cli recall --jsonl -`,
		Args:              wordsOrJSONL,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return runRecall(cmd.Context(), a, o, words)
		},
	}
	f, q := cmd.Flags(), &o.query
	addFileFlag(f, &q.Media, "ask what is said in `FILE`, or look for a like picture or sound")
	addTopFlag(f, &q.Top)
	addMinScoreFlag(f, &q.MinScore)
	addAskingFlags(f, &q.Time, &q.Asker, &q.AsOf)
	f.Var(textFlag((*string)(&q.Mode)), "mode", "search in one `MODE` alone: words or vectors")
	f.Var(countFlag(&q.Around, 0), "around", "also show the `N` passages or turns before and after each hit")
	f.BoolVar(&q.Exact, "exact", false, "compare with every vector, which is slower in a large scope")
	f.BoolVar(&q.Explain, "explain", false, "show why each hit ranks where it does")
	f.BoolVar(&o.durable, "durable", false, "also store the query, under --source or else "+recallSource)
	addJSONLFlag(f, &o.jsonl)
	cmd.MarkFlagsMutuallyExclusive("durable", "jsonl")
	addFilterFlags(cmd, &q.Filter)
	complete(cmd, "mode", cobra.ShellCompDirectiveNoFileComp, "words", "vectors")
	return cmd
}

func runRecall(ctx context.Context, a *app, o recallOptions, words []string) error {
	o.query.Scope = a.scope
	if o.jsonl != "" {
		return recallJSONL(ctx, a, o)
	}
	if err := a.openToRecall(ctx); err != nil {
		return err
	}
	o.query.Text = strings.Join(words, " ")
	return a.recall(ctx, o.query, o.durable)
}

// openToRecall makes a missing store, since a program may well ask before its
// first write, but says so, since the path may be mistyped.
func (a *app) openToRecall(ctx context.Context) error {
	path, missing, err := a.locate(ctx)
	if err != nil {
		return err
	}
	if err = a.openAt(ctx, path); err == nil && missing {
		a.say("there was no store at %s, so it starts empty", a.path)
	}
	return err
}

// recall answers one query, and prints the hits and the gauges.
func (a *app) recall(ctx context.Context, q cortext.Query, durable bool) error {
	note := cortext.Note{Text: q.Text, Media: q.Media, Scope: q.Scope, Time: q.Time, Speaker: q.Asker, Source: cmp.Or(q.Source, recallSource)}
	if durable {
		q.Source = "" // it names where the query is stored, and filters nothing
	}
	q.Passages = !a.json
	result, err := a.engine.Recall(ctx, q)
	if err != nil {
		return err
	}
	p := cortext.Packet{Consolidation: "none", Effective: a.knobs}
	if durable {
		p, err = a.engine.Process(ctx, cortext.Signal{Note: note, Retention: cortext.Durable})
	} else if !a.json && q.Scope.String() != "/" { // an empty signal only reads the gauges
		p, err = a.engine.Process(ctx, cortext.Signal{Note: cortext.Note{Scope: q.Scope}, Retention: cortext.Ephemeral})
	}
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(result)
	}
	a.warn(result.Warning)
	a.printHits(result.Hits)
	if len(result.Hits) == 0 {
		a.printf("  (no long-term memories surfaced)")
		a.sayEmpty(ctx)
	}
	p.Retrieved, p.ShouldInterrupt, p.TotalMS = result.Hits, false, result.TotalMS
	a.printGauges(p)
	return nil
}

func recallJSONL(ctx context.Context, a *app, o recallOptions) error {
	cores := runtime.GOMAXPROCS(0)
	workers := min(cmp.Or(a.threads, cores), cores)
	return stream[cortext.Query, cortext.Result]{
		what:   "recalling",
		window: workers * queriesPerWorker,
		decode: func(m wire.Message) (cortext.Query, error) { return wire.DecodeQuery(m, o.query) },
		answer: func(ctx context.Context, queries []cortext.Query) []reply[cortext.Result] {
			return a.recallAll(ctx, queries, workers)
		},
	}.serve(ctx, a, o.jsonl, a.openToRecall)
}

// recallAll answers queries side by side. The caller is one of the workers, so
// a lone query changes no threads.
func (a *app) recallAll(ctx context.Context, queries []cortext.Query, workers int) []reply[cortext.Result] {
	replies := make([]reply[cortext.Result], len(queries))
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(queries)); i = taken.Add(1) - 1 {
			replies[i].value, replies[i].err = a.engine.Recall(ctx, queries[i])
		}
	}
	var others sync.WaitGroup
	for range min(workers, len(queries)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return replies
}
