package vault

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/cortext/cortext/internal/seal"
)

// Places in SQLite's header, which starts the first page (sqlite.org/fileformat2.html).
const (
	headerSize = 100
	pageSizeAt = 16
	reservedAt = 20
	// The bytes between these are zero. Leaving out them and SQLite's magic makes room for the prefix.
	spareStart, spareEnd = 72, 92
)

// A database is the main file: sealed pages, of which the first starts with the prefix.
type database struct {
	disk    file
	key     *seal.Key
	ciphers *ciphers // nil while the file is empty
	sealer
}

// identify takes the ciphers from the file's prefix. Until the file is locked, another
// process may yet create it, or roll that back. It returns [io.EOF] if the file is empty.
func (d *database) identify() (err error) {
	prefix := d.sealed[:prefixSize]
	switch err = d.disk.read(prefix, 0); {
	case errors.Is(err, io.EOF) && !isZero(prefix):
		return errForeign
	case err == nil && (d.ciphers == nil || !bytes.Equal(prefix, d.ciphers.prefix)):
		d.ciphers, err = unlock(prefix, d.key)
	}
	return err
}

func (d *database) read(p []byte, offset int64) error {
	within := int(offset % pageSize)
	switch {
	case len(p) == pageSize && within == 0:
		return d.readPage(p, offset)
	case len(p) == headerSize && offset == 0:
		return d.readGeometry(p)
	case within+len(p) > pageSize:
		return errUnexpected
	}
	page := make([]byte, pageSize)
	err := d.readPage(page, offset-int64(within))
	copy(p, page[within:])
	return err
}

// readGeometry answers the read with which SQLite opens a file. That holds no lock and
// might meet a page half written, but seeks only two sizes, which a new file then gets too.
func (d *database) readGeometry(header []byte) error {
	clear(header)
	binary.BigEndian.PutUint16(header[pageSizeAt:], pageSize)
	header[reservedAt] = reserved
	return d.identify()
}

func (d *database) readPage(page []byte, offset int64) (err error) {
	if offset == 0 || d.ciphers == nil {
		err = d.identify()
	}
	if err == nil {
		err = d.disk.read(d.sealed[:], offset)
	}
	if err != nil {
		clear(page)
		if errors.Is(err, io.EOF) && d.ciphers != nil && !isZero(d.sealed[:prefixSize]) {
			return seal.ErrDamaged // the file ends within the page
		}
		return err
	}
	if offset > 0 {
		return d.open(d.ciphers.pages, page, 0, offset)
	}
	err = d.open(d.ciphers.pages, page, prefixSize, 0)
	copy(page[len(sqliteMagic):], page[prefixSize:spareEnd])
	copy(page, sqliteMagic)
	clear(page[spareStart:spareEnd])
	return err
}

func (d *database) write(page []byte, offset int64) (err error) {
	if len(page) != pageSize || offset%pageSize != 0 {
		return errUnexpected
	}
	if d.ciphers == nil {
		if d.ciphers, err = newCiphers(d.key, seal.NewSalt()); err != nil {
			return err
		}
	}
	start := 0
	if offset == 0 {
		if page[reservedAt] != reserved || !isZero(page[spareStart:spareEnd]) {
			return errUnexpected
		}
		page, start = bytes.Clone(page), copy(d.sealed[:], d.ciphers.prefix)
		copy(page[prefixSize:], page[len(sqliteMagic):spareStart])
	}
	if err := d.seal(d.ciphers.pages, page, start, offset); err != nil {
		return err
	}
	return d.disk.write(d.sealed[:], offset)
}

// A journal is a rollback journal, which SQLite keeps while it creates a database.
// There are no pages to roll back then, so it takes only a header.
type journal struct{ file }

func (j journal) write(p []byte, offset int64) error {
	if len(p) == pageSize && offset%8 == 4 { // a page lies between two numbers of four bytes
		return errUnexpected
	}
	return j.file.write(p, offset)
}
