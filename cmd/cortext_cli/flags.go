package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/folder"
	"github.com/cortext/cortext/internal/project"
)

// The defaults of --source and --top.
const (
	defaultSource = "cli/main"
	recallSource  = "cli/recall"
	defaultTop    = 5
)

// A setter is a flag's value. It refuses an empty one, since an unset shell
// variable must neither widen a filter nor fall back to a default.
type setter func(string) error

func (set setter) Set(value string) error {
	if strings.TrimSpace(value) == "" {
		return errors.New("the value is empty")
	}
	return set(value)
}

func (setter) String() string { return "" }
func (setter) Type() string   { return "string" }

func textFlag(p *string) setter {
	return func(value string) error {
		*p = value
		return nil
	}
}

// pathFlag takes a path as it is, unless it starts with . or ..
func pathFlag(p *string) setter {
	return func(value string) error {
		if first, _, _ := strings.Cut(filepath.ToSlash(value), "/"); first == "." || first == ".." {
			value, _ = folder.Resolve(value) // the file may be gone
		}
		return textFlag(p).Set(value)
	}
}

func scopeFlag(p *cortext.Scope) setter {
	return func(value string) (err error) {
		if value == "." {
			*p, err = project.Here()
			return err
		}
		return p.UnmarshalText([]byte(value))
	}
}

func countFlag(p *int, least int) setter {
	return func(value string) (err error) {
		if *p, err = strconv.Atoi(value); err != nil || *p < least {
			return fmt.Errorf("want a whole number of at least %d", least)
		}
		return nil
	}
}

// shareFlag takes a number from 0 to 1.
func shareFlag(set func(float64)) setter {
	return func(value string) error {
		x, err := strconv.ParseFloat(value, 64)
		if inRange := 0 <= x && x <= 1; err != nil || !inRange {
			return errors.New("want a number from 0 to 1")
		}
		set(x)
		return nil
	}
}

func addKnobFlags(f *pflag.FlagSet, k *cortext.Knobs) {
	add := func(knob *float64, name, effect string) {
		f.Var(shareFlag(func(x float64) { *knob = x }), name, fmt.Sprintf("a higher `KNOB`, from 0 to 1, %s (default %g)", effect, *knob))
	}
	add(&k.Focus, "focus", "narrows what is retrieved")
	add(&k.Sensitivity, "sensitivity", "closes units and interrupts more readily")
	add(&k.Stability, "stability", "slows change and decay")
}

func tagFlag(p *[]string) setter {
	return func(value string) error {
		*p = append(*p, value)
		return nil
	}
}

func metaFlag(p *cortext.Meta) setter {
	return func(pair string) error {
		key, value, _ := strings.Cut(pair, "=")
		if key == "" || value == "" {
			return errors.New("want KEY=VALUE, with neither empty")
		}
		if _, ok := (*p)[key]; ok {
			return fmt.Errorf("%q is given twice", key)
		}
		if *p == nil {
			*p = cortext.Meta{}
		}
		(*p)[key] = value
		return nil
	}
}

// addFilterFlags adds the flags that select memories, apart from the global --scope.
func addFilterFlags(cmd *cobra.Command, filter *cortext.Filter) {
	f := cmd.Flags()
	f.BoolVar(&filter.Inherit, "inherit", false, "also read the scopes above --scope")
	f.Var(textFlag(&filter.Kind), "kind", "only memories of this `KIND`")
	f.Var(textFlag(&filter.Source), "source", "only memories from this `SOURCE`")
	f.Var(textFlag(&filter.Speaker), "speaker", "only what this `SPEAKER` said")
	f.Var(textFlag(&filter.Session), "session", "only memories of this `SESSION`")
	f.Var(textFlag(&filter.Modality), "modality", "only memories of this `MODALITY`: text, image or audio")
	f.Var(tagFlag(&filter.Tags), "tag", "only memories with this `TAG` (repeat to require several)")
	f.Var(timeFlag(&filter.Since, startOfDay), "since", "only what was said at or after `TIME`")
	f.Var(timeFlag(&filter.Until, afterDay), "until", "only what was said before `TIME` (a date includes that day)")
	f.Var(pathFlag(&filter.Path), "path", "only memories whose meta path is `PATH` or lies in it; ./ and ../ start from here")
	f.Var(metaFlag(&filter.Meta), "meta", "only memories with this `KEY=VALUE` in their meta (repeat to require several)")
}

