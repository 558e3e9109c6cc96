package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlServer is the format of Codex's config.toml.
type tomlServer struct{}

const tomlServers = "mcp_servers"

var errLayout = errors.New("its servers are written in a way that cannot be edited safely; give each a [" + tomlServers + ".NAME] table")

// A config is a decoded file, with Cortext's entry apart from the rest.
type config struct {
	entry *Command
	rest  map[string]any
}

func decodeTOML(text string) (c config, err error) {
	c.rest = map[string]any{}
	if err := toml.Unmarshal([]byte(text), &c.rest); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return c, fmt.Errorf("it is not valid TOML: %w", err)
	}
	all, isTable := c.rest[tomlServers].(map[string]any)
	if entry, ok := all[entryName]; ok {
		c.entry = new(Command)
		data, _ := toml.Marshal(entry) // what does not fit is not Cortext's
		_ = toml.Unmarshal(data, c.entry)
	}
	if delete(all, entryName); isTable && len(all) == 0 {
		delete(c.rest, tomlServers)
	}
	return c, nil
}

// verified returns an edited text if it differs from c in the entry alone, and has the wanted one.
func (c config) verified(edited string, want *Command) (string, error) {
	after, err := decodeTOML(edited)
	if err != nil || !equal(after.rest, c.rest) || !equal(after.entry, want) {
		return "", errLayout
	}
	return edited, nil
}

// A statement is a table's header, or a key with its value.
type statement struct {
	path       []string // in full
	key        int      // the offset at which the key ends
	start, end int
}

// statementsOf returns those that make up Cortext's entry in a valid text.
func statementsOf(text string) (ours []statement) {
	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		node := p.Expression()
		s := statement{start: -1, end: int(node.Raw.Offset + node.Raw.Length)}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			if s.start < 0 {
				s.start = int(key.Raw.Offset)
			}
			s.path, s.key = append(s.path, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			s.path = slices.Concat(table, s.path)
		} else {
			table, s.end = s.path, s.key
		}
		if len(s.path) >= 2 && s.path[0] == tomlServers && s.path[1] == entryName {
			ours = append(ours, s)
		}
	}
	return ours
}

func (tomlServer) add(text string, c Command, _ vacancies) (string, error) {
	before, err := decodeTOML(text)
	if err != nil {
		return "", err
	}
	// JSON's strings and arrays of them are TOML's too.
	c, plain := c.with("mcp"), new(document)
	values := map[string]string{"command": plain.encode(c.Program, "", false), "args": plain.encode(c.Args, "", false)}
	switch newline := newlineOf(text); {
	case before.entry == nil:
		table := strings.Join([]string{"[" + tomlServers + "." + entryName + "]", "command = " + values["command"], "args = " + values["args"]}, newline)
		if text == "" || strings.HasSuffix(text, "\n") {
			table += newline
		}
		if text != "" {
			text += newline
		}
		text += table
	case !before.entry.serves():
		return "", errTaken
	case !equal(*before.entry, c):
		for _, s := range slices.Backward(statementsOf(text)) {
			if len(s.path) == 3 && values[s.path[2]] != "" {
				text = text[:s.key] + " = " + values[s.path[2]] + text[s.end:]
			}
		}
	}
	return before.verified(text, &c)
}

func (tomlServer) remove(text string, _ vacancies) (string, error) {
	before, err := decodeTOML(text)
	if err != nil || before.entry == nil || !before.entry.serves() {
		return text, err
	}
	// Each statement goes with its lines, and with a blank line above or else the last line ending of the text.
	for _, s := range slices.Backward(statementsOf(text)) {
		head := text[:strings.LastIndexByte(text[:s.start], '\n')+1]
		_, tail, ended := strings.Cut(text[s.end:], "\n")
		shorter := strings.TrimSuffix(strings.TrimSuffix(head, "\n"), "\r")
		if !ended || strings.HasSuffix(shorter, "\n") {
			head = shorter
		}
		text = head + tail
	}
	return before.verified(text, nil)
}

func (tomlServer) commands(text string) ([]Command, error) {
	c, err := decodeTOML(text)
	if err != nil || c.entry == nil || !c.entry.serves() {
		return nil, err
	}
	return []Command{*c.entry}, nil
}
