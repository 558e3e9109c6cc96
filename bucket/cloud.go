package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// A cloud keeps objects in S3, or another service that gocloud.dev has a driver for.
type cloud struct{ *blob.Bucket }

func openCloud(ctx context.Context, u *url.URL) (c cloud, err error) {
	prefix := strings.Trim(u.Path, "/")
	switch u.Path = ""; {
	case prefix != "" && !fs.ValidPath(prefix):
		err = errors.New(`a prefix has no empty part, "." or ".."`)
	case u.Scheme == "s3":
		c.Bucket, err = openS3(ctx, u)
	case blob.DefaultURLMux().ValidBucketScheme(u.Scheme):
		c.Bucket, err = blob.OpenBucket(ctx, u.String())
	case u.Scheme == "gs" || u.Scheme == "azblob":
		err = fmt.Errorf(`%s:// needs a build with the tag "clouds"`, u.Scheme)
	default:
		err = errors.New("give the path of a folder, or a URL that begins with s3://")
	}
	if err == nil && prefix != "" {
		c.Bucket = blob.PrefixedBucket(c.Bucket, prefix+"/")
	}
	return c, err
}

// partBytes is how much of an upload is held at once. S3 takes 10,000 parts, so an object may have 156 GiB.
const partBytes = 16 << 20

func (c cloud) put(ctx context.Context, name string, r io.Reader, replace bool) error {
	if !replace { // spares the upload, and some services ignore IfNotExist
		if taken, _ := c.Exists(ctx, name); taken {
			return fs.ErrExist
		}
	}
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	w, err := c.NewWriter(ctx, name, &blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: partBytes, MaxConcurrency: 1, IfNotExist: !replace})
	if err != nil {
		return plain(err)
	}
	if _, err := io.Copy(w, r); err != nil {
		abort() // or Close would commit what has come so far
		w.Close()
		return plain(err)
	}
	return plain(w.Close())
}

func (c cloud) get(ctx context.Context, name string) (io.ReadCloser, error) {
	r, err := c.NewReader(ctx, name, nil)
	if err != nil {
		return nil, plain(err)
	}
	return r, nil
}

func (c cloud) delete(ctx context.Context, name string) error { return plain(c.Delete(ctx, name)) }

func (c cloud) list(ctx context.Context, prefix string) (names []string, err error) {
	for objects := c.List(&blob.ListOptions{Prefix: prefix}); ; {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, plain(err)
		}
		names = append(names, object.Key)
	}
}

func (c cloud) close() error { return c.Close() }

// plain turns a driver's error into one that a caller can test for, or a person can read.
func plain(err error) error {
	if refusal := s3Refusal(err); refusal != nil {
		return refusal
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure
	}
	switch gcerrors.Code(err) {
	case gcerrors.NotFound:
		return fs.ErrNotExist
	case gcerrors.FailedPrecondition:
		return fs.ErrExist
	}
	return err
}
