package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

const (
	// entryName is Cortext's among an agent's servers.
	entryName = "cortext"
	// maxBytes is the limit of an agent's file. Claude Code's has been seen with tens of megabytes.
	maxBytes = 256 << 20

	byteOrderMark = "\uFEFF"
)

// A format writes Cortext into the text of one kind of file. An empty text
// stands for no file, unless the vacancies say otherwise.
type format interface {
	// add returns the text with Cortext in it, started by c, and notes the empty places that it fills.
	add(text string, c Command, filled vacancies) (string, error)
	// remove undoes add.
	remove(text string, filled vacancies) (string, error)
	// commands returns those by which the text starts Cortext.
	commands(text string) ([]Command, error)
}

// A Change is what is to become of one file.
type Change struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
	// Action is "create", "update", "delete" or "keep".
	Action string `json:"action"`
	// Commands are those by which the file will start Cortext.
	Commands []Command `json:"commands,omitempty"`

	target        string  // Path with its links followed
	before, after *string // nil for no file
	filled        vacancies
}

// Install plans to register Cortext, started by c. The agent's verb goes before c's arguments.
func (a Agent) Install(c Command) ([]Change, error) {
	return a.plan(func(f file, text string, change *Change) (string, error) {
		if change.before != nil && text == "" {
			change.filled[wholeFile] = ""
		}
		return f.add(text, c, change.filled)
	})
}

// Uninstall plans to take Cortext out. A file that Install made, and that holds nothing else, goes too.
func (a Agent) Uninstall() ([]Change, error) {
	return a.plan(func(f file, text string, change *Change) (string, error) {
		after, err := f.remove(text, change.filled)
		if _, existed := change.filled[wholeFile]; after == "" && text != "" && !existed {
			change.Action = "delete"
		}
		change.filled = nil
		return after, err
	})
}

// Inspect returns a plan that keeps each file, and so tells its Commands.
func (a Agent) Inspect() ([]Change, error) {
	return a.plan(func(_ file, text string, _ *Change) (string, error) { return text, nil })
}

func (a Agent) plan(edit func(file, string, *Change) (string, error)) (changes []Change, err error) {
	for _, f := range a.files {
		change := Change{Agent: a.Name, Path: f.path, target: follow(f.path)}
		if err := change.plan(f, edit); err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (c *Change) plan(f file, edit func(file, string, *Change) (string, error)) (err error) {
	if c.before, err = read(c.target); err != nil {
		return err
	}
	c.filled = vacanciesOf(c.target)
	var whole string
	if c.before != nil {
		whole = *c.before
	}
	text := strings.TrimPrefix(whole, byteOrderMark)
	edited, err := edit(f, text, c)
	if err != nil {
		return err
	}
	if c.Commands, err = f.commands(edited); err != nil {
		return err
	}
	switch c.after = new(whole[:len(whole)-len(text)] + edited); {
	case edited == text:
		c.Action, c.after = "keep", c.before
	case c.Action == "delete":
		c.after = nil
	case c.before == nil:
		c.Action = "create"
	default:
		c.Action = "update"
	}
	if info, err := os.Stat(c.target); err == nil && c.Action != "keep" && info.Mode().Perm()&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	return nil
}

// follow returns the file that a path leads to, which need not exist. Writing
// there leaves a link into a folder of dotfiles as it is.
func follow(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

func read(path string) (*string, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("it is longer than %d bytes", maxBytes)
	}
	data, err := os.ReadFile(path)
	return new(string(data)), err
}

// Apply makes the changes, each file whole or not at all. If one fails, it undoes those before it.
func Apply(changes []Change) error {
	for i, c := range changes {
		if err := replace(c.target, c.before, c.after); err != nil {
			err = fmt.Errorf("write %s: %w", c.Path, err)
			for _, done := range slices.Backward(changes[:i]) {
				err = errors.Join(err, replace(done.target, done.after, done.before))
			}
			return err
		}
	}
	return saveVacancies(changes)
}

// replace keeps a file's mode, and gives a new one 0600.
func replace(path string, before, after *string) error {
	if before == after {
		return nil
	}
	// A running agent rewrites its own files.
	if now, err := read(path); err != nil {
		return err
	} else if (now == nil) != (before == nil) || now != nil && *now != *before {
		return errors.New("another program changed it meanwhile; try again")
	}
	if after == nil {
		return os.Remove(path)
	}
	return write(path, *after)
}

func write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

// newlineOf returns the line ending that a text uses.
func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// errTaken protects a server that merely has the same name.
var errTaken = errors.New(`it has a server "` + entryName + `" that does not run "mcp"; rename or remove that`)

// serves reports whether an entry of that name is Cortext's own.
func (c Command) serves() bool { return slices.Contains(c.Args, "mcp") }
