package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

// ingest stores each line of in as a note like the given one.
func ingest(ctx context.Context, a *app, like cortext.Note, in *os.File) error {
	g := ingestion{app: a, like: like}
	err := a.eachBatch(ctx, in, "remembering", func(batch []lines.Line) error {
		var whole []lines.Line
		for _, line := range batch {
			line, ok, err := g.private.add(line)
			if err != nil {
				return cmp.Or(g.store(ctx, whole), err)
			}
			if g.read++; ok {
				whole = append(whole, line)
			}
		}
		return g.store(ctx, whole)
	})
	if g.private.open && err == nil {
		a.sayUnclosed(&g.private)
		err = g.store(ctx, []lines.Line{g.private.line()})
	}
	if !a.json {
		a.printf("ingested %d lines, %d stored as durable memories", g.read, g.stored)
	}
	return cmp.Or(err, g.tally.err())
}

type ingestion struct {
	app          *app
	like         cortext.Note
	private      privateBlock
	read, stored int
	tally        tally
	warned       string // the last warning, which is not repeated for every line
}

func (g *ingestion) store(ctx context.Context, batch []lines.Line) error {
	if len(batch) == 0 {
		return nil
	}
	notes := make([]cortext.Note, len(batch))
	for i, line := range batch {
		notes[i] = g.like
		notes[i].Text = string(line.Text)
	}
	replies := g.app.rememberAll(ctx, notes)
	var stopped error
	for i, r := range replies {
		number := batch[i].Number
		g.tally.add(number, r.err)
		if stopped == nil && isFatal(r.err) {
			stopped = fmt.Errorf("stopped at line %d: %w", number, r.err)
		}
		switch {
		case g.app.json:
			if err := g.app.printReply(number, r.value, r.err); err != nil {
				return err
			}
		case r.err == nil:
			g.stored += g.print(ctx, r.value)
		case !isFatal(r.err):
			g.app.say("line %d: %v", number, r.err)
		}
	}
	return stopped
}

// print says what is worth saying of one line, and returns how many memories it added.
func (g *ingestion) print(ctx context.Context, r cortext.Receipt) int {
	if r.Warning != "" && r.Warning != g.warned {
		g.warned = r.Warning
		g.app.say("warning: %s", r.Warning)
	}
	if r.Private || r.Replayed {
		return 0
	}
	g.app.printRevisions(ctx, r)
	return 1
}
