package history

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folders returns the folders, of those that exist, in which [ClaudeCode] or [Codex] keeps its history.
func Folders(source string) (found []string) {
	home, _ := os.UserHomeDir()
	var folders []string
	switch source {
	case ClaudeCode:
		folders = []string{filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects")}
	case Codex:
		root := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
		folders = []string{filepath.Join(root, "sessions"), filepath.Join(root, "archived_sessions")}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !exists(folder) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// mayHoldHistory goes by a file's name, so that a folder's pictures and programs are never opened.
func mayHoldHistory(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson", ".json", ".txt", ".md", ".zip", ".zst", ".gz"}, strings.ToLower(filepath.Ext(name)))
}

// passedOver says why what lies in a folder of this name is not read, if it is not.
func passedOver(folder string) Reason {
	switch folder {
	case "subagents":
		return Subagent
	case "tool-results":
		return Tool
	case ".git", "node_modules", "__MACOSX":
		return Unknown
	}
	return ""
}

// list returns the files to read at root, in order of name. It follows no link
// to a folder but root itself, and reports what it leaves out if told to.
func (im *Importer) list(root string, report bool) (paths []string) {
	root, _ = filepath.Abs(root)
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		var reason Reason
		switch {
		case err != nil:
			if report {
				im.Report.Refused++
				im.warn(err)
			}
			return nil
		case im.Exclusions.Match(path):
			reason = Excluded
		case entry.IsDir() && path != root:
			reason = passedOver(entry.Name())
		case entry.IsDir():
		case path != root && !mayHoldHistory(path) || !isRegular(path):
			reason = Unknown
		case strings.HasSuffix(path, ".zst") && exists(strings.TrimSuffix(path, ".zst")): // the plain one may have grown since
		default:
			paths = append(paths, path)
		}
		if reason != "" && report {
			count(&im.Report.Skipped, reason, 1)
		}
		if reason != "" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
