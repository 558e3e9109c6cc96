//go:build sqlite_vec

package store

import (
	"sync"

	vec "github.com/asg017/sqlite-vec-go-bindings/cgo"
	"github.com/mattn/go-sqlite3"
)

// loadVec gives sqlite-vec's functions to every connection that is opened after it.
var loadVec = sync.OnceFunc(vec.Auto)

// addVectorFunctions has nothing to add to what [loadVec] has.
func addVectorFunctions(*sqlite3.SQLiteConn) error { return nil }
