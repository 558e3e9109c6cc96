package cortext

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A backup is JSON Lines under zstd, between two frames that zstd skips, so that
// its own tool reads one. The first frame marks the file, and the last holds
// the SHA-256 of every byte before it. An encrypted backup is all that, sealed.
const (
	backupMark    = "\x50\x2a\x4d\x18\x0e\x00\x00\x00" + "cortext backup"
	checksumMark  = "\x50\x2a\x4d\x18\x20\x00\x00\x00"
	checksumBytes = len(checksumMark) + sha256.Size

	// backupFormat rises when a reader of the one before would miss something.
	backupFormat = 1

	// maxBackupLine has room for the longest text with its vectors.
	maxBackupLine = 4 * lines.MaxBytes
	// backupWindow bounds the memory that decompressing takes.
	backupWindow = 4 << 20
)

func badBackup(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadBackup, fmt.Sprintf(format, args...))
}

// BackupInfo describes a backup.
type BackupInfo struct {
	// Time is that of the snapshot.
	Time time.Time `json:"time"`
	// Scope is "/" for a whole store.
	Scope     Scope `json:"scope"`
	Memories  int   `json:"memories"`
	Originals int   `json:"originals"`
	Encrypted bool  `json:"encrypted,omitempty"`
	// Lacking are the memories whose originals were missing or damaged in the store, and so are not in the backup.
	Lacking []int64 `json:"lacking,omitempty"`
}

// A backupHeader is the first line.
type backupHeader struct {
	Format int `json:"cortext_backup"`
	BackupInfo
	store.Model
}

// A backupLine is any other, and has one of these fields. They come in this order.
type backupLine struct {
	// Original is a hash. Lines of Data follow, and then an End.
	Original string `json:"original,omitempty"`
	Data     []byte `json:"data,omitempty"`
	End      string `json:"end,omitempty"`

	File       *store.File       `json:"file,omitempty"`
	Memory     *backedUp         `json:"memory,omitempty"`
	Loop       *scopedLoop       `json:"loop,omitempty"`
	Tombstones []store.Tombstone `json:"tombstones,omitempty"`
}

// The ends of an original.
const (
	endWhole     = "whole"
	endForgotten = "forgotten" // after the snapshot, and before it could be read
	endLost      = "lost"      // it was missing or damaged
)

// A backedUp memory is an exported one with its vectors, and with what an import does without.
type backedUp struct {
	exported
	// Family is equal for memories that say the same.
	Family    int64 `json:"family,omitempty"`
	Retrieved int   `json:"retrieved,omitempty"`
	Raised    int   `json:"raised,omitempty"`
	// Outlives says that its key or its words had a tombstone already, which was meant for another memory.
	Outlives bool `json:"outlives,omitempty"`
}

type scopedLoop struct {
	Scope string          `json:"scope"`
	State operations.Loop `json:"state"`
}

// compressed writes one frame of lines to w.
func compressed(w io.Writer, write func(put func(line any) error) error) error {
	z, err := zstd.NewWriter(w, zstd.WithWindowSize(backupWindow), zstd.WithEncoderConcurrency(1), zstd.WithAllLitEntropyCompression(true))
	if err != nil {
		return err
	}
	if err := write(lines.NewEncoder(z).Encode); err != nil {
		return err
	}
	return z.Close()
}

// checksummed puts the marks and the checksum around what write writes.
func checksummed(w io.Writer, write func(io.Writer) error) error {
	sum := sha256.New()
	body := io.MultiWriter(w, sum)
	if _, err := io.WriteString(body, backupMark); err != nil {
		return err
	}
	if err := write(body); err != nil {
		return err
	}
	_, err := w.Write(sum.Sum([]byte(checksumMark)))
	return err
}

// copyChecked copies a backup, and fails in the end unless it is the one that was written.
func copyChecked(w io.Writer, r io.Reader) error {
	start := make([]byte, len(backupMark))
	n, err := io.ReadFull(r, start)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if !strings.HasPrefix(backupMark, string(start[:n])) {
		return badBackup("it does not begin as a Cortext backup does")
	}
	sum := &laggingSum{Hash: sha256.New()}
	if _, err := io.Copy(io.MultiWriter(w, sum), io.MultiReader(bytes.NewReader(start[:n]), r)); err != nil {
		return err
	}
	switch {
	case !bytes.HasPrefix(sum.tail, []byte(checksumMark)):
		return badBackup("it is cut short, or its end is damaged")
	case !bytes.Equal(sum.tail, sum.Sum([]byte(checksumMark))):
		return badBackup("it does not match its checksum")
	}
	return nil
}

// A laggingSum hashes all but the tail of what it is given.
type laggingSum struct {
	hash.Hash
	tail []byte
}

func (s *laggingSum) Write(p []byte) (int, error) {
	s.tail = append(s.tail, p...)
	settled := max(len(s.tail)-checksumBytes, 0)
	s.Hash.Write(s.tail[:settled])
	s.tail = append(s.tail[:0], s.tail[settled:]...)
	return len(p), nil
}

// A backupReader reads the lines of a backup whose checksum is right.
type backupReader struct {
	backupHeader
	scanner *bufio.Scanner
	number  int // of the last line
}

// readBackup calls each with every line but those of an original's content, which each must read.
func readBackup(r io.Reader, each func(*backupReader, *backupLine) error) (backupHeader, error) {
	z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(backupWindow))
	if err != nil {
		return backupHeader{}, err
	}
	defer z.Close()
	b := &backupReader{scanner: bufio.NewScanner(z)}
	b.scanner.Buffer(nil, maxBackupLine)
	if err := b.next(&b.backupHeader); b.Format > backupFormat {
		return backupHeader{}, fmt.Errorf("the backup has format %d, from a newer Cortext; this one reads up to %d", b.Format, backupFormat)
	} else if err != nil || b.Format < 1 || b.Scope.IsZero() {
		return backupHeader{}, badBackup("it has no header")
	}
	for {
		var line backupLine
		if err := b.next(&line); errors.Is(err, io.EOF) {
			return b.backupHeader, nil
		} else if err != nil {
			return backupHeader{}, err
		}
		if err := each(b, &line); err != nil {
			return backupHeader{}, err
		}
	}
}

func (b *backupReader) next(line any) error {
	if b.number++; !b.scanner.Scan() {
		return cmp.Or(b.blame(b.scanner.Err()), io.EOF)
	}
	return b.blame(lines.Decode(b.scanner.Bytes(), line))
}

// blame lays an error, unless it is nil, to the last line.
func (b *backupReader) blame(err error) error {
	if err == nil || errors.Is(err, ErrBadBackup) {
		return err
	}
	return badBackup("line %d: %v", b.number, err)
}

// An originalReader reads the content of the original that the last line named.
type originalReader struct {
	from *backupReader
	line backupLine
}

func (o *originalReader) Read(p []byte) (int, error) {
	if len(o.line.Data) == 0 && o.line.End == "" {
		if err := o.from.next(&o.line); err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		} else if (len(o.line.Data) == 0) == (o.line.End == "") {
			return 0, o.from.blame(errors.New("an original has no end"))
		}
	}
	if o.line.End != "" {
		return 0, io.EOF
	}
	n := copy(p, o.line.Data)
	o.line.Data = o.line.Data[n:]
	return n, nil
}
