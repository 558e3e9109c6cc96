package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// shownCommand finds a command at the start of a line of code, after a prompt or a pipe, or as inline code.
var shownCommand = regexp.MustCompile("(?m)(?:^ *|^\\$ |\\| |`)(cortext_cli [^[`\n][^`\n]*)")

// Those with a transcript are run, by package cli_test. This keeps all the rest in step with the flags.
func TestEveryCommandThatIsShownParses(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		texts[page] = string(text)
	}
	for _, cmd := range newRootCommand(newApp()).Commands() {
		texts["the help of "+cmd.Name()] = cmd.Example
	}
	shown := 0
	for where, text := range texts {
		for _, found := range shownCommand.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
			shown++
			if err := parseShown(found[1]); err != nil {
				t.Errorf("%s: %s: %v", where, found[1], err)
			}
		}
	}
	if shown < 100 {
		t.Errorf("found only %d commands", shown)
	}
}

func parseShown(line string) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return err
	}
	var args []string
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok && args == nil {
			for _, word := range call.Args[1:] {
				args = append(args, strings.Trim(line[word.Pos().Offset():word.End().Offset()], `"'`))
			}
		}
	}
	root := newRootCommand(newApp())
	root.SetOut(io.Discard)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	cmd, args, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if cmd.Flags().Lookup("file") != nil { // the examples' files are not here
		cmd.Flags().Lookup("file").Value = textFlag(new(string))
	}
	return cmd.ParseFlags(args)
}
