//go:build !sqlite_vec

package store

import (
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// sqlite-vec's Go package includes a sqlite3.h that no module ships, and one package
// cannot add to another's include path. The Makefile supplies the header and sets the tag
// sqlite_vec. Any other build gets the two functions that the exact search calls from here.

func loadVec() {}

func addVectorFunctions(conn *sqlite3.SQLiteConn) error {
	const pure = true
	return errors.Join(
		conn.RegisterFunc("vec_int8", func(code []byte) []byte { return code }, pure),
		conn.RegisterFunc("vec_distance_cosine", cosineDistance, pure))
}

func cosineDistance(a, b []byte) (float64, error) {
	if len(a) != len(b) {
		return 0, fmt.Errorf("vectors have %d and %d dimensions", len(a), len(b))
	}
	return 1 - float64(memory.Direction(index.Cast[int8](a)).Cosine(memory.Direction(index.Cast[int8](b)))), nil
}
