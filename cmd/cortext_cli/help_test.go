package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func helpOf(t *testing.T, args ...string) string {
	var out strings.Builder
	root := newRootCommand(newApp())
	root.SetOut(&out)
	if root.SetArgs(args); root.Execute() != nil {
		t.Fatalf("%v failed", args)
	}
	return out.String()
}

func TestHelpFitsAScreenAndNamesEveryCommand(t *testing.T) {
	short, full := helpOf(t, "--help"), helpOf(t, "help", "all")
	if lines := strings.Count(short, "\n"); lines > 45 {
		t.Errorf("it has %d lines", lines)
	}
	for line := range strings.Lines(short) {
		if len(line) > helpColumns+1 {
			t.Errorf("too wide: %s", line)
		}
	}
	for _, cmd := range newRootCommand(newApp()).Commands() {
		if cmd.Runnable() && (!strings.Contains(short, " "+cmd.Name()) || !strings.Contains(full, cmd.Short)) {
			t.Errorf("it lacks %s", cmd.Name())
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if cmd.Runnable() && !strings.Contains(cmd.Example, cmd.CommandPath()) {
				t.Errorf("%s has none", cmd.CommandPath())
			}
			check(cmd)
		}
	}
	check(newRootCommand(newApp()))
}
