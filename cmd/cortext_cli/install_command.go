package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/install"
	"github.com/cortext/cortext/internal/settings"
)

// installedCommand returns this program with the flags that lead to this store
// from any folder. An agent may pass on none of the user's environment, so what
// came from there becomes a flag too. What the settings file says is left to it.
func (a *app) installedCommand() (c install.Command, err error) {
	if a.scope.String() == "/" {
		return c, errors.New(`the scope "/" is for reading; an agent needs a named scope`)
	}
	db, err := a.address()
	if err != nil {
		return c, err
	}
	given := func(key string) bool { return a.origins[key] > settings.File }
	if err := cmp.Or(a.checkAgentsKey(db), a.checkAgentsURL(db, given("db"))); err != nil {
		return c, err
	}
	carry := func(name, value string, isPath bool) {
		if isPath && err == nil {
			value, err = filepath.Abs(value)
		}
		c.Args = append(c.Args, "--"+name, value)
	}
	if given("db") || a.db == "" && os.Getenv("XDG_DATA_HOME") != "" {
		carry("db", db, !addr.IsURL(db))
	}
	if given("key-file") {
		carry("key-file", a.keyFile, true)
	}
	if given("originals") {
		carry("originals", a.originals.place, !addr.IsURL(a.originals.place))
	}
	if !a.scope.IsZero() {
		carry("scope", a.scope.String(), false)
	}
	if given("model") {
		carry("model", a.model, a.model != "text" && a.model != "multilingual")
	}
	if given("model-cache") {
		carry("model-cache", os.Getenv(modelCacheVariable), true)
	}
	if _, missing := os.Stat(settings.DefaultPath()); a.settingsFile != "" || missing == nil && os.Getenv("XDG_CONFIG_HOME") != "" {
		carry("settings", cmp.Or(a.settingsFile, settings.DefaultPath()), true)
	}
	if err == nil {
		c.Program, err = ownPath()
	}
	return c, err
}

// checkAgentsKey refuses a key that does not fit the store, or that agents could not be given.
func (a *app) checkAgentsKey(db string) error {
	key, err := a.key()
	switch {
	case err != nil:
		return err
	case key != nil && a.keyFile == "":
		return hinted{errors.New("agents cannot be given $" + passphraseVariable), "give --key-file; the file may hold a passphrase"}
	}
	if err := cortext.CheckKey(db, key); err != nil {
		return fmt.Errorf("open %s: %w", db, err)
	}
	return nil
}

// ownPath prefers the name by which the program was started: a package manager's link outlasts the version that it leads to.
func ownPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	called, _ := exec.LookPath(os.Args[0])
	first, firstErr := os.Stat(called)
	second, secondErr := os.Stat(executable)
	if firstErr == nil && secondErr == nil && os.SameFile(first, second) {
		return filepath.Abs(called)
	}
	return executable, nil
}
