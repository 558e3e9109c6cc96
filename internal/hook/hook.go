// Package hook is Cortext's hook for Claude Code: one event in, at most one
// reply out, and never a word or a wait that would hinder the agent.
//
// Start with [Hook.Run]. A note goes to the store's spool before the store is
// opened, so the hook can be abandoned at any moment and lose nothing.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/project"
	"github.com/cortext/cortext/internal/secrets"
)

const (
	// Patience is how long [Hook.Run] waits for its work.
	Patience = 800 * time.Millisecond
	// leisure is for how long a hook at which nobody waits for an answer starts steps of catching up.
	leisure = 300 * time.Millisecond
	// MaxBudget keeps a block, in tokens, below the 10,000 characters at which Claude Code cuts it short.
	MaxBudget = 1600
)

const recoverable = `the turn was not kept, but "cortext_cli import" can recover it`

var errLate = errors.New("gave up after " + Patience.String())

// A Hook answers events for one store.
type Hook struct {
	// Store is the path or the URL of the store.
	Store   string
	Options cortext.Options
	// Scope, unless it is zero, stands in for the scope of the event's folder.
	Scope cortext.Scope
	// Budget is in tokens. Zero means the engine's default.
	Budget     int
	Exclusions secrets.Exclusions
	// Broken is a mistake in the flags or settings. The hook then only reports
	// it, since it cannot know where to store, or what not to.
	Broken error
}

// progress is how far the work has come. Run reads it when that ends or is given up.
type progress struct {
	sync.Mutex
	event, doing string
	block        cortext.Block
	conversation *conversation // to be saved once the block is delivered
}

func (p *progress) update(change func()) {
	p.Lock()
	defer p.Unlock()
	change()
}

func (p *progress) begin(what string) { p.update(func() { p.doing = what }) }

// Run reads an event and writes the reply, if there is one. Failures go to the
// log. After [Patience] it returns with the work still running, so the process
// should then exit.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, errLate)
	defer cancel()
	p, done := &progress{event: "hook", doing: "reading the event"}, make(chan error, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil {
				done <- fmt.Errorf("panic: %v", value)
			}
		}()
		done <- h.work(ctx, in, p)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}

	p.Lock()
	defer p.Unlock()
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
	case errors.Is(cause, errLate):
		err = fmt.Errorf("%w while %s", errLate, p.doing)
	default:
		return // the user has interrupted the agent
	}
	var failure, message string
	if err = cmp.Or(h.Broken, err); err != nil {
		failure = logFailure(h.Store, p.event, err)
	}
	if p.event == sessionStart {
		message = notice(h.Store, failure)
	}
	if err = reply(out, p.event, p.block.Text, message); err == nil && p.conversation != nil {
		err = p.conversation.save(p.block.IDs)
	}
	if err != nil {
		logFailure(h.Store, p.event, err)
	}
}

// reply gives the agent a block of memories, and the user a message.
func reply(out io.Writer, event, block, message string) error {
	if block == "" && message == "" {
		return nil
	}
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	r := struct {
		Message  string    `json:"systemMessage,omitempty"`
		Specific *specific `json:"hookSpecificOutput,omitempty"`
	}{Message: message}
	if block != "" {
		r.Specific = &specific{event, block}
	}
	return lines.NewEncoder(out).Encode(r)
}

func (h Hook) work(ctx context.Context, in io.Reader, p *progress) (err error) {
	e, err := readEvent(in)
	if p.update(func() { p.event = cmp.Or(e.Name, p.event) }); err != nil || h.Broken != nil {
		return err
	}
	if e.Dir != "" && h.Exclusions.Match(e.Dir) {
		return nil
	}
	if h.Scope.IsZero() {
		if h.Scope, err = e.scope(); err != nil {
			return err
		}
	}
	p.begin("redacting; " + recoverable)
	note, noted := h.note(e)
	if !noted && e.Name != sessionStart && e.Name != stop && e.Name != sessionEnd {
		return nil
	}
	var unspooled error
	if noted {
		unspooled = cortext.SpoolOf(h.Store).WithKey(h.Options.Key).Add(note)
	}
	prompt := h.prompt(e, note, p)

	if p.begin("opening the store"); unspooled != nil {
		p.begin("opening the store; " + recoverable)
	}
	h.Options.Offline, h.Options.Hurried = true, true
	engine, err := cortext.Open(ctx, h.Store, h.Options)
	if err != nil {
		return errors.Join(lost(unspooled), err)
	}
	defer func() {
		p.begin("updating the index")
		err = cmp.Or(err, engine.Close())
	}()
	store := sync.OnceValue(func() error {
		if unspooled != nil {
			if _, err := engine.Remember(ctx, note); err != nil {
				return errors.Join(lost(unspooled), err)
			}
		}
		return h.store(ctx, engine, e)
	})
	if e.Name == promptSubmit {
		// Storing mostly waits for the disk. Recalling leaves this conversation out, so it may come first or last.
		go func() {
			defer func() { _ = recover() }() // the call below panics again
			_ = store()
		}()
	}
	if prompt != nil {
		p.begin("loading the model and recalling")
		var block cortext.Block
		if block, err = engine.Context(ctx, *prompt); err == nil {
			p.update(func() { p.block = block })
		}
	}
	p.begin("storing; another process may hold the store")
	return cmp.Or(err, store())
}

func lost(unspooled error) error {
	if unspooled == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", recoverable, unspooled)
}

// prompt returns what to ask the store for an event, if anything, and brings the conversation up to date.
func (h Hook) prompt(e event, note cortext.Note, p *progress) *cortext.Prompt {
	if e.Name != promptSubmit && e.Name != sessionStart {
		return nil
	}
	c, found := loadConversation(h.Store, e.Session)
	// A resumed or forked conversation has its digest, in its transcript.
	continues := e.Name == sessionStart && (e.Source == "resume" || e.Source == "fork")
	if e.Name == sessionStart && (!continues || !found) {
		c.Since, c.Injected = time.Now(), nil
	}
	if p.update(func() { p.conversation = &c }); continues {
		return nil
	}
	filter := cortext.Filter{Scope: h.Scope, Inherit: strings.HasPrefix(h.Scope.String(), project.Code+"/")}
	return &cortext.Prompt{
		Text: note.Text, Digest: e.Name == sessionStart, Budget: h.Budget, Filter: filter,
		KnownIDs: c.Injected, KnownSession: e.Session, KnownSince: c.Since,
	}
}

// store drains the spool: one step while the agent is at work, and more when it
// has finished. The end of a conversation also stands in for consolidate.
func (h Hook) store(ctx context.Context, engine *cortext.Engine, e event) error {
	deadline := time.Now()
	if e.Name == stop || e.Name == sessionEnd {
		deadline = deadline.Add(leisure)
	}
	drained, err := engine.Drain(ctx, deadline)
	switch {
	case err != nil:
		return err
	case drained.Warning != "":
		return errors.New(drained.Warning)
	case e.Name != sessionEnd:
		return nil
	}
	sweepConversations(h.Store)
	_, err = engine.Consolidate(ctx, h.Scope, deadline)
	return err
}
