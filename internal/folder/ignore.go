package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A rule is a line of a .gitignore.
type rule struct {
	pattern string
	// base is the folder that an anchored pattern starts from, with its last slash.
	base                          string
	anchored, negated, onlyFolder bool
}

// rules are in the order of reading. The last that matches decides.
type rules []rule

// rulesAbove returns those that a folder inherits from the repository that it is in, if any.
func rulesAbove(folder string) (r rules, err error) {
	var above []string
	for top := folder; ; top = path.Dir(top) {
		if _, err := os.Lstat(path.Join(top, ".git")); err == nil {
			r, _ = r.with(top, ".git/info/exclude") // a worktree's .git is a file
			break
		}
		if top == path.Dir(top) {
			return nil, nil
		}
		above = append(above, path.Dir(top))
	}
	for i := len(above) - 1; err == nil && i >= 0; i-- {
		r, err = r.with(above[i], ignoreFile)
	}
	return r, err
}

const ignoreFile = ".gitignore"

// with returns r followed by the rules in a file of a folder, if it is there and is no link.
func (r rules) with(folder, name string) (rules, error) {
	name = path.Join(folder, name)
	if info, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return r, nil
	}
	text, err := os.ReadFile(name)
	return append(slices.Clip(r), parseRules(string(text), folder)...), err
}

func parseRules(text, folder string) (r rules) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if strings.HasSuffix(trimmed, `\`) && trimmed != line {
			trimmed += " "
		}
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		x := rule{base: strings.TrimSuffix(folder, "/") + "/"}
		x.pattern, x.negated = strings.CutPrefix(trimmed, "!")
		x.pattern, x.onlyFolder = strings.CutSuffix(x.pattern, "/")
		x.anchored = strings.Contains(x.pattern, "/")
		// Git has no braces, and its "a/**" does not match a itself.
		x.pattern = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(x.pattern, "/"))
		if strings.HasSuffix(x.pattern, "/**") {
			x.pattern += "/*"
		}
		if doublestar.ValidatePattern(x.pattern) {
			r = append(r, x)
		}
	}
	return r
}

// ignore reports whether they leave out a file or folder, given that they leave in the folder above it.
func (r rules) ignore(name string, isFolder bool) bool {
	last := path.Base(name)
	for i := len(r) - 1; i >= 0; i-- {
		x, subject := &r[i], last
		if x.anchored {
			subject = name[len(x.base):]
		}
		if (isFolder || !x.onlyFolder) && doublestar.MatchUnvalidated(x.pattern, subject) {
			return !x.negated
		}
	}
	return false
}
