package history

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Transcripts shrink to about a tenth. What unpacks to more than freeBytes, and
// to more than greatestRatio times its size, is taken for a bomb.
const (
	freeBytes     = 128 << 20
	greatestRatio = 200
	// greatestWindow is that of zstd's highest level.
	greatestWindow = 128 << 20
)

var errBomb = fmt.Errorf("it unpacks to more than %d times its size; if you trust it, unpack it first", greatestRatio)

func isBomb(packed, unpacked float64) bool {
	return unpacked > freeBytes && unpacked > greatestRatio*packed
}

const zipMagic, zstdMagic, gzipMagic = "PK\x03\x04", "\x28\xb5\x2f\xfd", "\x1f\x8b"

// An input is a file, or a member of an archive.
type input struct {
	io.Reader
	name     string
	modified time.Time
	// found says that it lay in a folder or an archive, and was not named.
	found bool
	// unpacked says that it came out of something packed, and is not unpacked again.
	unpacked bool
}

func (im *Importer) file(ctx context.Context, name string, found bool) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	magic := make([]byte, len(zipMagic))
	if _, err := f.ReadAt(magic, 0); err == nil && string(magic) == zipMagic {
		return named(name, im.archive(ctx, name, f, info.Size()))
	}
	return im.read(ctx, input{Reader: f, name: name, modified: info.ModTime(), found: found})
}

// named puts the name of its file before an error that is the file's.
func named(name string, err error) error {
	if _, fatal := errors.AsType[storeError](err); fatal || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// archive reads the conversations*.json of a zip, or else all that it knows there.
func (im *Importer) archive(ctx context.Context, name string, r io.ReaderAt, size int64) error {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(z.File, func(f *zip.File) bool {
		inPassedOver := slices.ContainsFunc(strings.Split(path.Dir(f.Name), "/"), func(folder string) bool { return passedOver(folder) != "" })
		return inPassedOver || !mayHoldHistory(f.Name) || im.Exclusions.Match(path.Join(name, f.Name))
	})
	isOther := func(f *zip.File) bool {
		matched, _ := path.Match("conversations*.json", path.Base(f.Name))
		return !matched
	}
	if chats := slices.DeleteFunc(slices.Clone(members), isOther); len(chats) > 0 {
		members = chats
	}
	slices.SortFunc(members, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	var unpacked float64 // as declared, which package zip holds each member to
	for _, f := range members {
		unpacked += float64(f.UncompressedSize64)
	}
	if isBomb(float64(size), unpacked) {
		return errBomb
	}
	result := ErrUnknownFormat
	for _, f := range members {
		member, err := f.Open()
		if err == nil {
			err = im.read(ctx, input{Reader: member, name: name + "/" + f.Name, modified: f.Modified, found: true, unpacked: true})
			_ = member.Close() // only reading can fail
		}
		if !errors.Is(err, ErrUnknownFormat) {
			result = nil
		}
		if err := im.passOver(ctx, err); err != nil {
			return err
		}
	}
	return result
}

// read imports one input, unpacking it if need be.
func (im *Importer) read(ctx context.Context, in input) (err error) {
	packed := &meter{Reader: in.Reader}
	buffered := bufio.NewReader(packed)
	magic, _ := buffered.Peek(len(zipMagic)) // an error comes again with the next read
	in.Reader = buffered
	switch {
	case in.unpacked:
	case string(magic) == zipMagic:
		return named(in.name, errors.New("a zip archive cannot be read from a pipe; give its path"))
	case string(magic) == zstdMagic:
		z, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(greatestWindow))
		if err != nil {
			return named(in.name, err)
		}
		defer z.Close()
		in.Reader = &meter{Reader: z, packed: packed}
	case bytes.HasPrefix(magic, []byte(gzipMagic)):
		z, err := gzip.NewReader(buffered)
		if err != nil {
			return named(in.name, err)
		}
		in.Reader = &meter{Reader: z, packed: packed}
	}
	return named(in.name, im.recognise(ctx, in))
}

// A meter counts what is read, and stops a bomb if it knows what that was unpacked from.
type meter struct {
	io.Reader
	n      int64
	packed *meter
}

func (m *meter) Read(p []byte) (int, error) {
	if m.packed != nil && isBomb(float64(m.packed.n), float64(m.n)) {
		return 0, errBomb
	}
	n, err := m.Reader.Read(p)
	m.n += int64(n)
	return n, err
}
