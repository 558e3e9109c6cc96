// Package folder keeps a scope in step with the files of a folder. It finds
// those that differ from their stamps in the store, and passes them to the engine.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/documents"
	"github.com/cortext/cortext/internal/project"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/watch"
)

// An Indexer indexes folders into a scope. The program must have called [documents.Serve].
type Indexer struct {
	Engine     *cortext.Engine
	Scope      cortext.Scope
	Exclusions secrets.Exclusions
	// Media adds pictures and recordings. Their originals stay in the folder.
	Media bool
	// Store is the engine's file, which is left out if it lies in the folder.
	Store string
}

// A Report says what one run did.
type Report struct {
	cortext.Indexed
	Unchanged int `json:"unchanged"`
	// Skipped counts, by reason, the new and changed files that gave no passages.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Warnings tell of files that were indexed only in part, or kept though they are missing.
	Warnings []string `json:"warnings,omitempty"`
}

// Resolve returns a path as passages give it: absolute, without links, and with forward
// slashes. For a file that is not there it returns such a path too, with the error.
func Resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	_, err = filepath.EvalSymlinks(name)
	return filepath.ToSlash(project.Resolve(name)), err
}

// Run indexes a folder once. A file or folder inside it that cannot be read is
// among the report's errors, and keeps its passages.
func (ix *Indexer) Run(ctx context.Context, folder string) (Report, error) {
	folder, err := Resolve(folder)
	if err != nil {
		return Report{}, err
	}
	if ix.Exclusions.Match(folder) {
		return Report{}, fmt.Errorf("%s is excluded", folder)
	}
	r := run{Indexer: ix, folder: folder, mounted: map[string]bool{}, Report: Report{Skipped: map[string]int{}}}
	defer r.reader.Close()
	if r.stamps, err = ix.Engine.Stamps(ctx, ix.Scope, folder); err != nil {
		return Report{}, err
	}
	w := ix.walk(ctx, folder, foldersOf(r.stamps))
	if err := cmp.Or(ctx.Err(), w.unknown[folder]); err != nil {
		return Report{}, err
	}
	if w.entries[folder] == 0 && len(r.stamps) > 0 {
		return Report{}, fmt.Errorf("%s: %w", folder, ErrEmpty)
	}
	// What is gone comes last, so that a renamed file still finds its vectors.
	changes := r.changed(w)
	r.Indexed, err = ix.Engine.Index(ctx, ix.Scope, append(changes, r.gone(w)...))
	for _, name := range slices.Sorted(maps.Keys(w.unknown)) {
		r.Errors = append(r.Errors, w.unknown[name])
	}
	return r.Report, err
}

// Remove takes out the passages of a folder, which need not exist. Unlike
// forgetting, that does not keep them from being indexed again.
func (ix *Indexer) Remove(ctx context.Context, folder string) (report Report, err error) {
	if folder, err = Resolve(folder); folder == "" {
		return report, err
	}
	stamps, err := ix.Engine.Stamps(ctx, ix.Scope, folder)
	if err != nil {
		return report, err
	}
	var gone []cortext.Document
	for _, name := range slices.Sorted(maps.Keys(stamps)) {
		gone = append(gone, cortext.Document{Path: name})
	}
	report.Indexed, err = ix.Engine.Index(ctx, ix.Scope, gone)
	return report, err
}

// ErrEmpty is for a folder that had files and now has nothing at all, as when its disk is not mounted.
var ErrEmpty = errors.New("the folder is empty, and may not be mounted; its passages are kept")

// After a failure that may pass, Watch waits twice as long each time, between these bounds.
const firstRetry, slowestRetry = 2 * time.Second, 10 * time.Minute

// Watch calls Run at once, after every change, and a while after any failure that
// is not in a file's content. It passes on the results, until ctx ends or then fails.
func (ix *Indexer) Watch(ctx context.Context, folder string, then func(Report, error) error) error {
	folder, err := Resolve(folder)
	if err != nil {
		return err
	}
	familiar := map[string]bool{}
	list := func() []string {
		files := ix.walk(ctx, folder, familiar).files
		for _, name := range files {
			familiar[path.Dir(name)] = true
		}
		return files
	}
	pause := firstRetry
	follow := func() error { // until a retry is due
		round, retry := context.WithCancel(ctx)
		defer retry()
		for range watch.Follow(round, watch.Interval, list) {
			report, failure := ix.Run(ctx, folder)
			if ctx.Err() != nil {
				break
			}
			if err := then(report, failure); err != nil {
				return err
			}
			if failure == nil && !slices.ContainsFunc(report.Errors, mayPass) {
				pause = firstRetry
				continue
			}
			time.AfterFunc(pause, retry)
			pause = min(2*pause, slowestRetry)
		}
		return nil
	}
	for err == nil && ctx.Err() == nil {
		err = follow()
	}
	return err
}

