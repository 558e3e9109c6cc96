// Package backups names the backups in a folder or bucket, finds the newest, and takes them on a [Schedule].
package backups

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
)

// A name is a series' prefix, a time and one of two suffixes.
const (
	timeLayout      = "20060102T150405.000Z"
	suffix          = ".backup"
	scheduledSuffix = ".scheduled" + suffix
)

// prefixOf names the series of a scope without giving its name away.
func prefixOf(scope cortext.Scope) string {
	if scope.IsZero() || scope.String() == memory.Root {
		return "cortext-"
	}
	return fmt.Sprintf("cortext-scope-%.8x-", sha256.Sum256([]byte(scope.String())))
}

func nameOf(scope cortext.Scope, t time.Time, suffix string) string {
	return prefixOf(scope) + t.UTC().Format(timeLayout) + suffix
}

type dated struct {
	name string
	time time.Time
}

// series returns the backups of a scope that have one of some suffixes, the oldest first.
func series(ctx context.Context, b *bucket.Bucket, scope cortext.Scope, suffixes ...string) (all []dated, err error) {
	names, err := b.List(ctx, prefixOf(scope))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, name := range names {
		for _, suffix := range suffixes {
			if t, err := time.Parse(timeLayout, strings.TrimSuffix(name[len(prefixOf(scope)):], suffix)); err == nil && name == nameOf(scope, t, suffix) {
				all = append(all, dated{name, t})
			}
		}
	}
	return all, err
}

// locate opens the place of a path or URL. The name is empty if that is a folder: one that exists, or ends in a slash.
func locate(ctx context.Context, path string) (b *bucket.Bucket, name string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path, name = bucket.Split(path)
	}
	b, err = bucket.Open(ctx, path)
	return b, name, err
}

// Write takes a backup to a file or an object, or to a new one in a folder, and returns where it lies.
// It fails with [io/fs.ErrExist] if that is taken, unless it may replace it.
func Write(ctx context.Context, e *cortext.Engine, path string, replace bool, o cortext.BackupOptions) (string, cortext.BackupInfo, error) {
	b, name, err := locate(ctx, path)
	if err != nil {
		return "", cortext.BackupInfo{}, err
	}
	defer b.Close()
	put := b.Create
	if name == "" {
		name = nameOf(o.Scope, time.Now(), suffix)
	} else if replace {
		put = b.Put
	}
	info, err := stream(ctx, e, o, func(ctx context.Context, r io.Reader) error { return put(ctx, name, r) })
	return b.Path(name), info, err
}

// stream lets put read a backup as it is being taken.
func stream(ctx context.Context, e *cortext.Engine, o cortext.BackupOptions, put func(context.Context, io.Reader) error) (info cortext.BackupInfo, err error) {
	ctx, cancel := context.WithCancel(ctx)
	r, w := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		var err error
		info, err = e.Backup(ctx, w, o)
		w.CloseWithError(err)
	}()
	err = put(ctx, r)
	cancel()
	r.Close()
	<-done
	return info, err
}

// Open opens a file or an object, or in a folder the newest backup of the scope
// or of the whole store, and returns where it lies.
func Open(ctx context.Context, path string, scope cortext.Scope) (io.ReadCloser, string, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() { // it may be a pipe, which no bucket holds
		file, err := os.Open(path)
		return file, path, err
	}
	b, name, err := locate(ctx, path)
	if err != nil {
		return nil, "", err
	}
	var r io.ReadCloser
	if name == "" {
		name, err = newest(ctx, b, scope)
	}
	if err == nil {
		r, err = b.Get(ctx, name)
	}
	if err != nil {
		return nil, "", errors.Join(err, b.Close())
	}
	return object{r, b}, b.Path(name), nil
}

type object struct {
	io.ReadCloser
	from *bucket.Bucket
}

func (o object) Close() error { return errors.Join(o.ReadCloser.Close(), o.from.Close()) }

func newest(ctx context.Context, b *bucket.Bucket, scope cortext.Scope) (string, error) {
	var found dated
	for _, scope := range []cortext.Scope{{}, scope} {
		all, err := series(ctx, b, scope, suffix, scheduledSuffix)
		if err != nil {
			return "", err
		}
		if len(all) > 0 && all[len(all)-1].time.After(found.time) {
			found = all[len(all)-1]
		}
	}
	if found.name == "" {
		return "", fmt.Errorf("%s has no backup named %sTIME%s: name the file itself, or the scope that it is of", b, prefixOf(scope), suffix)
	}
	return found.name, nil
}
