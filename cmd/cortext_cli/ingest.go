package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

// ingest stores each line of in as a note like the given one.
func ingest(ctx context.Context, a *app, like cortext.Note, in *os.File) error {
	g := ingestion{app: a, like: like}
	err := a.eachBatch(ctx, in, "remembering", func(batch []lines.Line) error {
		var whole []lines.Line
		for _, line := range batch {
			if line.Err != nil { // it may have opened a private block
				return cmp.Or(g.store(ctx, whole), fmt.Errorf("stopped at line %d: %w", line.Number, line.Err))
			}
			g.read++
			if line, ok := g.private.add(line); ok {
				whole = append(whole, line)
			}
		}
		return g.store(ctx, whole)
	})
	if rest, ok := g.private.rest(); ok && err == nil {
		a.sayUnclosed(rest)
		err = g.store(ctx, []lines.Line{rest})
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
	receipts, fatal := g.app.engine.RememberAll(ctx, notes)
	for i, r := range receipts {
		number := batch[i].Number
		g.tally.add(number, r.Err)
		switch {
		case g.app.json:
			if err := g.app.printReply(number, r, r.Err); err != nil {
				return err
			}
		case r.Err == nil:
			g.stored += g.print(ctx, r)
		case fatal == nil:
			g.app.say("line %d: %v", number, r.Err)
		}
	}
	return fatal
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

// A privateBlock joins the lines that a <private> block spans into one, so that
// the engine sees the whole block and none of its lines is stored alone.
type privateBlock struct {
	held lines.Line
}

// add takes the next line, and returns a line once no block is open.
func (p *privateBlock) add(line lines.Line) (whole lines.Line, ok bool) {
	if p.open() {
		if !strings.Contains(strings.ToLower(string(line.Text)), "private") {
			return lines.Line{}, false // it has no tag, so all of it is private
		}
		line = lines.Line{Number: p.held.Number, Text: append(append(p.held.Text, '\n'), line.Text...)}
	}
	if _, open := cortext.Public(string(line.Text)); open {
		p.held = line
		return lines.Line{}, false
	}
	p.held = lines.Line{}
	return line, true
}

func (p *privateBlock) open() bool { return p.held.Text != nil }

// rest returns the line that opened a block which is still open.
func (p *privateBlock) rest() (lines.Line, bool) { return p.held, p.open() }

func (a *app) sayUnclosed(line lines.Line) {
	a.say("warning: the <private> on line %d is never closed, so nothing after it is stored", line.Number)
}
