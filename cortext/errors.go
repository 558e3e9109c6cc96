package cortext

import (
	"errors"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// Errors to test for with [errors.Is].
var (
	// ErrInvalid means that the input was refused and nothing was changed.
	ErrInvalid = memory.ErrInvalid
	// ErrOutranked is the [ErrInvalid] of an assistant's note that would supersede a person's.
	ErrOutranked = memory.Invalid("an assistant cannot supersede")
	// ErrNotFound means that no such memory or edge is in the given scope.
	ErrNotFound = memory.ErrNotFound
	// ErrOtherModel means that the store's vectors come from another model.
	// [Engine.Reindex] converts them.
	ErrOtherModel = memory.ErrOtherModel
	// ErrNotErased means that forgotten memories are gone from every result,
	// but a reader kept their bytes in the file. The next write erases them.
	ErrNotErased = memory.ErrNotErased
	// ErrDamaged means that the file does not hold what was written to it.
	// [Engine.Check] says more, and [Engine.Reindex] rebuilds what is derived.
	ErrDamaged = memory.ErrDamaged
	// ErrUnavailable means that a database server cannot be reached, or went away
	// during the call. A write is then there whole or not at all, and can be tried again.
	ErrUnavailable = memory.ErrUnavailable
	// ErrNoModel means that the picture or speech model could not be had.
	ErrNoModel = errors.New("a model is missing")
	// ErrClosed means that the engine was used after [Engine.Close].
	ErrClosed = errors.New("the engine is closed")

	// ErrNoKey means that something is encrypted, and [Options.Key] is nil. Like the next two, it leaves the store untouched.
	ErrNoKey = seal.ErrNoKey
	// ErrWrongKey means that something is encrypted with another key.
	ErrWrongKey = seal.ErrWrongKey
	// ErrNotEncrypted means that a key was given for something plain.
	ErrNotEncrypted = seal.ErrNotSealed

	// ErrInUse means that [Rekey], or a [Restore] over a damaged file, found the
	// store open, in this process or another, and changed nothing.
	ErrInUse = store.ErrInUse
	// ErrOccupied refuses a restore that would replace something, and was not forced.
	ErrOccupied = errors.New("nothing was restored")
	// ErrBadBackup says that what was read is not a backup, or not a whole and sound one.
	ErrBadBackup = errors.New("the backup is not usable")
)
