package main

import (
	"context"
	"fmt"

	"github.com/cortext/cortext/cortext"
)

// printPacket prints what became of a signal, and then what it relates to.
func (a *app) printPacket(ctx context.Context, p cortext.Packet, top int) {
	a.printOutcome(ctx, p)
	if len(p.Retrieved) > 0 {
		a.printf("related context:")
		a.printHits(p.Retrieved[:min(top, len(p.Retrieved))])
	}
	if more := len(p.Retrieved) - top; more > 0 {
		a.printf("  ... %d more retrieved", more)
	}
	a.printGauges(p)
}

// printTranscript shows what the speech model heard, so that a mistake is seen at once.
func (a *app) printTranscript(p cortext.Packet) {
	if p.Transcript != "" {
		a.printf("heard: %s", excerpt(p.Transcript))
	}
}

func (a *app) printOutcome(ctx context.Context, p cortext.Packet) {
	if p.Dropped != "" {
		a.printf("nothing stored: %s", p.Dropped)
	}
	r := p.Stored
	switch {
	case r == nil:
		return
	case r.Private:
		a.printf("nothing stored: all of the text is private")
	case r.Replayed:
		a.printf("already stored as #%d", r.ID)
	}
	a.warn(r.Warning)
	a.printRevisions(ctx, *r)
	if len(p.Evicted) > 0 {
		a.printf("evicted %s", idList(p.Evicted))
	}
}

// printRevisions prints what a new memory replaced, and what replaces it.
func (a *app) printRevisions(ctx context.Context, r cortext.Receipt) {
	show := func(verb string, id int64) {
		found, err := a.engine.Get(ctx, cortext.Filter{Scope: a.scope}, id)
		if err != nil { // another process may have forgotten it since
			a.printf("#%d %s #%d", r.ID, verb, id)
			return
		}
		m := found[0]
		a.printf("#%d %s [%s] %s%s", r.ID, verb, heading(m), mediaMark(m, nil), excerpt(m.Text))
	}
	for _, id := range r.Supersedes {
		show("replaces", id)
	}
	if r.SupersededBy != 0 {
		show("is already superseded by", r.SupersededBy)
	}
}

// printGauges prints the lines that sum up a call, and keeps them for the repl's /stats.
func (a *app) printGauges(p cortext.Packet) {
	a.gauges = "  ·"
	if p.Stored != nil && p.Stored.ID != 0 {
		a.gauges += fmt.Sprintf(" stored #%d ·", p.Stored.ID)
	}
	a.gauges += fmt.Sprintf(" retrieved %d · wm %d · focus %.2f · coherence %.2f · %.0f ms",
		len(p.Retrieved), len(p.Working), p.Effective.Focus, p.Coherence, p.TotalMS)
	if p.ShouldInterrupt {
		a.gauges += fmt.Sprintf("\n  ! interrupt recommended: #%d", p.Retrieved[0].ID)
	}
	if p.Consolidation != "none" {
		a.gauges += "\n  ~ consolidation " + p.Consolidation
	}
	if !a.quiet {
		a.printf("%s", a.gauges)
	}
}
