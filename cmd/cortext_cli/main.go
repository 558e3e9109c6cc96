// Cortext_cli is the command line of Cortext: local memory in one SQLite file.
//
// It translates flags and lines into calls of package cortext and prints what
// comes back. Start with root.go, which lists the commands; each is a file
// cmd_NAME.go with its options, a constructor and a run function. The manual is
// docs/cli.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/documents"
	"github.com/cortext/cortext/internal/strs"
)

// gcPercent is half of Go's default. Most of the heap is the index cache, which
// is large and free of pointers, so collecting is cheap and headroom is dear.
const gcPercent = 50

// ballastBytes are never touched, and so take no memory. They count as heap,
// which spares a short command the dozen collections of a heap that starts small.
const ballastBytes = 48 << 20

// firstGCPercent holds until the first collection, which Go starts at that share
// of 4 MB. It counts the ballast as live, so that allocating that does not start one.
const firstGCPercent = (100 + gcPercent) * ballastBytes / (4 << 20)

func main() {
	documents.Serve()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstGCPercent)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
	}
	ballast := make([]byte, ballastBytes)
	// A closed pipe then fails a write, which is reported, and does not end the
	// process without a word.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait

	a := newApp()
	err := a.execute(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	if err = cmp.Or(err, a.close()); err != nil {
		a.report(err)
		os.Exit(1)
	}
}

// A hinted error comes with advice on what to do next.
type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// report prints err as one line, and a hint if there is one.
func (a *app) report(err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	a.say("cortext_cli: %s", strs.OneLine(withoutPasswords(err.Error(), os.Args)))
	switch h, ok := errors.AsType[hinted](err); {
	case ok:
		a.say("hint: %s", h.hint)
	case errors.Is(err, cortext.ErrNotFound):
		a.say("hint: this looked in scope %s; --scope names another", a.scope)
	case errors.Is(err, cortext.ErrOtherModel):
		a.say(`hint: leave out --model to use the store's own, or convert the store with "cortext_cli reindex --model NAME"`)
	case errors.Is(err, cortext.ErrNoKey):
		a.say("hint: give --key-file, or set $%s or $%s", keyFileVariable, passphraseVariable)
	case errors.Is(err, cortext.ErrNotEncrypted):
		a.say(`hint: leave out the key; "cortext_cli encrypt" encrypts a plain store`)
	case errors.Is(err, cortext.ErrUnavailable):
		a.say("hint: see that the database server runs, and that the URL has its host and port")
	case errors.Is(err, cortext.ErrInUse):
		a.say("hint: stop serve, the agents and whatever else uses it, and try again")
	case errors.Is(err, cortext.ErrDamaged):
		a.say(`hint: "cortext_cli check" says what is wrong, and "cortext_cli check --repair" rebuilds the index`)
	}
}
