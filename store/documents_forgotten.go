package store

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
)

// A file outlives the forgetting of its passages, and may then be renamed, or
// edited so that it splits in other places. So tombstones stand for three things.
// Their names start with a byte that is in no key, since keys are valid UTF-8.

func contentName(m *memory.Memory) string { return "\xffcontent " + m.Text + m.Exhibit() }
func fileName(path string) string         { return "\xfffile " + path }
func lineName(path, line string) string {
	return "\xffline " + path + "\x00" + strings.TrimSpace(line)
}

// anyFile stands for the path of a line that is to stay out of every file.
const anyFile = ""

// tellingBytes is the length from which a line is unlikely to be written again by chance.
const tellingBytes = 16

// buryPassages leaves tombstones for the passages among some IDs, which are in order.
func (tx *Tx) buryPassages(ids []int64) error {
	if !tx.HasDocuments() {
		return nil
	}
	files := map[string][]string{} // by scope
	err := tx.each(func(rows *sql.Rows) error {
		var scope, path string
		err := rows.Scan(&scope, &path)
		files[scope] = append(files[scope], path)
		return err
	}, "SELECT DISTINCT m.scope, coalesce(m.meta ->> 'path', '') "+tx.fromIDs()+"WHERE m.kind = ?", idList(ids), memory.KindPassage)
	for scope, paths := range files {
		telling := map[string]bool{}
		for i := 0; err == nil && i < len(paths); i++ {
			err = tx.buryInFile(scope, paths[i], ids, telling)
		}
		if err == nil && len(telling) > 0 {
			err = tx.buryEverywhere(scope, telling, ids)
		}
	}
	return err
}

// buryInFile buries the content of a file's doomed passages, the lines that only those
// have, and the file itself if none will be left. It adds the longer lines to telling.
// A file of several passages that goes whole leaves no lines: that could be millions.
func (tx *Tx) buryInFile(scope, path string, doomed []int64, telling map[string]bool) error {
	passages, err := tx.Document(scope, path)
	if err != nil {
		return err
	}
	var names []string
	stays := map[string]bool{}
	for _, m := range passages {
		_, goes := slices.BinarySearch(doomed, m.ID)
		if goes {
			names = append(names, contentName(&m))
		}
		for line := range strings.Lines(m.Text) {
			if line = strings.TrimSpace(line); strings.ContainsFunc(line, isWordy) {
				stays[line] = stays[line] || !goes
			}
		}
	}
	if len(names) == len(passages) {
		if names, err = append(names, fileName(path)), tx.Unstamp(scope, path); len(passages) > 1 {
			stays = nil
		}
	}
	for line, stay := range stays {
		if !stay {
			if names = append(names, lineName(path, line)); len(line) >= tellingBytes {
				telling[line] = true
			}
		}
	}
	for _, name := range names {
		err = cmp.Or(err, tx.bury(scope, name))
	}
	return err
}

// buryEverywhere buries, for every file of a scope, those of some lines that only doomed passages have.
func (tx *Tx) buryEverywhere(scope string, lines map[string]bool, doomed []int64) error {
	err := tx.slow().each(func(rows *sql.Rows) error {
		var text string
		err := rows.Scan(&text)
		for line := range strings.Lines(text) {
			delete(lines, strings.TrimSpace(line))
		}
		return err
	}, "SELECT m.text "+fromPassages+" AND m.scope = ? AND m.id NOT "+tx.inIDs(), scope, idList(doomed))
	for line := range lines {
		err = cmp.Or(err, tx.bury(scope, lineName(anyFile, line)))
	}
	return err
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func (tx *Tx) bury(scope, name string) error { return tx.Bury(&memory.Memory{Scope: scope, Key: name}) }

// buried reports whether any of some names is.
func (tx *Tx) buried(scope string, names ...string) (gone bool, err error) {
	for i := 0; !gone && err == nil && i < len(names); i++ {
		gone, err = tx.WasForgotten(&memory.Memory{Scope: scope, Key: names[i]})
	}
	return gone, err
}

// HasTombstones reports whether anything that had a key or a file was ever forgotten.
func (tx *Tx) HasTombstones() (has bool, err error) {
	err = tx.row("SELECT EXISTS (SELECT 1 FROM tombstones WHERE key_hash IS NOT NULL)").Scan(&has)
	return has, err
}

// FileWasForgotten reports whether all the passages of a file were.
func (tx *Tx) FileWasForgotten(scope, path string) (bool, error) {
	return tx.buried(scope, fileName(path))
}

// Withholds reports whether m is a passage that was forgotten, in whole or in part, under any UID.
func (tx *Tx) Withholds(m *memory.Memory) (bool, error) {
	if !m.IsPassage() {
		return false, nil
	}
	if gone, err := tx.FileWasForgotten(m.Scope, m.Path()); gone || err != nil {
		return gone, err
	}
	text, left, err := tx.Unforgotten(m)
	return !left || text != m.Text, err
}

// Unforgotten returns a passage's text without the lines that were
// forgotten. It reports false if nothing of the passage is left.
func (tx *Tx) Unforgotten(m *memory.Memory) (text string, left bool, err error) {
	if gone, err := tx.buried(m.Scope, contentName(m)); gone || err != nil {
		return "", false, err
	}
	var kept strings.Builder
	for line := range strings.Lines(m.Text) {
		if gone, err := tx.buried(m.Scope, lineName(m.Path(), line), lineName(anyFile, line)); err != nil {
			return "", false, err
		} else if !gone {
			kept.WriteString(line)
		}
	}
	if kept.Len() == len(m.Text) {
		return m.Text, true, nil
	}
	return strings.TrimSpace(kept.String()), strings.ContainsFunc(kept.String(), isWordy), nil
}
