package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpColumns is the width that help is wrapped to.
const helpColumns = 100

// everydayFlags are the global flags that every help explains. It only names the others.
var everydayFlags = []string{"db", "scope", "json"}

// printUsage follows a command's description in its help, and keeps that to about a screen.
func printUsage(cmd *cobra.Command) error {
	w := cmd.OutOrStdout()
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(w, "Usage:\n  %s [command]\n", cmd.CommandPath())
	} else {
		fmt.Fprintf(w, "Usage:\n  %s\n", cmd.UseLine())
	}
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasParent() {
		describeCommands(w, "Commands:", commandsIn(cmd, ""))
		isOwn := func(f *pflag.Flag) bool {
			return f.Name != "help" && cmd.Root().PersistentFlags().Lookup(f.Name) == nil
		}
		describeFlags(w, "Flags:", isOwn, cmd.LocalFlags(), cmd.InheritedFlags())
	} else {
		outlineCommands(w, cmd)
	}
	outlineGlobalFlags(w, cmd.Root())
	return nil
}

// newFullHelp is the topic of "help all", which leaves out nothing.
func newFullHelp() *cobra.Command {
	topic := &cobra.Command{Use: "all"}
	topic.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		root, w := cmd.Root(), cmd.OutOrStdout()
		fmt.Fprintln(w, root.Short)
		for _, group := range root.Groups() {
			describeCommands(w, group.Title, commandsIn(root, group.ID))
		}
		describeCommands(w, "Others:", commandsIn(root, ""))
		fmt.Fprintf(w, "\nGlobal flags:\n%s", root.PersistentFlags().FlagUsagesWrapped(helpColumns))
	})
	return topic
}

func commandsIn(parent *cobra.Command, group string) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(parent.Commands()), func(cmd *cobra.Command) bool {
		return cmd.GroupID != group || !cmd.IsAvailableCommand()
	})
}

func describeCommands(w io.Writer, title string, commands []*cobra.Command) {
	if len(commands) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, cmd := range commands {
		fmt.Fprintf(w, "  %-11s %s\n", cmd.Name(), cmd.Short)
	}
}

// outlineCommands describes the first group, and names the commands of the others.
func outlineCommands(w io.Writer, root *cobra.Command) {
	groups := root.Groups()
	describeCommands(w, groups[0].Title, commandsIn(root, groups[0].ID))
	fmt.Fprintln(w)
	for _, group := range groups[1:] {
		var names []string
		for _, cmd := range commandsIn(root, group.ID) {
			names = append(names, cmd.Name())
		}
		fmt.Fprintf(w, "%-13s %s\n", group.Title, strings.Join(names, ", "))
	}
}

// describeFlags describes those of some sets that are wanted.
func describeFlags(w io.Writer, title string, wanted func(*pflag.Flag) bool, sets ...*pflag.FlagSet) {
	chosen := pflag.NewFlagSet("", pflag.ContinueOnError)
	chosen.SortFlags = false
	for _, set := range sets {
		set.VisitAll(func(f *pflag.Flag) {
			if wanted(f) {
				chosen.AddFlag(f)
			}
		})
	}
	if chosen.HasAvailableFlags() {
		fmt.Fprintf(w, "\n%s\n%s", title, chosen.FlagUsagesWrapped(helpColumns))
	}
}

func outlineGlobalFlags(w io.Writer, root *cobra.Command) {
	isEveryday := func(f *pflag.Flag) bool { return slices.Contains(everydayFlags, f.Name) }
	describeFlags(w, "Global flags:", isEveryday, root.PersistentFlags())
	var others []string
	root.PersistentFlags().VisitAll(func(f *pflag.Flag) {
		if !isEveryday(f) {
			others = append(others, "--"+f.Name)
		}
	})
	for line := range slices.Chunk(others, (len(others)+1)/2) {
		fmt.Fprintf(w, "      %s\n", strings.Join(line, " "))
	}
	fmt.Fprintf(w, "\n\"%s help COMMAND\" explains one command, and \"%[1]s help all\" describes the rest.\n", root.Name())
}
