// Package bucket keeps named objects in a folder or in cloud storage. It is
// where backups, sync data and originals go. Start with [Open].
//
// Package cortext does not import it, so only programs that ask for it link
// the cloud's libraries.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Bucket is a folder, or a prefix in cloud storage. Any number of goroutines
// and processes may use one at once. It is a cortext.Objects.
//
// A name is a path with forward slashes, in which no part is empty or begins with a dot.
type Bucket struct {
	place   string
	storage storage
}

type storage interface {
	put(ctx context.Context, name string, r io.Reader, replace bool) error
	get(ctx context.Context, name string) (io.ReadCloser, error)
	list(ctx context.Context, prefix string) ([]string, error)
	delete(ctx context.Context, name string) error
	close() error
}

// Open opens the path of a folder, which the first write makes if the one above it is there, or a URL:
//
//	s3://BUCKET/PREFIX?endpoint=https://HOST&region=REGION&profile=PROFILE
//
// Only BUCKET is required. Credentials are found where AWS's own tools find
// them, but a machine's metadata service is asked only if
// AWS_EC2_METADATA_DISABLED is "false". The build tag "clouds" adds gs:// and azblob://.
func Open(ctx context.Context, place string) (*Bucket, error) {
	if place == "" {
		return nil, errors.New("no folder or bucket was named")
	}
	if !isURL(place) {
		root, err := filepath.Abs(place)
		return &Bucket{place, folder(root)}, err
	}
	u, err := url.Parse(place)
	if err != nil || u.User != nil || u.Host == "" { // the text may hold a secret, and is not repeated
		return nil, errors.New("a bucket's URL has the form s3://BUCKET/PREFIX, with no credentials in it")
	}
	place = u.Scheme + "://" + u.Host + strings.TrimSuffix(u.Path, "/")
	c, err := openCloud(ctx, u)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", place, err)
	}
	return &Bucket{place, c}, nil
}

func isURL(place string) bool { return strings.Contains(place, "://") }

// Split divides the path or URL of an object into a place for [Open] and a name.
func Split(object string) (place, name string) {
	if !isURL(object) {
		place, name = filepath.Split(object)
		return filepath.Clean(place), name
	}
	u, err := url.Parse(object)
	if err != nil {
		return object, ""
	}
	u.Path, name = path.Split(u.Path)
	return u.String(), name
}

// String gives the place: a folder's absolute path, or a URL without its options.
func (b *Bucket) String() string {
	if f, ok := b.storage.(folder); ok {
		return string(f)
	}
	return b.place
}

// Path says where an object lies, for a message.
func (b *Bucket) Path(name string) string {
	if isURL(b.place) {
		return b.place + "/" + name
	}
	return filepath.Join(b.place, filepath.FromSlash(name))
}

// Put stores all that r holds, in place of any object of that name, and returns
// once that is durable. Nobody ever sees a part of it, even if r fails.
func (b *Bucket) Put(ctx context.Context, name string, r io.Reader) error {
	return b.do("write", name, func() error { return b.storage.put(ctx, name, r, true) })
}

// Create is [Bucket.Put], but fails with [fs.ErrExist] if the name is taken.
func (b *Bucket) Create(ctx context.Context, name string, r io.Reader) error {
	return b.do("write", name, func() error { return b.storage.put(ctx, name, r, false) })
}

// Get opens an object, or fails with [fs.ErrNotExist].
func (b *Bucket) Get(ctx context.Context, name string) (r io.ReadCloser, err error) {
	err = b.do("read", name, func() (err error) {
		r, err = b.storage.get(ctx, name)
		return err
	})
	return r, err
}

// Delete removes an object for good. One that is not there is no error.
func (b *Bucket) Delete(ctx context.Context, name string) error {
	if err := b.do("delete", name, func() error { return b.storage.delete(ctx, name) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// List returns the names that begin with prefix, at any depth, in the order of their bytes.
// It fails with [fs.ErrNotExist] in a folder that has yet to be made.
func (b *Bucket) List(ctx context.Context, prefix string) ([]string, error) {
	names, err := b.storage.list(ctx, prefix)
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", b, err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !valid(name) })
	slices.Sort(names)
	return names, nil
}

// Close releases the bucket's connections.
func (b *Bucket) Close() error { return b.storage.close() }

func (b *Bucket) do(verb, name string, fn func() error) error {
	if !valid(name) {
		return fmt.Errorf("%s %q: a name has no empty part, none that begins with a dot, and no backslash", verb, name)
	}
	if err := fn(); err != nil {
		return fmt.Errorf("%s %s: %w", verb, b.Path(name), err)
	}
	return nil
}

// valid keeps names inside the bucket, and apart from hidden and unfinished files.
func valid(name string) bool {
	return fs.ValidPath(name) && !strings.Contains("/"+name, "/.") && !strings.Contains(name, `\`)
}
