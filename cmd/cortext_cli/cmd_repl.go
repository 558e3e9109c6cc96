package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

const replCommands = "/recall WORDS, /consolidate, /stats, /quit"

type replOptions struct {
	note cortext.Note
	top  int
}

func newReplCommand(a *app) *cobra.Command {
	var o replOptions
	cmd := &cobra.Command{
		Use:   "repl",
		Short: "Remember and recall line by line (the default)",
		Long: `Remember each line that you type. These lines are commands instead:

  /recall WORDS   find memories in the scope
  /consolidate    catch up on corrections and near-duplicates
  /stats          print the last gauges again
  /quit, /exit    leave, as the end of the input does

Start a line with // to remember one that starts with /.`,
		Example:           `  cortext_cli repl --scope home --speaker Ana`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runRepl(cmd.Context(), a, o) },
	}
	addLabelFlags(cmd.Flags(), &o.note)
	addTopFlag(cmd.Flags(), &o.top)
	return cmd
}

// A repl is one conversation at the prompt.
type repl struct {
	replOptions
	app     *app
	in      io.Reader
	private privateBlock
	tally   tally
}

func runRepl(ctx context.Context, a *app, o replOptions) error {
	if err := a.create(ctx); err != nil {
		return err
	}
	o.note.Scope = a.scope
	r := &repl{replOptions: o, app: a, in: interruptible(ctx, os.Stdin)}
	if err := r.loop(ctx); err != nil {
		return err
	}
	if isTerminal(os.Stdin) {
		return nil // each error was seen when it happened
	}
	return r.tally.err()
}

// Read prompts whenever the repl is about to wait.
func (r *repl) Read(p []byte) (int, error) {
	if !r.app.json {
		if r.private.open {
			fmt.Fprint(r.app.out, "private")
		}
		fmt.Fprint(r.app.out, "> ")
	}
	if err := r.app.flush(); err != nil {
		return 0, err
	}
	n, err := r.in.Read(p)
	if err != nil && !r.app.json {
		r.app.printf("") // leave the prompt's line
	}
	return n, err
}

func (r *repl) loop(ctx context.Context) error {
	for line, err := range lines.Read(r) {
		if err != nil {
			return err
		}
		line, ok, err := r.private.add(line)
		if err != nil {
			return err
		}
		if ok && r.handle(ctx, line) || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if r.private.open {
		r.app.sayUnclosed(&r.private)
		r.handle(ctx, r.private.line())
	}
	return nil
}

// handle acts on one line, reports its error, and says whether to leave.
func (r *repl) handle(ctx context.Context, line lines.Line) (quit bool) {
	text := string(line.Text)
	command, words, _ := strings.Cut(strings.TrimSpace(text), " ")
	var err error
	switch {
	case command == "/quit", command == "/exit":
		return true
	case command == "/recall":
		err = r.app.recall(ctx, cortext.Query{Text: words, Filter: cortext.Filter{Scope: r.note.Scope}, Asker: r.note.Speaker, Top: r.top}, false)
	case command == "/consolidate":
		err = r.app.consolidate(ctx, r.note.Scope, time.Time{})
	case command == "/stats" && r.app.json:
		err = errors.New("there are no gauges with --json")
	case command == "/stats":
		r.app.printf("%s", cmp.Or(r.app.gauges, "  (no gauges yet)"))
	case strings.HasPrefix(command, "//"):
		text = strings.Replace(text, "/", "", 1)
		fallthrough
	case !strings.HasPrefix(command, "/"):
		r.note.Text = text
		err = r.app.remember(ctx, r.note, r.top)
	default:
		err = hinted{errors.New("unknown command, and nothing stored"), "try " + replCommands + ", or // to remember a line that starts with /"}
	}
	if r.tally.add(line.Number, err); err != nil && ctx.Err() == nil {
		r.app.report(err)
	}
	return false
}
