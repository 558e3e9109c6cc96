//go:build manual

package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/internal/strs"
)

// With the tag manual, the program writes its man page and completions under a
// folder such as /usr/share, and does nothing else. So the real one carries none of this.
func init() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run -tags manual ./cmd/cortext_cli FOLDER")
	}
	root := newRootCommand(newApp())
	root.InitDefaultCompletionCmd()
	place := func(name string) string {
		path := filepath.Join(os.Args[1], name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // writing the file reports the failure
		return path
	}
	if err := errors.Join(
		os.WriteFile(place("man/man1/cortext_cli.1"), []byte(manPage(root)), 0o644),
		root.GenBashCompletionFileV2(place("bash-completion/completions/cortext_cli"), true),
		root.GenZshCompletionFile(place("zsh/site-functions/_cortext_cli")),
		root.GenFishCompletionFile(place("fish/vendor_completions.d/cortext_cli.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(place("cortext/completion.ps1")),
	); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// manPage is one page for all commands, in the groups of --help.
func manPage(root *cobra.Command) string {
	var p roff
	fmt.Fprintf(&p, ".TH CORTEXT_CLI 1 \"\" \"Cortext %s\"\n.ad l\n.nh\n", root.Version)
	p.line(".SH", "NAME")
	p.line("", root.Name()+" - "+root.Short)
	p.line(".SH", "SYNOPSIS")
	p.line(".B", root.Name()+" [COMMAND] [flags]")
	p.line(".SH", "DESCRIPTION")
	p.prose(root.Long)
	p.verbatim(root.Example)
	p.line(".SH", "OPTIONS")
	p.flags(root.LocalFlags())
	for _, group := range root.Groups() {
		p.line(".SH", strings.ToUpper(group.ID))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				p.command(cmd)
			}
		}
	}
	p.line(".SH", "EXIT STATUS")
	p.line("", "0 on success, and 1 on failure. Results go to stdout, and all else to stderr.")
	p.line(".SH", "SEE ALSO")
	p.line("", "The manual is in share/doc/cortext under the prefix of this installation. Start with README.md.")
	return p.String()
}

// A roff is a page in the making, for the man macros.
type roff struct{ strings.Builder }

// roffEscapes keep characters from being read as requests, or set as their typographic cousins.
var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`)

// line writes text, as the argument of a macro if there is one.
func (p *roff) line(macro, text string) {
	if macro != "" {
		p.WriteString(macro + " ")
	} else if strings.HasPrefix(text, ".") {
		p.WriteString(`\&`)
	}
	for _, r := range roffEscapes.Replace(text) {
		if r > '~' {
			fmt.Fprintf(p, `\[u%04X]`, r)
		} else {
			p.WriteRune(r)
		}
	}
	p.WriteByte('\n')
}

func (p *roff) command(cmd *cobra.Command) {
	if !cmd.IsAvailableCommand() {
		return
	}
	p.line(".SS", strings.TrimPrefix(cmd.UseLine(), cmd.Root().Name()+" "))
	p.prose(cmp.Or(cmd.Long, cmd.Short+"."))
	p.verbatim(cmd.Example)
	p.flags(cmd.LocalFlags())
	for _, sub := range cmd.Commands() {
		p.command(sub)
	}
}

// prose fills paragraphs, but for those with indented lines, which are tables.
func (p *roff) prose(text string) {
	for i, paragraph := range strings.Split(strings.TrimSpace(text), "\n\n") {
		if strings.Contains("\n"+paragraph, "\n ") {
			p.verbatim(paragraph)
			continue
		}
		if i > 0 {
			p.WriteString(".PP\n")
		}
		p.line("", strings.ReplaceAll(paragraph, "\n", " "))
	}
}

func (p *roff) verbatim(text string) {
	if text == "" {
		return
	}
	p.WriteString(".PP\n.EX\n")
	for line := range strings.SplitSeq(text, "\n") {
		p.line("", line)
	}
	p.WriteString(".EE\n")
}

// flags lists each flag as --help words it, with its default.
func (p *roff) flags(set *pflag.FlagSet) {
	set.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		alone := pflag.NewFlagSet("", pflag.ContinueOnError)
		alone.AddFlag(f)
		name, usage, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "   ")
		p.WriteString(".TP\n")
		p.line(".B", name)
		p.line("", strs.OneLine(usage))
	})
}
