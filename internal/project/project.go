// Package project gives a folder its scope. It reads git's own files and starts
// no program, so a hook can afford it on every prompt.
//
// A repository is named for where it was first seen. Its remotes and commits come and go,
// and two repositories may share both, so they play no part.
package project

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/natefinch/atomic"

	"github.com/cortext/cortext/internal/memory"
)

// Code is the scope above those of all folders.
const Code = memory.Code

// pinFile, in a git folder, holds a NAME to use in place of the derived one.
// If [Settle] wrote it, a second line says where that folder then lay.
const pinFile = "cortext-scope"

// Here returns the scope of the current folder.
func Here() (memory.Scope, error) {
	dir, err := os.Getwd()
	if err != nil {
		return memory.Scope{}, fmt.Errorf("find the current folder: %w", err)
	}
	return Scope(dir), nil
}

// Scope returns code/NAME for the repository that holds dir, or else for dir
// itself, which need not exist. A path that is not absolute here is taken to be
// another system's, and is not looked up.
func Scope(dir string) memory.Scope {
	if !filepath.IsAbs(dir) {
		return named(path.Clean(strings.ReplaceAll(dir, `\`, "/")))
	}
	dir = Resolve(dir)
	git := repository(dir)
	if git == "" {
		return named(dir)
	}
	return scopeOf(git)
}

// Settle is [Scope] for an agent that works there. It notes the
// scope in the repository, if it can, so that the repository may be moved.
func Settle(dir string) memory.Scope {
	scope := Scope(dir)
	if !filepath.IsAbs(dir) {
		return scope
	}
	if git := repository(Resolve(dir)); git != "" && isGit(git) {
		if name, place := pin(git); name == "" || place != "" && place != git {
			_ = atomic.WriteFile(filepath.Join(git, pinFile), strings.NewReader(scope.String()+"\n"+git+"\n"))
		}
	}
	return scope
}

func pin(git string) (name, place string) {
	name, place, _ = strings.Cut(start(filepath.Join(git, pinFile)), "\n")
	return slug(strings.TrimPrefix(strings.TrimSpace(name), Code+"/"), longestName), strings.TrimSpace(place)
}

// isCopy reports whether a pin came with a copy of a repository that is still in its place.
func isCopy(git, name, place string) bool {
	if place == "" || place == git {
		return false
	}
	original, _ := pin(place)
	here, _ := os.Stat(git)
	there, _ := os.Stat(place)
	return original == name && !os.SameFile(here, there)
}

func scopeOf(git string) memory.Scope {
	if name, place := pin(git); name != "" && !isCopy(git, name, place) {
		return memory.ScopeOf(Code + "/" + name)
	}
	// Named for its folder, a project keeps its scope through "git init".
	if base := filepath.Base(git); base == ".git" || base == ".bare" {
		return named(filepath.Dir(git))
	}
	return named(git)
}

// repository returns the git folder that all worktrees of dir's repository share, or "".
func repository(dir string) string {
	home, _ := os.UserHomeDir()
	home = Resolve(home)
	// A repository of dotfiles must not make one project of everything in the home folder.
	for at := dir; at == dir || at != home; at = filepath.Dir(at) {
		dot := filepath.Join(at, ".git")
		if isGit(dot) {
			return common(Resolve(dot))
		}
		if target, ok := strings.CutPrefix(firstLine(dot), "gitdir: "); ok {
			return common(from(at, target))
		}
		if isGit(at) {
			return common(at)
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return ""
}

// common leads from the git folder of a worktree to the main one, and from
// that of a submodule to its superproject's.
func common(git string) string {
	if target := firstLine(filepath.Join(git, "commondir")); target != "" {
		git = from(git, target)
	}
	for at := git; at != filepath.Dir(at); at = filepath.Dir(at) {
		// The second kind is a worktree that has been pruned, or a submodule within a worktree.
		// A repository that has moved leaves its worktrees pointing to a .git that is gone.
		base, parent := filepath.Base(at), filepath.Dir(at)
		if (base == "modules" || base == "worktrees") && (filepath.Base(parent) == ".git" || isGit(parent)) {
			git = parent
		}
	}
	return git
}

func isGit(dir string) bool {
	head, err := os.Lstat(filepath.Join(dir, "HEAD"))
	if err != nil || head.IsDir() {
		return false
	}
	_, objectsErr := os.Stat(filepath.Join(dir, "objects"))
	_, commonErr := os.Stat(filepath.Join(dir, "commondir"))
	return objectsErr == nil || commonErr == nil
}

func firstLine(name string) string {
	line, _, _ := strings.Cut(start(name), "\n")
	return strings.TrimSpace(line)
}

// start returns the start of a file, or "" for anything but a regular one that can be read.
func start(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	const longestPath = 4096
	data, _ := io.ReadAll(io.LimitReader(f, longestPath))
	return string(data)
}

func from(dir, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return Resolve(target)
}

// Resolve follows the links in as much of a path as exists.
func Resolve(name string) string {
	name = filepath.Clean(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Resolve(parent), filepath.Base(name))
	}
	return name
}

// named joins a folder's name, for people, to a hash of its path, which tells namesakes apart.
func named(dir string) memory.Scope {
	dir = filepath.ToSlash(dir)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		dir = strings.ToLower(dir)
	}
	sum := sha256.Sum256([]byte(dir))
	name := fmt.Sprintf("%s-%x", slug(strings.TrimSuffix(path.Base(dir), ".git"), longestFolder), sum[:4])
	return memory.ScopeOf(Code + "/" + strings.TrimPrefix(name, "-"))
}

// The lengths, in characters, of a folder's part in a NAME and of all of it.
const (
	longestFolder = 48
	longestName   = longestFolder + len("-00000000")
)

// slug makes one segment of a scope that needs no quotes in a shell.
func slug(name string, longest int) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' })
	runes := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(runes[:min(len(runes), longest)]), "-")
}
