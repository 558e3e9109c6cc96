package wire

import (
	"errors"

	"github.com/cortext/cortext/cortext"
)

// A Kind is a class of errors that callers branch on.
type Kind string

// The kinds. Package cortext documents the error of each; Failed is any other.
const (
	NotErased   Kind = "not_erased"
	Closed      Kind = "closed"
	Unavailable Kind = "unavailable"
	OtherModel  Kind = "other_model"
	WrongKey    Kind = "wrong_key"
	Damaged     Kind = "damaged"
	NoModel     Kind = "no_model"
	NotFound    Kind = "not_found"
	Invalid     Kind = "invalid"
	Failed      Kind = "failed"
)

// kinds are in order of precedence, since one error may wrap another.
var kinds = []struct {
	err  error
	kind Kind
}{
	{cortext.ErrNotErased, NotErased},
	{cortext.ErrClosed, Closed},
	{cortext.ErrUnavailable, Unavailable},
	{cortext.ErrOtherModel, OtherModel},
	{cortext.ErrNoKey, WrongKey},
	{cortext.ErrWrongKey, WrongKey},
	{cortext.ErrNotEncrypted, WrongKey},
	{cortext.ErrDamaged, Damaged},
	{cortext.ErrNoModel, NoModel},
	{cortext.ErrNotFound, NotFound},
	{cortext.ErrInvalid, Invalid},
}

// KindOf classifies an error.
func KindOf(err error) Kind {
	for _, k := range kinds {
		if errors.Is(err, k.err) {
			return k.kind
		}
	}
	return Failed
}

// A Failure is an error as it is sent.
type Failure struct {
	Message string `json:"error"`
	Kind    Kind   `json:"kind"`
}

// FailureOf returns the failure of an error that is not nil.
func FailureOf(err error) *Failure { return &Failure{err.Error(), KindOf(err)} }
