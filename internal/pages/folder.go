package pages

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/natefinch/atomic"
	"golang.org/x/text/unicode/norm"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
)

// folder holds every page but the [Index].
const folder = "topics"

// maxSlugBytes leaves a file's name far below any system's limit.
const maxSlugBytes = 80

// A Namer gives out file names that are safe and distinct on any system.
type Namer map[string]bool

// Name returns a new one made of some words. It starts with the first, which has to be harmless: "person", not "con".
func (n Namer) Name(words ...string) string {
	// Without marks, no two names differ only in how a system composes them.
	bare := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(strings.Join(words, " ")))
	slug := norm.NFC.String(strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-"))
	slug = strs.Prefix(slug, maxSlugBytes)
	name := slug + ".md"
	for i := 2; n[name]; i++ {
		name = fmt.Sprintf("%s-%d.md", slug, i)
	}
	n[name] = true
	return name
}

func pathOf(dir, name string) string {
	if name == Index {
		return filepath.Join(dir, Index)
	}
	return filepath.Join(dir, folder, name)
}

// ReadFile reads a page. A link is none.
func ReadFile(path string) (*Page, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s: %w", path, ErrNotAPage)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	page, err := Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return page, nil
}

// IsExport reports whether path is a folder of pages, or one of them.
func IsExport(path string) bool {
	if !strings.EqualFold(filepath.Ext(path), ".md") || isFolder(path) {
		path = filepath.Join(path, Index)
	}
	_, err := ReadFile(path)
	return err == nil || errors.Is(err, memory.ErrInvalid)
}

// ReadExport returns, by path, the pages of a folder, or else the one page that path is.
func ReadExport(path string) (map[string]*Page, error) {
	if isFolder(path) {
		read, err := ReadFolder(path)
		if err == nil && len(read) == 0 {
			err = memory.Invalid("%s holds no exported page", path)
		}
		return read, err
	}
	page, err := ReadFile(path)
	if errors.Is(err, ErrNotAPage) {
		err = memory.Invalid("%v", err)
	}
	return map[string]*Page{path: page}, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ReadFolder returns, by path, the pages that were written into a folder and still
// have their names. Any other file is somebody else's, a copy of a page included.
func ReadFolder(dir string) (map[string]*Page, error) {
	if info, err := os.Lstat(filepath.Join(dir, folder)); err == nil && !info.IsDir() {
		return nil, memory.Invalid("%s is not a folder", filepath.Join(dir, folder))
	}
	entries, err := os.ReadDir(filepath.Join(dir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := []string{Index}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".md") {
			names = append(names, entry.Name())
		}
	}
	own := map[string]*Page{}
	for _, name := range names {
		switch page, err := ReadFile(pathOf(dir, name)); {
		case errors.Is(err, ErrNotAPage), errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case page.Name == norm.NFC.String(name):
			own[pathOf(dir, page.Name)] = page
		}
	}
	return own, nil
}

// WriteFolder makes a folder hold some files, by name, in place of its own pages. It
// refuses, before it writes any, if somebody else's file is in the way.
func WriteFolder(dir string, own map[string]*Page, files map[string][]byte) (written, removed []string, err error) {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		path := pathOf(dir, name)
		if _, err := os.Lstat(path); err == nil && own[path] == nil {
			return nil, nil, memory.Invalid("%s is in the way, and is not from an export: move it, or name another folder", path)
		}
	}
	if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if err := replace(pathOf(dir, name), files[name]); err != nil {
			return written, nil, err
		}
		written = append(written, pathOf(dir, name))
	}
	for _, path := range slices.Sorted(maps.Keys(own)) {
		if files[own[path].Name] == nil {
			if err := os.Remove(path); err != nil {
				return written, removed, err
			}
			removed = append(removed, path)
		}
	}
	return written, removed, nil
}

// replace gives a file new content, whole or not at all.
func replace(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
