// Package install registers Cortext in the configuration files of agents, and
// takes it out again. It splices text, so that all else in a file stays byte for byte.
//
// Start with [Agents], make a plan with [Agent.Install] or [Agent.Uninstall],
// and [Apply] it. Making a plan changes nothing.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// The agents' names.
const (
	ClaudeCode    = "claude-code"
	Codex         = "codex"
	Cursor        = "cursor"
	ClaudeDesktop = "claude-desktop"
)

// Names returns those of all agents.
func Names() []string { return []string{ClaudeCode, Codex, Cursor, ClaudeDesktop} }

// An Agent is a program that can use Cortext.
type Agent struct {
	Name string
	// Dir is the folder that it makes when it first runs.
	Dir   string
	files []file
}

// A file is one of an agent's, with the way that Cortext is written into it.
type file struct {
	path string
	format
}

// A Command is how an agent starts Cortext.
type Command struct {
	Program string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// with returns the command with a verb and default flags before its own, which therefore win.
func (c Command) with(words ...string) Command {
	return Command{c.Program, slices.Concat(words, c.Args)}
}

// Flag returns the value that the command gives a flag, or "".
func (c Command) Flag(name string) string {
	if i := slices.Index(c.Args, "--"+name) + 1; i > 0 && i < len(c.Args) {
		return c.Args[i]
	}
	return ""
}

// Agents returns the agents, with the files that they read on this machine.
func Agents() ([]Agent, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the agents' settings: %w", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("find the agents' settings: %w", err)
	}
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	claude, cursor := cmp.Or(moved, filepath.Join(home, ".claude")), filepath.Join(home, ".cursor")
	codex, desktop := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), desktopDir(config)
	return []Agent{
		{ClaudeCode, claude, []file{
			{filepath.Join(claude, "settings.json"), hooks{direct: runtime.GOOS == "windows"}},
			{filepath.Join(cmp.Or(moved, home), ".claude.json"), jsonServer{typed: true, words: []string{"mcp"}}},
		}},
		{Codex, codex, []file{{filepath.Join(codex, "config.toml"), tomlServer{}}}},
		// Cursor starts the user's servers in the home folder, whichever project is open.
		{Cursor, cursor, []file{
			{filepath.Join(cursor, "mcp.json"), jsonServer{typed: true, comments: true, words: []string{"mcp", "--folder", "${workspaceFolder}"}}},
		}},
		{ClaudeDesktop, desktop, []file{
			{filepath.Join(desktop, "claude_desktop_config.json"), jsonServer{words: []string{"mcp", "--scope", "personal"}}},
		}},
	}, nil
}

// desktopDir returns Claude Desktop's folder. The packaged Windows app reads a private copy of %APPDATA%.
func desktopDir(config string) string {
	if local := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && local != "" {
		if packaged, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(packaged) > 0 {
			return packaged[0]
		}
	}
	return filepath.Join(config, "Claude")
}

// Present reports whether the agent has run on this machine.
func (a Agent) Present() bool {
	_, err := os.Stat(a.Dir)
	return err == nil
}
