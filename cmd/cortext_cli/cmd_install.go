package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/history"
	"github.com/cortext/cortext/internal/install"
)

type installOptions struct{ dryRun, imports, noImport bool }

func newInstallCommand(a *app) *cobra.Command {
	var o installOptions
	cmd := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Set agents up to use Cortext",
		Long: `Register Cortext with claude-code, codex, cursor or claude-desktop, or else with
each of them that is on this machine. Fetch the models, and offer to import past
conversations. All other settings stay as they are. Run it again if this program moves.

The agents use the store, key file, scope and models that this command is given.`,
		Example: `  cortext_cli install
  cortext_cli install claude-code --import
  cortext_cli install codex cursor --db ~/notes/memory.db --dry-run`,
		ValidArgs: install.Names(),
		RunE:      func(cmd *cobra.Command, names []string) error { return runInstall(cmd.Context(), a, o, names) },
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would change, and change nothing")
	cmd.Flags().BoolVar(&o.imports, "import", false, "import past conversations without asking")
	cmd.Flags().BoolVar(&o.noImport, "no-import", false, "do not offer to import them")
	cmd.MarkFlagsMutuallyExclusive("import", "no-import")
	return cmd
}

func newUninstallCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:              "uninstall [AGENT...]",
		Short:            "Take Cortext out of agents' settings",
		Long:             "Undo install, for the named agents or else for all. The memories and the models stay.",
		Example:          `  cortext_cli uninstall cursor`,
		ValidArgs:        install.Names(),
		PersistentPreRun: withoutSettings,
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = install.Names()
			}
			agents, err := agentsNamed(names)
			if err != nil {
				return err
			}
			return a.change(agents, install.Agent.Uninstall, dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would change, and change nothing")
	return cmd
}

func runInstall(ctx context.Context, a *app, o installOptions, names []string) error {
	agents, err := agentsNamed(names)
	if err != nil {
		return err
	}
	command, err := a.installedCommand()
	if err != nil {
		return err
	}
	err = a.change(agents, func(agent install.Agent) ([]install.Change, error) { return agent.Install(command) }, o.dryRun)
	if err != nil || o.dryRun {
		return err
	}
	if err := a.prepare(ctx); err != nil {
		return hinted{fmt.Errorf("installed, but not ready: %w", err), "put that right, and run install again"}
	}
	for _, agent := range agents {
		if err := a.offerImport(ctx, o, agent.Name); err != nil {
			return err
		}
	}
	a.say("ready: restart the agent if it is running")
	return nil
}

// agentsNamed returns, for no names, those that are on this machine.
func agentsNamed(names []string) ([]install.Agent, error) {
	known := strings.Join(install.Names(), ", ")
	for _, name := range names {
		if !slices.Contains(install.Names(), name) {
			return nil, fmt.Errorf("%.40q is not one of the agents %s", name, known)
		}
	}
	agents, err := install.Agents()
	agents = slices.DeleteFunc(agents, func(agent install.Agent) bool {
		return !slices.Contains(names, agent.Name) && (len(names) > 0 || !agent.Present())
	})
	if err == nil && len(agents) == 0 {
		err = hinted{errors.New("found no agent on this machine"), "name one of " + known}
	}
	return agents, err
}

// change plans for all agents before it writes for any, so that one bad file leaves every file alone.
func (a *app) change(agents []install.Agent, plan func(install.Agent) ([]install.Change, error), dryRun bool) error {
	var changes []install.Change
	for _, agent := range agents {
		more, err := plan(agent)
		if err != nil {
			return hinted{err, "nothing was changed"}
		}
		changes = append(changes, more...)
	}
	if !dryRun {
		if err := install.Apply(changes); err != nil {
			return err
		}
	}
	if a.json {
		return printEach(a, changes)
	}
	for _, c := range changes {
		switch {
		case c.Action == "keep":
			a.printf("%s: no change to %s", c.Agent, c.Path)
		case dryRun:
			a.printf("%s: would %s %s", c.Agent, c.Action, c.Path)
		default:
			a.printf("%s: %sd %s", c.Agent, c.Action, c.Path)
		}
		for _, command := range c.Commands {
			a.printf("  runs %s", withoutPasswords(command.Line(), command.Args))
		}
	}
	return a.flush()
}

// prepare does what no hook has time for: it makes the store, fetches and packs the models, and empties the spool.
func (a *app) prepare(ctx context.Context) error {
	if err := a.create(ctx); err != nil {
		return err
	}
	if err := loadModels(ctx, a.engine, a.options()); err != nil {
		return err
	}
	drained, err := a.engine.Drain(ctx, time.Time{})
	a.warn(drained.Warning)
	return err
}

func loadModels(ctx context.Context, engine *cortext.Engine, o cortext.Options) error {
	if err := engine.Prepare(ctx, cortext.Text); err != nil {
		return err
	}
	_, err := cortext.FetchModel(ctx, "judge", o)
	return err
}

func (a *app) offerImport(ctx context.Context, o installOptions, agent string) error {
	if o.noImport || agent != history.ClaudeCode && agent != history.Codex {
		return nil
	}
	for _, folder := range history.Folders(agent) {
		if !o.imports && !isTerminal(os.Stdin) {
			a.say("to add past conversations, run install --import, or: %s", install.Command{Program: "cortext_cli", Args: []string{"import", folder}}.Line())
			continue
		}
		if o.imports || a.agrees(ctx, fmt.Sprintf("Import the past conversations in %s?", folder)) {
			if err := runImport(ctx, a, folder, false); err != nil && !errors.Is(err, history.ErrUnknownFormat) {
				return err
			}
		}
	}
	return ctx.Err()
}
