package install

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cortext/cortext/internal/hook"
)

// jsonServer is the format of a file with "mcpServers".
type jsonServer struct {
	words    []string // that start the server
	typed    bool     // an entry names its transport
	comments bool     // the agent reads them
}

const servers = "mcpServers"

func (f jsonServer) add(text string, c Command, filled vacancies) (string, error) {
	d, c := parse(text, f.comments, filled), c.with(f.words...)
	if _, ours := entryIn(d); ours { // the user may have added to it
		d.set(c.Program, servers, entryName, "command")
		d.set(c.Args, servers, entryName, "args")
		return d.text, d.err
	}
	if d.find(servers, entryName) != nil {
		return "", errTaken
	}
	entry := struct {
		Type string `json:"type,omitempty"`
		Command
	}{Command: c}
	if f.typed {
		entry.Type = "stdio"
	}
	d.set(entry, servers, entryName)
	return d.added(text)
}

func (f jsonServer) remove(text string, filled vacancies) (string, error) {
	d := parse(text, f.comments, filled)
	if _, ours := entryIn(d); ours {
		d.remove(servers, entryName)
	}
	return d.removed(text)
}

func (f jsonServer) commands(text string) ([]Command, error) {
	d := parse(text, f.comments, nil)
	if c, ours := entryIn(d); ours {
		return []Command{c}, nil
	}
	return nil, d.err
}

func entryIn(d *document) (c Command, ours bool) {
	ours = d.decode(&c, servers, entryName) && c.serves()
	return c, ours
}

// hooks is the format of Claude Code's settings.
type hooks struct {
	// direct starts the program without a shell, for Windows, where that may be
	// either of two. Elsewhere a shell line is safer: a reader of these settings
	// that does not know "args" would start the repl, and feed it raw events.
	direct bool
}

// A handler is one hook. Its status message also marks it as Cortext's, whatever the program is called.
type handler struct {
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitempty"`
	Timeout       float64  `json:"timeout"` // in seconds
	StatusMessage string   `json:"statusMessage"`
}

const (
	statusMessage = "Cortext"
	// timeout is a backstop: the hook keeps its own time.
	timeout = 5
)

// command returns what a handler runs, if that is Cortext's hook and nothing else.
func (h handler) command() (c Command, ours bool) {
	words := append([]string{h.Command}, h.Args...)
	if h.Args == nil {
		words, _ = shell.Fields(h.Command, nil)
	}
	if len(words) < 2 || !slices.Contains(words[1:], "hook") {
		return c, false
	}
	named := strings.HasPrefix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), "cortext_cli")
	return Command{words[0], words[1:]}, named || h.StatusMessage == statusMessage
}

// Line returns the command as a POSIX shell reads it.
func (c Command) Line() string {
	words := append([]string{c.Program}, c.Args...)
	for i, word := range words {
		var err error
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil { // it has a control character
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// A placed handler is one of Cortext's that a document holds.
type placed struct {
	path []string
	Command
}

func handlersIn(d *document, event string) (found []placed) {
	for _, group := range itemsOf(d.find("hooks", event)) {
		for _, it := range itemsOf(d.find("hooks", event, group.name, "hooks")) {
			var h handler
			at := []string{"hooks", event, group.name, "hooks", it.name}
			if !d.decode(&h, at...) {
				continue
			}
			if c, ours := h.command(); ours {
				found = append(found, placed{at, c})
			}
		}
	}
	return found
}

func (f hooks) add(text string, c Command, filled vacancies) (string, error) {
	d, c := parse(text, false, filled), c.with("hook")
	h := handler{Type: "command", Command: c.Line(), Timeout: timeout, StatusMessage: statusMessage}
	if f.direct {
		h.Command, h.Args = c.Program, c.Args
	}
	for _, event := range hook.Events() {
		found := handlersIn(d, event.Name)
		for _, old := range found {
			if !equal(old.Command, c) {
				d.set(h, old.path...)
			}
		}
		if len(found) == 0 {
			d.add([]string{"hooks", event.Name}, "", struct {
				Matcher string    `json:"matcher,omitempty"`
				Hooks   []handler `json:"hooks"`
			}{event.Matcher, []handler{h}})
		}
	}
	return d.added(text)
}

func (hooks) remove(text string, filled vacancies) (string, error) {
	d := parse(text, false, filled)
	for _, event := range slices.Backward(itemsOf(d.find("hooks"))) {
		for _, old := range slices.Backward(handlersIn(d, event.name)) {
			if list := old.path[:len(old.path)-1]; len(itemsOf(d.find(list...))) == 1 {
				old.path = list[:len(list)-1] // its group
			}
			d.remove(old.path...)
		}
	}
	return d.removed(text)
}

// commands returns nothing unless every event has a handler.
func (hooks) commands(text string) (commands []Command, err error) {
	d := parse(text, false, nil)
	for _, event := range hook.Events() {
		found := handlersIn(d, event.Name)
		if len(found) == 0 {
			return nil, d.err
		}
		for _, h := range found {
			if !slices.ContainsFunc(commands, func(c Command) bool { return equal(c, h.Command) }) {
				commands = append(commands, h.Command)
			}
		}
	}
	return commands, d.err
}
