package hook

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/strs"
)

// The kinds of the notes of tools.
const (
	kindEdit    = "edit"
	kindCommand = "command"
)

// Lengths, in characters.
const (
	longestWord    = 100
	longestCommand = 200
	// longestScript is in bytes. A longer one is mostly a file's content.
	longestScript = 64 << 10
)

// describe returns one line on what a tool did, or "" if that is not worth a memory or is excluded.
func describe(e event, x secrets.Exclusions) (line, kind string) {
	var in struct {
		File        string `json:"file_path"`
		Notebook    string `json:"notebook_path"`
		Command     string `json:"command"`
		Description string `json:"description"`
	}
	if json.Unmarshal(e.Input, &in) != nil {
		return "", ""
	}
	excluded := func(name string) bool {
		if !filepath.IsAbs(name) {
			name = filepath.Join(e.Dir, name)
		}
		return x.Match(name)
	}
	verb := "Edited "
	switch e.Tool {
	case "Write":
		verb = "Wrote "
		fallthrough
	case "Edit", "MultiEdit", "NotebookEdit":
		file := cmp.Or(in.File, in.Notebook)
		if file == "" || excluded(file) {
			return "", ""
		}
		if inside, err := filepath.Rel(e.Dir, file); err == nil && filepath.IsLocal(inside) {
			file = filepath.ToSlash(inside)
		}
		return verb + clip(file, longestCommand), kindEdit
	case "Bash":
		if len(in.Command) > longestScript || x.MatchCommand(in.Command) {
			return "", ""
		}
		if line = outline(cortext.Redact(in.Command), excluded); line == "" {
			return "", ""
		}
		line = "Ran `" + clip(line, longestCommand) + "`"
		if purpose := clip(in.Description, longestWord); purpose != "" {
			line += ": " + purpose
		}
		return line, kindCommand
	}
	return "", ""
}

// clip puts a text on one line, and cuts it short only once its secrets are gone.
func clip(text string, longest int) string {
	line := []rune(strs.OneLine(cortext.Redact(text)))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return string(line)
}

// outline returns the commands of a script that do something. It leaves out what
// may be a file's content: here-documents, what is echoed, and quoted programs.
func outline(script string, excluded func(string) bool) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ""
	}
	var commands []string
	allowed := true
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		call, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		words, outputs := wordsOf(script, call.Args), outputsOf(script, statement)
		allowed = allowed && !slices.ContainsFunc(slices.Concat(words, outputs), func(word string) bool { return excluded(strings.Trim(word, `"'`)) })
		switch {
		case !onlyLooks(words):
			commands = append(commands, strings.Join(words[:min(len(words), longestCommand)], " "))
		case len(outputs) > 0:
			commands = append(commands, words[0]+" … > "+outputs[0])
		}
		return false
	})
	if !allowed {
		return ""
	}
	return strings.Join(commands, "; ")
}

// wordsOf returns words as they were written, with "…" for each that holds more than a name.
func wordsOf(script string, args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		word := script[arg.Pos().Offset():arg.End().Offset()]
		isMessage := i > 1 && words[0] == "git" && (words[i-1] == "-m" || words[i-1] == "-am")
		if isMessage {
			word = subjectOf(word)
		}
		isProgram := i > 0 && (words[i-1] == "-c" || words[i-1] == "-e" || words[0] == "sed" || words[0] == "perl") && arg.Lit() == ""
		if len(word) > longestWord || strings.Contains(word, "\n") || isProgram || !isMessage && strings.ContainsAny(word, " \t") {
			word = "…"
		}
		words[i] = word
	}
	return words
}

// subjectOf returns the first line of a commit's message, which may be written "$(cat <<EOF ...)".
func subjectOf(message string) string {
	first, rest, long := strings.Cut(message, "\n")
	if !long {
		return message
	}
	if strings.HasPrefix(first, `"$(cat <<`) {
		first, _, _ = strings.Cut(rest, "\n")
	}
	return `"` + strings.Trim(first, `"' `) + `"`
}

// outputsOf returns the files that a statement writes to.
func outputsOf(script string, s *syntax.Stmt) (files []string) {
	for _, r := range s.Redirs {
		if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && !strings.HasPrefix(r.Word.Lit(), "/dev/") {
			files = append(files, wordsOf(script, []*syntax.Word{r.Word})...)
		}
	}
	return files
}

// looking matches the start of a command that reads, searches or prints, or is Cortext's own.
var looking = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` +
		`ls|ll|tree|cat|bat|head|tail|less|more|nl|wc|file|stat|du|df|pwd|cd|pushd|popd|which|whereis|type|command -v|realpath|readlink|basename|dirname|` +
		`grep|egrep|fgrep|rg|ag|ack|find|fd|locate|diff|cmp|sort|uniq|cut|tr|awk|sed|jq|yq|column|xxd|od|strings|xargs (grep|wc|cat|ls)|` +
		`echo|printf|printenv|env$|date|whoami|id|uname|ps|pgrep|lsof|sleep|true|false|test|\[|:|set|exit|man|cortext_cli|` +
		`git( -C \S+| --no-pager)* (status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|describe|shortlog|reflog|stash list|(branch|remote|tag)( -[avrl]+| --show-current)*$)|` +
		`gh \S+ (view|list|status|diff|checks)|go (doc|env|list|version)|\S+ (--help|--version)` +
		`)( |$)`)
})

func onlyLooks(words []string) bool {
	name := strings.Trim(path.Base(words[0]), `"'`)
	changes := func(word string) bool {
		return name == "sed" && (strings.HasPrefix(word, "-i") || word == "--in-place") || name == "find" && word == "-delete"
	}
	return looking().MatchString(strings.Join(append([]string{name}, words[1:]...), " ")) && !slices.ContainsFunc(words, changes)
}
