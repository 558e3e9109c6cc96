package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/hook"
	"github.com/cortext/cortext/internal/install"
	"github.com/cortext/cortext/internal/settings"
	"github.com/cortext/cortext/internal/strs"
)

// The statuses of a finding. Only a problem makes doctor fail.
const (
	fine    = "ok"
	remark  = "note"
	problem = "problem"
)

// shownFailures is how much of the hooks' log is printed.
const shownFailures = 5

type finding struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Detail  string `json:"detail"`
}

// An examination gathers findings.
type examination struct {
	*app
	findings []finding
	own      setup   // this command's
	setups   []setup // the agents'
}

// A setup is a store, with the folder of its models and its key file if those are given.
type setup struct{ store, modelCache, keyFile string }

func newDoctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the whole set-up",
		Long: `Check the settings, each agent's registration, the store, the models, the spool
and the hooks' log. It downloads nothing. Any problem makes the exit status 1.`,
		Example:           `  cortext_cli doctor`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		PersistentPreRun:  withoutSettings,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd, a) },
	}
}

func runDoctor(cmd *cobra.Command, a *app) error {
	x := &examination{app: a}
	x.settings(cmd)
	path, err := a.address()
	if err != nil {
		return err
	}
	missing, _ := isMissing(cmd.Context(), path) // any trouble is reported with the store
	if err := a.unlock(cmd.Context(), path); err != nil {
		x.add("key", problem, "%v", err)
	}
	x.own = setup{store: path, modelCache: os.Getenv(modelCacheVariable)}
	agents, err := install.Agents()
	if err != nil {
		x.add("agents", problem, "%v", err)
	}
	for _, agent := range agents {
		x.agent(agent)
	}
	if !missing || len(x.setups) == 0 || len(hook.Failures(path)) > 0 {
		x.include(x.own)
	}
	for _, s := range x.setups {
		if !sameStore(s.store, path) {
			x.add("store", remark, "an agent uses %s; to reach its memories, give other commands that --db", addr.Redacted(s.store))
		}
		x.store(cmd.Context(), s)
		x.hooks(s.store)
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}

	problems := 0
	for _, f := range x.findings {
		if f.Status == problem {
			problems++
		}
		if !a.json {
			a.printf("%-8s %-15s %s", f.Status, f.Subject, f.Detail)
		}
	}
	if problems > 0 {
		err = fmt.Errorf("found %s", counted(problems, "problem", "problems"))
	}
	if a.json {
		return cmp.Or(printEach(a, x.findings), err)
	}
	return err
}

func (x *examination) add(subject, status, format string, args ...any) {
	x.findings = append(x.findings, finding{subject, status, strs.OneLine(fmt.Sprintf(format, args...))})
}

func (x *examination) settings(cmd *cobra.Command) {
	err := x.loadSettings(cmd, nil)
	path := cmp.Or(x.settingsFile, settings.DefaultPath())
	switch _, missing := os.Stat(path); {
	case err != nil:
		x.add("settings", problem, "%v; hooks capture nothing until this is mended", err)
	case missing != nil:
		x.add("settings", fine, "there is no %s, and none is needed", path)
	default:
		x.add("settings", fine, "%s", path)
	}
}

func (x *examination) agent(agent install.Agent) {
	files, err := agent.Inspect()
	again := fmt.Sprintf(`run "cortext_cli install %s"`, agent.Name)
	switch {
	case err != nil:
		x.add(agent.Name, problem, "%v", err)
		return
	case !slices.ContainsFunc(files, func(f install.Change) bool { return len(f.Commands) > 0 }):
		if agent.Present() {
			x.add(agent.Name, remark, "does not use Cortext; to change that, %s", again)
		}
		return
	}
	for _, f := range files {
		if len(f.Commands) == 0 {
			x.add(agent.Name, problem, "%s lacks Cortext, or part of it; %s", f.Path, again)
		}
		for _, c := range f.Commands {
			if _, err := exec.LookPath(c.Program); err != nil {
				x.add(agent.Name, problem, "%s runs %s, which is gone or cannot be run; %s", f.Path, c.Program, again)
			} else {
				x.add(agent.Name, fine, "%s runs %s", f.Path, withoutPasswords(c.Line(), c.Args))
			}
			s := setup{cmp.Or(c.Flag("db"), x.own.store), cmp.Or(c.Flag("model-cache"), x.own.modelCache), c.Flag("key-file")}
			if x.origins["key-file"] == settings.File { // which agents read too, unlike flags and the environment
				s.keyFile = cmp.Or(s.keyFile, x.keyFile)
			}
			if _, err := s.key(); err != nil {
				x.add(agent.Name, problem, "%s cannot open %s: %v; %s with the store's key", f.Path, addr.Redacted(s.store), err, again)
			}
			x.include(s)
		}
	}
}

