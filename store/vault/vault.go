// Package vault encrypts the pages of a SQLite database below SQL, as a VFS over the system's own.
//
// Start with [Query], which makes a connection use it, and [Check], which says why
// a key does not fit. The C side only forwards; database.go and log.go give the formats.
//
// An encrypted database is always in WAL mode, and keeps temporary data in memory. The
// VFS refuses to open a temporary file and to put a page in a rollback journal.
package vault

/*
#include <stdlib.h>
#include "vfs.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"io"
	"runtime/cgo"
	"sync"
	"unsafe"

	_ "github.com/mattn/go-sqlite3" // links SQLite

	"github.com/cortext/cortext/internal/seal"
)

// LogSuffix ends the name of an encrypted database's log, in place of "-wal". A SQLite without
// this VFS recovers and deletes any "-wal" before it finds that it cannot read the database.
const LogSuffix = C.VAULT_LOG_SUFFIX

// register starts SQLite, adds the VFS, and returns the name of the system's own.
var register = sync.OnceValue(func() string { return C.GoString(C.vault_register()) })

// Query returns the parameters of a file URI by which SQLite opens a database under a key,
// or plainly if that is nil. They suit VACUUM INTO too. Call release once the file is open.
func Query(key *seal.Key) (query string, release func()) {
	system := register()
	if key == nil {
		return "vfs=" + system + "&reserve=0", func() {}
	}
	handle := cgo.NewHandle(key)
	return fmt.Sprintf("vfs=%s&reserve=%d&%s=%d", C.VAULT_NAME, reserved, C.VAULT_KEY_PARAMETER, handle), handle.Delete
}

// Check returns [seal.ErrNoKey], [seal.ErrWrongKey] or [seal.ErrNotSealed] if a key, which
// may be nil, does not fit the database at path. Any key fits what is no database at all.
func Check(path string, key *seal.Key) error {
	register()
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	start := make([]byte, prefixSize)
	if C.vault_peek(name, unsafe.Pointer(&start[0]), prefixSize) != C.SQLITE_OK {
		return nil
	}
	if _, err := unlock(start, key); !errors.Is(err, errForeign) {
		return err
	}
	return nil
}

// A file is what SQLite reads and writes. SQLite uses each from one thread at a time.
type file interface {
	// read fills p. Past the end it fills it with zeros, and returns [io.EOF].
	read(p []byte, offset int64) error
	write(p []byte, offset int64) error
}

// A systemFile is a file of the system's VFS, with the bytes that are on disk.
type systemFile struct{ file *C.sqlite3_file }

func (f systemFile) read(p []byte, offset int64) error {
	return errorOf(C.vault_read(f.file, unsafe.Pointer(&p[0]), C.int(len(p)), C.sqlite3_int64(offset)))
}

func (f systemFile) write(p []byte, offset int64) error {
	return errorOf(C.vault_write(f.file, unsafe.Pointer(&p[0]), C.int(len(p)), C.sqlite3_int64(offset)))
}

// A status is a result code of the system's VFS, on its way back to SQLite.
type status C.int

func (s status) Error() string { return C.GoString(C.sqlite3_errstr(C.int(s))) }

func errorOf(code C.int) error {
	switch code {
	case C.SQLITE_OK:
		return nil
	case C.SQLITE_IOERR_SHORT_READ:
		return io.EOF
	}
	return status(code)
}

func codeOf(err error) C.int {
	if code, ok := errors.AsType[status](err); ok {
		return C.int(code)
	}
	switch {
	case err == nil:
		return C.SQLITE_OK
	case errors.Is(err, io.EOF):
		return C.SQLITE_IOERR_SHORT_READ
	case errors.Is(err, seal.ErrDamaged):
		return C.SQLITE_CORRUPT
	case errors.Is(err, errUnexpected):
		return C.SQLITE_IOERR
	}
	return C.SQLITE_NOTADB
}

// vaultOpen makes the Go side of a file. The parent of a database is its key, and that of a log its database.
//
//export vaultOpen
func vaultOpen(system *C.sqlite3_file, kind C.int, parent C.uintptr_t, handle *C.uintptr_t) C.int {
	var f file = journal{systemFile{system}}
	var err error
	switch kind {
	case C.SQLITE_OPEN_MAIN_DB:
		f = &database{disk: systemFile{system}, key: cgo.Handle(parent).Value().(*seal.Key)}
	case C.SQLITE_OPEN_WAL:
		f, err = cgo.Handle(parent).Value().(*database).openLog(systemFile{system})
	}
	if err == nil {
		*handle = C.uintptr_t(cgo.NewHandle(f))
	}
	return codeOf(err)
}

//export vaultClose
func vaultClose(handle C.uintptr_t) { cgo.Handle(handle).Delete() }

//export vaultRead
func vaultRead(handle C.uintptr_t, p *byte, size C.int, offset C.sqlite3_int64) C.int {
	return codeOf(cgo.Handle(handle).Value().(file).read(unsafe.Slice(p, size), int64(offset)))
}

//export vaultWrite
func vaultWrite(handle C.uintptr_t, p *byte, size C.int, offset C.sqlite3_int64) C.int {
	return codeOf(cgo.Handle(handle).Value().(file).write(unsafe.Slice(p, size), int64(offset)))
}
