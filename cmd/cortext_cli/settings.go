package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/hook"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/settings"
)

// modelCacheVariable is read by the engine itself, so the setting is passed on through it.
const modelCacheVariable = "CORTEXT_MODEL_CACHE_DIR"

// preferences are the settings that no flag holds.
type preferences struct {
	settingsFile string // empty for the default
	hookBudget   int
	llm          cortext.LLM
	patterns     []string
	exclusions   secrets.Exclusions
	origins      map[string]settings.Origin // by key
}

// settingsFor lists the settings. To add one, add a line here and a row in docs/settings.md.
func (a *app) settingsFor(cmd *cobra.Command) []*settings.Setting {
	// flag is a setting that a global flag of the same name overrides.
	flag := func(name string, kind settings.Kind, variable string) *settings.Setting {
		f := cmd.Root().PersistentFlags().Lookup(name)
		s := &settings.Setting{Key: name, Kind: kind, Variable: variable, Set: f.Value.Set}
		if f.Changed {
			s.Origin = settings.Flag
		}
		return s
	}
	scope := flag("scope", settings.Text, "")
	if slices.Contains(unscoped, topLevel(cmd).Name()) {
		scope.Set = scopeFlag(new(cortext.Scope)) // checked, and not used
	}
	return []*settings.Setting{
		flag("db", settings.Path, "CORTEXT_CLI_DB"),
		flag("key-file", settings.Path, keyFileVariable),
		flag("originals", settings.Path, ""),
		scope,
		flag("model", settings.Model, ""),
		flag("speech-model", settings.Text, ""),
		flag("model-cache", settings.Path, modelCacheVariable),
		flag("threads", settings.Number, ""),
		flag("gpu-layers", settings.Number, ""),
		flag("focus", settings.Number, ""),
		flag("sensitivity", settings.Number, ""),
		flag("stability", settings.Number, ""),
		{Key: "exclude", Kind: settings.List, Set: a.exclude},
		{Key: "hook.budget", Kind: settings.Number, Set: budgetFlag(&a.hookBudget)},
		{Key: "llm.url", Set: textFlag(&a.llm.URL)},
		{Key: "llm.model", Set: textFlag(&a.llm.Model)},
		{Key: "llm.api", Set: textFlag(&a.llm.API)},
		{Key: "llm.key-file", Kind: settings.Path, Set: textFlag(&a.llm.KeyFile)},
		{Key: "llm.key-variable", Set: textFlag(&a.llm.KeyVariable)},
		{Key: "llm.timeout", Kind: settings.Number, Set: secondsSetting(&a.llm.Timeout)},
	}
}

// unscoped are the commands that the scope setting does not apply to. It must not
// narrow what covers the whole store, nor gather all projects of an agent in one scope.
var unscoped = []string{
	"stats", "serve", "import", "export", "backup", "restore", "sync", "consolidate", "check", "reindex",
	"encrypt", "rekey", "decrypt", "install", "doctor", "hook", "mcp",
}

func topLevel(cmd *cobra.Command) *cobra.Command {
	for cmd.HasParent() && cmd.Parent().HasParent() {
		cmd = cmd.Parent()
	}
	return cmd
}

// loadSettings fills in what the flags have left open. Help and completion, which are in no group, do without.
func (a *app) loadSettings(cmd *cobra.Command, _ []string) error {
	if topLevel(cmd).GroupID == "" {
		return nil
	}
	a.settingsFile = cmp.Or(a.settingsFile, os.Getenv("CORTEXT_SETTINGS"))
	all := a.settingsFor(cmd)
	err := settings.Load(a.settingsFile, all)
	a.origins = map[string]settings.Origin{}
	for _, s := range all {
		a.origins[s.Key] = s.Origin
	}
	return err
}

// withoutSettings is the PersistentPreRun of a command that must run whatever is wrong with them.
func withoutSettings(*cobra.Command, []string) {}

func (a *app) exclude(pattern string) error {
	exclusions, err := secrets.Exclude(append(a.patterns, pattern)...)
	if err == nil {
		a.patterns, a.exclusions = append(a.patterns, pattern), exclusions
	}
	return err
}

func budgetFlag(p *int) setter {
	return func(value string) error {
		if err := countFlag(p, 1)(value); err != nil || *p > hook.MaxBudget {
			return fmt.Errorf("want a whole number of tokens from 1 to %d", hook.MaxBudget)
		}
		return nil
	}
}

func secondsSetting(p *time.Duration) setter {
	return func(value string) (err error) {
		if *p, err = time.ParseDuration(value + "s"); err != nil || *p <= 0 {
			return errors.New("want a number of seconds above 0")
		}
		return nil
	}
}

func modelCacheFlag() setter {
	return func(dir string) error { return os.Setenv(modelCacheVariable, dir) }
}
