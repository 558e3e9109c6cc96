package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
)

// otherNames are what people try for a command before they have read the help.
var otherNames = map[string][]string{
	"remember": {"add", "save", "store", "note", "edit", "update", "correct"},
	"recall":   {"search", "find", "query"},
	"forget":   {"delete", "remove", "rm", "erase"},
	"get":      {"show"},
	"unlink":   {"undo"},
	"install":  {"init", "setup"},
	"doctor":   {"status"},
}

// guide makes a command and those below it answer a wrong name with the right one, and wrong arguments with their usage.
func guide(cmd *cobra.Command) {
	cmd.SuggestFor = otherNames[cmd.Name()]
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, words []string) error {
			if err := check(cmd, words); err != nil {
				return withHint(err, "usage: "+cmd.UseLine())
			}
			return nil
		}
	}
	for _, below := range cmd.Commands() {
		guide(below)
	}
}

// withHint adds a hint to an error that has none.
func withHint(err error, hint string) error {
	if _, has := errors.AsType[hinted](err); has || err == nil {
		return err
	}
	return hinted{err, hint}
}

// sayEmpty names the scope that held nothing, since a wrong one is the usual cause.
func (a *app) sayEmpty(ctx context.Context) {
	a.say("nothing found in scope %s", a.scope)
	a.pointElsewhere(ctx)
}

// pointElsewhere helps somebody who named no scope, when all of the memories are in others, as an agent's are.
func (a *app) pointElsewhere(ctx context.Context) {
	holdsAny := func(scope cortext.Scope) bool {
		page, err := a.engine.List(ctx, cortext.Filter{Scope: scope}, "", 1)
		return err == nil && len(page.Memories) > 0
	}
	if a.scope.IsZero() && !holdsAny(a.scope) && holdsAny(cortext.ScopeOf("/")) {
		a.say("hint: other scopes have memories; --scope . is this folder's, where agents keep theirs, and --scope / is all")
	}
}

// refuseFileNames catches words that were meant as files. Only their names would be stored, and the files might then be deleted.
func refuseFileNames(words []string, hasFile bool) error {
	isText := func(word string) bool {
		info, err := os.Stat(word)
		return err != nil || !info.Mode().IsRegular() || filepath.Ext(word) == ""
	}
	const fileAndCaption = 2
	switch {
	case len(words) == 0 || isText(words[0]) || len(words) > fileAndCaption && slices.ContainsFunc(words, isText):
		return nil
	case hasFile:
		return hinted{fmt.Errorf("%q is a file, and --file takes only one", words[0]), `remember each by itself, or their folder with "cortext_cli index --media FOLDER"`}
	}
	return hinted{
		fmt.Errorf("%q is a file, and only its name would be stored", words[0]),
		`"remember --file FILE" stores a picture or a recording, and "remember - < FILE" each line of a text`,
	}
}