// key returns the key that fits the store, if the setup has that.
func (s setup) key() (key *cortext.Key, err error) {
	if s.keyFile != "" {
		if key, err = cortext.ReadKey(s.keyFile); err != nil {
			return nil, err
		}
	}
	return key, cortext.CheckKey(s.store, key)
}

func (x *examination) include(s setup) {
	if !slices.ContainsFunc(x.setups, func(other setup) bool { return sameStore(other.store, s.store) }) {
		x.setups = append(x.setups, s)
	}
}

// sameStore compares paths as the engine resolves them, whether or not the store exists.
func sameStore(a, b string) bool { return cortext.SpoolOf(a) == cortext.SpoolOf(b) }

// store checks a store and the models that it needs. Loading those also packs them, which a hook may have no time for.
func (x *examination) store(ctx context.Context, s setup) {
	path, shown := s.store, addr.Redacted(s.store)
	_ = os.Setenv(modelCacheVariable, s.modelCache) // a path that this refuses holds no models
	switch missing, err := isMissing(ctx, path); {
	case err != nil:
		x.add("store", problem, "%v", err)
		return
	case missing:
		x.add("store", remark, "there is none at %s yet", shown)
		path = ""
	}
	o := x.options()
	o.Offline = true
	if key, err := s.key(); err == nil && s != x.own {
		o.Key = key
	}
	engine, err := cortext.Open(ctx, path, o)
	if err != nil {
		x.add("store", problem, "%v", err)
		return
	}
	defer engine.Close()
	if path != "" {
		problems, checkErr := engine.Check(ctx)
		switch stats, err := engine.Stats(ctx, cortext.Filter{}); {
		case len(problems) > 0:
			x.add("store", problem, `%s is damaged (%s); see "cortext_cli check"`, shown, problems[0])
		case checkErr != nil || err != nil:
			x.add("store", problem, "%s: %v", shown, cmp.Or(checkErr, err))
		default:
			x.add("store", fine, "%s holds %s in %s", shown, memories(stats.Memories), size(stats.FileBytes))
		}
	}
	if err := loadModels(ctx, engine, o); err != nil {
		x.add("models", problem, "%v", err)
	} else {
		x.add("models", fine, "the text model and the judge are ready")
	}
}

func (x *examination) hooks(store string) {
	spool := cortext.SpoolOf(store)
	switch count, err := spool.Len(); {
	case err != nil:
		x.add("spool", problem, "%v", err)
	case count >= cortext.MaxSpooled:
		x.add("spool", problem, `%s is full; "cortext_cli consolidate" empties it, and "cortext_cli import" recovers the turns that it refused`, spool.Dir())
	case count > 0:
		x.add("spool", remark, `%s in %s; later hooks store them, or "cortext_cli consolidate" does now`, counted(count, "note waits", "notes wait"), spool.Dir())
	}
	failures := hook.Failures(store)
	if len(failures) == 0 {
		x.add("hooks", fine, "no failures")
		return
	}
	x.add("hooks", remark, "%s in %s", counted(len(failures), "failure", "failures"), hook.LogPath(store))
	for _, f := range failures[max(len(failures)-shownFailures, 0):] {
		x.add("hooks", remark, "%s %s", f.Time.Local().Format(time.DateTime), f.Message)
	}
}
