package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/hook"
)

// hookLife ends a hook that cannot even read its settings or write its log.
const hookLife = hook.Patience + 120*time.Millisecond

func newHookCommand(a *app) *cobra.Command {
	var budget int
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one event of Claude Code, from stdin",
		Long: `Store a prompt, a final answer or a note of an edit or a command, and give the
agent the memories that bear on its prompt. "install claude-code" sets this up.

It always exits 0, within a second, and never downloads. What it cannot store
waits in a spool. "doctor" shows its failures.`,
		Example:           `  echo '{"hook_event_name": "SessionStart", "session_id": "s1"}' | cortext_cli hook`,
		ValidArgsFunction: cobra.NoFileCompletions,
		PersistentPreRun:  withoutSettings,
		RunE: func(cmd *cobra.Command, words []string) error {
			if isTerminal(os.Stdin) {
				return cmd.Help()
			}
			runHook(cmd, a, budget, cobra.NoArgs(cmd, words))
			return nil
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, mistake error) error {
		runHook(cmd, a, budget, mistake)
		return nil
	})
	cmd.Flags().Var(budgetFlag(&budget), "budget", fmt.Sprintf("inject at most `N` tokens at a time (default %d)", cortext.DefaultBudget))
	return cmd
}

func runHook(cmd *cobra.Command, a *app, budget int, mistake error) {
	time.AfterFunc(hookLife, func() { os.Exit(0) })
	// Status 2 would block the user's prompt. The runtime exits with it after a
	// fault that nothing can recover from, unless it is told to die by a signal.
	debug.SetTraceback("crash")
	defer func() { _ = recover() }()

	if mistake = cmp.Or(mistake, a.loadSettings(cmd, nil)); mistake != nil {
		mistake = errors.New(withoutPasswords(mistake.Error(), os.Args))
	}
	path, err := a.address()
	_, keyErr := a.key()
	a.quiet = true
	hook.Hook{
		Store: path, Options: a.options(), Scope: a.scope, Budget: cmp.Or(budget, a.hookBudget),
		Exclusions: a.exclusions, Broken: cmp.Or(mistake, err, keyErr),
	}.Run(cmd.Context(), os.Stdin, os.Stdout)
}

// hidesHook reports whether a mistaken flag has taken the word "hook" for its value.
// The hook must report that in its own way, and not by its exit status.
func hidesHook(root *cobra.Command, args []string) bool {
	i := slices.Index(args, "hook")
	if i < 1 || !strings.HasPrefix(args[i-1], "-") {
		return false
	}
	return root.PersistentFlags().Lookup(strings.TrimPrefix(args[i-1], "--")) == nil
}
