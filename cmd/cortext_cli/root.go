package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/cortext"
)

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "cortext_cli",
		Short: "Local memory for agents, apps, devices and people",
		Long: `Cortext keeps what you tell it in one SQLite file and recalls the few memories
that matter, with corrections ahead of what they corrected.

Flags go anywhere. Without a command, it starts the repl. --version prints the version.`,
		Example: `  cortext_cli remember "The vet appointment is on July 12 at 9am."
  cortext_cli recall "when is the vet appointment?"`,
		Version:       cortext.Version,
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: a.loadSettings,
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			cmd.Flags().SortFlags = false
			root.AddCommand(cmd)
		}
	}
	group("Remember and recall", newRememberCommand(a), newRecallCommand(a), newAskCommand(a), newContextCommand(a), newProcessCommand(a), newReplCommand(a))
	group("Bring in", newImportCommand(a), newIndexCommand(a), newListenCommand(a), newCameraCommand(a))
	group("Browse", newGetCommand(a), newListCommand(a), newTimelineCommand(a), newHistoryCommand(a), newLinksCommand(a), newFacetsCommand(a), newStatsCommand(a))
	group("Topics", newTopicsCommand(a), newGraphCommand(a), newAliasCommand(a))
	group("Correct", newForgetCommand(a), newUnlinkCommand(a), newFeedbackCommand(a))
	group("Agents", newInstallCommand(a), newUninstallCommand(a), newDoctorCommand(a), newHookCommand(a), newMCPCommand(a))
	group("Server", newServeCommand(a), newKeysCommand(a))
	group("Copy", newExportCommand(a), newBackupCommand(a), newRestoreCommand(a), newSyncCommand(a))
	group("Encrypt", newKeygenCommand(a), newEncryptCommand(a), newRekeyCommand(a), newDecryptCommand(a))
	group("Maintain", newConsolidateCommand(a), newCheckCommand(a), newReindexCommand(a), newModelsCommand(a), newEmbedCommand(a))
	root.AddCommand(newFullHelp())
	root.SetUsageFunc(printUsage)

	f := root.PersistentFlags()
	f.Var(textFlag(&a.db), "db", "the store's `FILE`, or a postgres:// URL (default $CORTEXT_CLI_DB, else cortext/memory.db in your data folder)")
	f.Var(textFlag(&a.keyFile), "key-file", "the `FILE` of the key that encrypts the store (default $"+keyFileVariable+"; or set $"+passphraseVariable+")")
	f.Var(textFlag(&a.originals.place), "originals", "keep the originals of pictures and recordings in the folder or s3:// URL `PLACE` (default in the store)")
	f.Var(scopeFlag(&a.scope), "scope", "the `SCOPE`, a path such as work/acme; a read sees those below it, / is all, and . is this folder's (default personal)")
	f.Var(textFlag(&a.model), "model", "the text `MODEL`: text, multilingual or a GGUF file (default the store's own)")
	f.Var(textFlag(&a.speech), "speech-model", "the `MODEL` that transcribes: speech, speech-base or speech-small (default the store's own)")
	f.Var(modelCacheFlag(), "model-cache", "the `FOLDER` of the models (default $"+modelCacheVariable+", else cortext/models in your cache folder)")
	f.Var(textFlag(&a.settingsFile), "settings", "the TOML `FILE` of settings (default $CORTEXT_SETTINGS, else cortext/settings.toml in your configuration folder)")
	f.Var(countFlag(&a.threads, 1), "threads", "use at most `N` threads (default all cores)")
	f.Var(countFlag(&a.gpuLayers, 0), "gpu-layers", "run `N` layers of the text model on a GPU, in a build with llama.cpp")
	addKnobFlags(f, &a.knobs)
	f.BoolVar(&a.json, "json", false, "print JSON, an object a line")
	f.BoolVar(&a.quiet, "quiet", false, "print no gauges and no progress bars")
	complete(root, "model", cobra.ShellCompDirectiveDefault, "text", "multilingual")
	complete(root, "speech-model", cobra.ShellCompDirectiveNoFileComp, "speech", "speech-base", "speech-small")

	root.Flags().Bool("version", false, "print the version")

	root.SetOut(a.out)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return hinted{err, fmt.Sprintf("see %q", cmd.CommandPath()+" --help")}
	})
	hoistSwitches(root)
	guide(root)
	return root
}

// hoistSwitches lets a flag without a value precede its command. Cobra finds
// the command by the root's flags alone, and assumes that any other flag takes
// the next word. The copies are never parsed: the command that is found does that.
func hoistSwitches(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if f.NoOptDefVal != "" && root.Flags().Lookup(f.Name) == nil {
				hidden := *f
				hidden.Hidden = true
				root.Flags().AddFlag(&hidden)
			}
		})
	}
}

// execute runs the command that args name, or else the repl.
func (a *app) execute(ctx context.Context, args []string) error {
	root := newRootCommand(a)
	root.InitDefaultHelpFlag()
	aboutItself := slices.Contains(args, "-h") || slices.Contains(args, "--help") || slices.Contains(args, "--version")
	switch cmd, _, err := root.Find(args); {
	case cmd != root || aboutItself:
	case hidesHook(root, args):
		args = append([]string{"hook"}, args...)
	case err == nil:
		args = append([]string{"repl"}, args...)
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if cmd == root {
		return withHint(err, `"cortext_cli --help" lists the commands`)
	}
	return err
}

// complete offers values for a flag to the shell.
func complete(cmd *cobra.Command, flag string, directive cobra.ShellCompDirective, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)))
}
