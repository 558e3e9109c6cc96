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

// buryPassages leaves tombstones for the passages among some IDs, which are in order.
func (tx *Tx) buryPassages(ids []int64) error {
	if !tx.HasDocuments() {
		return nil
	}
	files, err := collect(tx, func(rows *sql.Rows) (f [2]string, err error) {
		err = rows.Scan(&f[0], &f[1])
		return f, err
	},
		"SELECT DISTINCT m.scope, coalesce(m.meta ->> '$.path', '') "+fromIDs+"WHERE m.kind = ?", idList(ids), memory.KindPassage)
	for i := 0; err == nil && i < len(files); i++ {
		err = tx.buryInFile(files[i][0], files[i][1], ids)
	}
	return err
}

// buryInFile buries the content of a file's doomed passages, and then the file
// itself if none will be left, or else the lines that only those have.
func (tx *Tx) buryInFile(scope, path string, doomed []int64) error {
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
			if name := lineName(path, line); strings.ContainsFunc(line, isWordy) {
				stays[name] = stays[name] || !goes
			}
		}
	}
	if len(names) == len(passages) {
		names, stays, err = append(names, fileName(path)), nil, tx.Unstamp(scope, path)
	}
	for name, stay := range stays {
		if !stay {
			names = append(names, name)
		}
	}
	for _, name := range names {
		err = cmp.Or(err, tx.Bury(&memory.Memory{Scope: scope, Key: name}))
	}
	return err
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func (tx *Tx) buried(scope, name string) (bool, error) {
	return tx.WasForgotten(&memory.Memory{Scope: scope, Key: name})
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

// Unforgotten returns a passage's text without the lines that were forgotten
// in its file. It reports false if nothing of the passage is left.
func (tx *Tx) Unforgotten(m *memory.Memory) (text string, left bool, err error) {
	if gone, err := tx.buried(m.Scope, contentName(m)); gone || err != nil {
		return "", false, err
	}
	var kept strings.Builder
	for line := range strings.Lines(m.Text) {
		if gone, err := tx.buried(m.Scope, lineName(m.Path(), line)); err != nil {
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
