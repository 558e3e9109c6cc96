package vault

import (
	"errors"
	"io"

	"github.com/cortext/cortext/internal/seal"
)

// A log has a header, and then frames: each a header of its own and a page (sqlite.org/fileformat2.html).
const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	frameSize       = frameHeaderSize + pageSize
	// From here on, a frame's header holds the log's salt and a checksum of the plain
	// page. The checksum is linear and would betray the page, so the two are one block of AES.
	frameSaltAt = 8
)

// A log is the write-ahead log of a database.
type log struct {
	disk    file
	ciphers *ciphers
	sealer
}

// openLog makes sure of the key first: recovery under a wrong one would drop every frame.
func (d *database) openLog(disk file) (file, error) {
	if err := d.identify(); err != nil {
		return nil, err
	}
	return &log{disk: disk, ciphers: d.ciphers}, nil
}

func withinFrame(offset int64) int { return int((offset - logHeaderSize) % frameSize) }

func (l *log) read(p []byte, offset int64) error {
	switch within := withinFrame(offset); {
	case offset+int64(len(p)) <= logHeaderSize:
		return l.disk.read(p, offset)
	case within == frameHeaderSize && len(p) == pageSize:
		return l.readPage(p, offset)
	case within == 0 && len(p) == frameSize:
		return l.readFrame(p, offset)
	case within >= 0 && within+len(p) <= frameHeaderSize:
		header := make([]byte, frameHeaderSize)
		err := l.readHeader(header, offset-int64(within))
		copy(p, header[within:])
		return err
	}
	return errUnexpected
}

func (l *log) readHeader(header []byte, offset int64) error {
	err := l.disk.read(header, offset)
	l.ciphers.frameHeaders.Decrypt(header[frameSaltAt:], header[frameSaltAt:])
	return err
}

// readPage reads a page that SQLite knows to be there.
func (l *log) readPage(page []byte, offset int64) error {
	if err := l.disk.read(l.sealed[:], offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return l.open(l.ciphers.log, page, 0, offset)
}

// readFrame serves recovery. A frame that a crash has torn is no error: it reads as zeros, which end the log.
func (l *log) readFrame(frame []byte, offset int64) error {
	if err := l.readHeader(frame[:frameHeaderSize], offset); err != nil {
		return err
	}
	err := l.readPage(frame[frameHeaderSize:], offset+frameHeaderSize)
	if errors.Is(err, seal.ErrDamaged) {
		clear(frame)
		return nil
	}
	return err
}

func (l *log) write(p []byte, offset int64) error {
	switch within := withinFrame(offset); {
	case offset == 0 && len(p) == logHeaderSize:
		return l.disk.write(p, offset)
	case within == 0 && len(p) == frameHeaderSize:
		header := append(l.sealed[:0], p...)
		l.ciphers.frameHeaders.Encrypt(header[frameSaltAt:], header[frameSaltAt:])
		return l.disk.write(header, offset)
	case within != frameHeaderSize:
		return errUnexpected
	}
	if err := l.seal(l.ciphers.log, p, 0, offset); err != nil {
		return err
	}
	return l.disk.write(l.sealed[:], offset)
}
