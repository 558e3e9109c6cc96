package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
	_ "github.com/cortext/cortext/models/llama"   // empty without the tag llama
	_ "github.com/cortext/cortext/store/postgres" // for postgres://
)

// An app is what all commands share: the global flags, the output and the engine.
type app struct {
	db      string
	scope   cortext.Scope
	model   string
	speech  string // the speech model
	threads int
	knobs   cortext.Knobs
	json    bool
	quiet   bool

	gpuLayers int
	originals originals
	keyFile   string
	secret    *cortext.Key // once key has read it

	capacity   int    // of process
	readOnly   bool   // of serve
	dryRun     bool   // of import
	keysFolder string // of serve and keys
	preferences

	// out is stdout. It remembers a failed write, which flush then returns, so
	// code that prints need not check.
	out         *bufio.Writer
	answers     *bufio.Reader // stdin, once a question has been asked
	progress    progress
	engine      *cortext.Engine
	credentials *cortext.Credentials // of a store at a URL, for serve and keys
	path        string               // of the engine's store, less any password
	gauges      string               // of the last call
}

// outputBytes is what a pipe holds on Linux.
const outputBytes = 64 << 10

func newApp() *app {
	return &app{knobs: cortext.DefaultKnobs(), out: bufio.NewWriterSize(&escaper{w: os.Stdout}, outputBytes)}
}

// close ends the command's output and closes its engine.
func (a *app) close() error {
	a.progress.clear()
	err := a.flush()
	if a.engine != nil {
		err = cmp.Or(err, a.engine.Close())
	}
	if a.credentials != nil {
		err = cmp.Or(err, a.credentials.Close())
	}
	return err
}

func (a *app) options() cortext.Options {
	o := cortext.Options{ReadOnly: a.readOnly, Model: a.model, SpeechModel: a.speech, Threads: a.threads, GPULayers: a.gpuLayers, Knobs: &a.knobs, Capacity: a.capacity, LLM: a.llm}
	o.Key, o.DryRun = a.secret, a.dryRun
	if a.originals.place != "" {
		o.Objects = &a.originals
	}
	if a.showsProgress() {
		o.Fetching, o.Progress = a.progress.fetching, a.progress.working
	}
	return o
}

// showsProgress reports whether somebody is there to watch a progress bar.
func (a *app) showsProgress() bool { return !a.quiet && isTerminal(os.Stderr) }

// address returns the path or the URL of the store. A URL may hold a password, and is not for showing.
func (a *app) address() (string, error) {
	if a.db == "" {
		return cortext.DefaultPath()
	}
	if addr.IsURL(a.db) {
		return a.db, nil
	}
	return addr.Local(a.db) // which refuses a mistyped URL
}

// locate is address, and also says whether nothing is there.
func (a *app) locate(ctx context.Context) (path string, missing bool, err error) {
	if path, err = a.address(); err == nil {
		missing, err = isMissing(ctx, path)
	}
	return path, missing, err
}

// isMissing leaves it to opening to report any trouble, except a database that does not answer.
func isMissing(ctx context.Context, path string) (bool, error) {
	if !addr.IsURL(path) {
		_, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist) && path != cortext.InMemory, nil
	}
	switch engine, err := cortext.Open(ctx, path, cortext.Options{ReadOnly: true}); {
	case err == nil:
		return false, engine.Close()
	case errors.Is(err, cortext.ErrUnavailable):
		return false, err
	default:
		return errors.Is(err, cortext.ErrNotFound), nil
	}
}

// create opens the store, and makes it if it is not there.
func (a *app) create(ctx context.Context) error {
	path, err := a.address()
	if err != nil {
		return err
	}
	return a.openAt(ctx, path)
}

// open opens a store that exists, so that a mistyped path is an error and does
// not look like an empty store.
func (a *app) open(ctx context.Context) error {
	path, err := a.existing(ctx)
	if err != nil {
		return err
	}
	return a.openAt(ctx, path)
}

// existing is address for a store that must be there.
func (a *app) existing(ctx context.Context) (string, error) {
	path, missing, err := a.locate(ctx)
	if missing {
		err = hinted{fmt.Errorf("there is no store at %s", addr.Redacted(path)), `"cortext_cli remember" starts one, "restore" or "sync" brings one here, and --db names another`}
	}
	return path, err
}

func (a *app) openAt(ctx context.Context, path string) (err error) {
	a.path = addr.Redacted(path)
	if err := a.unlock(ctx, path); err != nil {
		return err
	}
	a.engine, err = cortext.Open(ctx, path, a.options())
	return err
}

// within returns f in the scope given by --scope.
func (a *app) within(f cortext.Filter) cortext.Filter {
	f.Scope = a.scope
	return f
}

// wholeStore refuses --scope for a command that cannot keep to one.
func (a *app) wholeStore(reason string) error {
	if a.scope.IsZero() || a.scope.String() == "/" {
		return nil
	}
	return fmt.Errorf("--scope does not apply: %s", reason)
}

// openWithIDs reads words as IDs, and then opens the store that they are in.
func (a *app) openWithIDs(ctx context.Context, words []string) (ids []int64, err error) {
	ids = make([]int64, len(words))
	for i, word := range words {
		if ids[i], err = parseID(word); err != nil {
			return nil, err
		}
	}
	return ids, a.open(ctx)
}