// addAskingFlags adds the flags that say who asks, and when.
func addAskingFlags(f *pflag.FlagSet, now *time.Time, asker *string, asOf *time.Time) {
	f.Var(timeFlag(now, startOfDay), "time", "the `TIME` that \"yesterday\" is counted from (default now)")
	f.Var(textFlag(asker), "asker", "the `SPEAKER` whom \"I\" means")
	f.Var(timeFlag(asOf, endOfDay), "as-of", "answer from what had been said by `TIME` (a date includes that day)")
}

func addMinScoreFlag(f *pflag.FlagSet, least **float64) {
	f.Var(shareFlag(func(score float64) { *least = &score }), "min-score", "drop hits below `SCORE`, from 0 to 1; 0 turns the relevance floor off")
}

func addCapacityFlag(f *pflag.FlagSet, a *app) {
	f.Var(countFlag(&a.capacity, 1), "capacity", "keep the scope within `N` memories, by evicting the weakest natural ones")
}

// addLabelFlags adds the flags that describe any number of notes.
func addLabelFlags(f *pflag.FlagSet, note *cortext.Note) {
	note.Source = defaultSource
	f.Var(textFlag(&note.Source), "source", "the `SOURCE` that it came from (default "+defaultSource+")")
	f.Var(textFlag(&note.Speaker), "speaker", "the `SPEAKER` who said it; an agent is "+cortext.Assistant)
	f.Var(textFlag(&note.Session), "session", "the `SESSION` or conversation that it belongs to")
	f.Var(textFlag(&note.Kind), "kind", "its `KIND`, such as todo or decision")
	f.Var(tagFlag(&note.Tags), "tag", "a `TAG` (repeat for several)")
	f.Var(metaFlag(&note.Meta), "meta", "a `KEY=VALUE` of your own (repeat for several)")
	f.BoolVar(&note.NoRevise, "no-revise", false, "do not look for what it corrects; consolidate catches up")
}

func addTopFlag(f *pflag.FlagSet, top *int) {
	*top = defaultTop
	f.Var(setter(func(value string) error {
		if err := countFlag(top, 1)(value); err != nil || *top > cortext.MaxTop {
			return fmt.Errorf("want a whole number from 1 to %d", cortext.MaxTop)
		}
		return nil
	}), "top", fmt.Sprintf("print at most `N` hits (default %d)", defaultTop))
}

func addJSONLFlag(f *pflag.FlagSet, path *string) {
	f.Var(textFlag(path), "jsonl", "answer each JSON object in `FILE` (- is stdin) with one; other flags are defaults")
}

// wordsOrJSONL accepts words and --file, or else --jsonl, but not both or neither.
func wordsOrJSONL(cmd *cobra.Command, words []string) error {
	switch stream, file := cmd.Flags().Changed("jsonl"), cmd.Flags().Changed("file"); {
	case stream && len(words) > 0:
		return fmt.Errorf("%s takes words or --jsonl, not both", cmd.Name())
	case stream && file:
		return fmt.Errorf(`%s takes --file or --jsonl, not both; a line names its own "file"`, cmd.Name())
	case !stream && !file && len(words) == 0:
		return fmt.Errorf("%s needs some words, --file FILE or --jsonl FILE", cmd.Name())
	}
	return nil
}

// parseID reads a memory's ID, with or without the # that it is printed with.
func parseID(word string) (int64, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(word, "#"), 10, 64)
	if err != nil || id < 1 {
		return 0, hinted{fmt.Errorf("%.40q is not the ID of a memory, such as 12", word), `"cortext_cli recall WORDS" shows each memory's ID after a #`}
	}
	return id, nil
}