func mayPass(err error) bool { return !errors.Is(err, cortext.ErrInvalid) }

func foldersOf(stamps map[string]cortext.Stamp) map[string]bool {
	folders := map[string]bool{}
	for name := range stamps {
		for name = name[:strings.LastIndexByte(name, '/')]; !folders[name]; name = path.Dir(name) {
			folders[name] = true
		}
	}
	return folders
}

// A run is one call of Run.
type run struct {
	*Indexer
	Report
	reader documents.Reader
	folder string
	// stamps are those of the files that have not been accounted for.
	stamps map[string]cortext.Stamp
	// mounted has the devices, as stamps name them, that some file is still on. Their numbers can change.
	mounted map[string]bool
}

// edition rises when files are split differently, so that they are read again.
const edition = 2

// changed returns the files that are to be read.
func (r *run) changed(w *walk) (changes []cortext.Document) {
	reading, now := xxhash.Sum64String(fmt.Sprint(edition, r.Exclusions)), time.Now()
	wanted := map[string]bool{} // media that were asked for once are kept in step, under any name
	for name, stamp := range r.stamps {
		if !r.Media && isMedia(name) {
			wanted[identityOf(stamp.Version)] = true
		}
	}
	for _, name := range w.files {
		old, known := r.stamps[name]
		read := r.read
		if isMedia(name) {
			read = readMedia
		}
		s, err := stat(name)
		version := s.version(reading)
		if known && err == nil {
			r.mounted[deviceOf(old.Version)] = true
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			w.unknown[name] = err
		case version == old.Version:
			r.Unchanged++
		case isMedia(name) && !r.Media && !known && !wanted[identityOf(version)]:
			r.Skipped["pictures and recordings"]++
		case r.Exclusions.Match(name):
			r.Skipped["excluded"]++
			continue
		default:
			if !s.settled(now) {
				version += unsettled
			}
			changes = append(changes, cortext.Document{
				Path: name, Stamp: cortext.Stamp{Folder: r.folder, Version: version},
				Read: func(ctx context.Context) (cortext.Content, error) { return read(ctx, name) },
			})
		}
		delete(r.stamps, name)
	}
	return changes
}

// gone returns the files whose passages are to be removed.
func (r *run) gone(w *walk) (gone []cortext.Document) {
	unmounted := 0
	for _, name := range slices.Sorted(maps.Keys(r.stamps)) {
		stamp := r.stamps[name]
		_, err := stat(name)
		missing, device := errors.Is(err, fs.ErrNotExist), deviceOf(stamp.Version)
		_, entered := w.entries[stamp.Folder]
		switch {
		case r.Exclusions.Match(name):
			gone = append(gone, cortext.Document{Path: name})
		case w.missed(name):
		case missing && device != "" && !r.mounted[device] && device != deviceAbove(name):
			unmounted++
		case !missing && !entered && len(stamp.Folder) > len(r.folder): // an ignored folder was indexed by name
		default:
			gone = append(gone, cortext.Document{Path: name})
		}
	}
	if unmounted > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s: a disk may not be mounted, so the passages of its missing files (%d) are kept", r.folder, unmounted))
	}
	return gone
}

func (r *run) read(ctx context.Context, name string) (cortext.Content, error) {
	content, err := r.reader.Read(ctx, r.folder, strings.TrimPrefix(name[len(r.folder):], "/"))
	if content.Skipped != "" {
		r.Skipped[content.Skipped]++
	}
	if content.Warning != "" {
		r.Warnings = append(r.Warnings, name+": "+content.Warning)
	}
	return cortext.Content{Pieces: content.Pieces, Time: content.Time}, err
}

func readMedia(_ context.Context, name string) (cortext.Content, error) {
	return cortext.Content{Media: cortext.File(filepath.FromSlash(name)).Keeping(nil, "")}, nil
}

func isMedia(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif",
		".wav", ".mp3", ".flac", ".m4a", ".aac", ".ogg", ".oga", ".opus":
		return true
	}
	return false
}
