package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/seal"
)

// A Backend is a database that holds the tables of a store. The store's logic
// and its SQL are the same on all. This package has the one for SQLite files,
// and package postgres another. Package storetest tests any.
type Backend interface {
	// DB runs statements, whose parameters are written ? or ?N. They may
	// hold SQLite's hints to its planner, which another database can drop:
	// INDEXED BY, NOT INDEXED, and CROSS in a join that has a condition.
	DB() *sql.DB
	// Dialect returns the phrases that the database has its own words for.
	Dialect() Dialect
	// Begin starts a transaction. One that reads sees a snapshot. One that writes
	// first waits until it is the only writer of its shard, or of them all if that is "".
	Begin(ctx context.Context, conn *sql.Conn, access Access, shard string) error
	// Erase wipes what bytes it can of the rows that were deleted up to an epoch.
	Erase(ctx context.Context, conn *sql.Conn, epoch int64) error
	// Explain puts the outcome of some work, which may be nil, in a user's terms.
	Explain(err error) error
	// Size returns the number of bytes that the store takes up, or 0 if that is unknown.
	Size(ctx context.Context) int64
}

// Access is what a transaction may do.
type Access int

// The kinds of access.
const (
	Reading Access = iota
	Writing        // its commit survives a loss of power
	Tidying        // its commit need not
)

// A Dialect holds the SQL that databases do not share. In each phrase, m is a row of memories.
type Dialect struct {
	// Remote says that statements cross a network, so that any may have to be cancelled.
	Remote bool
	// TellsID says that an INSERT's result has the row's ID. That is quicker than RETURNING.
	TellsID bool
	// Heartbeat, unless it is 0, is how often a transaction must show that its process is alive.
	Heartbeat time.Duration
	// Sharded says that each top-level scope is a shard, and that the column shard
	// is in every primary key. Otherwise there is the one shard "".
	Sharded bool

	// IDs is a table named wanted, whose column value has the integers of a parameter
	// that is a JSON array. InOrder ends a query of it, to keep the array's order.
	IDs, InOrder string
	// Elements is a table whose column value has the arrays within such a parameter.
	Elements string
	// Strings is a format for a table whose column value has the strings of a JSON array.
	Strings string
	// PassagesOf is a format, of an ID and a number of bits, that is true of the passages p whose IDs are that one followed by so many bits.
	PassagesOf string
	// UnderPath is true if m's meta has a path that is a parameter, or lies below it.
	UnderPath string
	// WithMeta is true if m's meta has, under one parameter, a value that is spelt as another.
	WithMeta string
	// Part is the number that m's meta has under "part".
	Part string
	// TextBytes is the length of m's text.
	TextBytes string
	// Distance is the cosine distance from the vector of a passage p to a parameter.
	Distance string
	// LastID is the highest ID that a memory ever had, or 0. NextID is the ID for a new
	// one, or NULL to leave that to the table. It is ?1, if that is higher than LastID.
	LastID, NextID string
	// Era is a text that changes whenever commits may have been undone behind a process's back.
	Era string

	// Checks are queries that return a line for each fault in the database's own structures.
	Checks []string
	// Reindex, if there is such a statement, rebuilds the database's own indexes.
	Reindex string
}

// An Opener connects to the store at a URL. Unless it is only to be read, it
// creates or migrates the tables.
type Opener func(ctx context.Context, url string, readOnly bool) (Backend, error)

var openers sync.Map // by scheme

// Register has [Open] take the URLs that begin with a scheme to another database.
func Register(scheme string, open Opener) { openers.Store(scheme, open) }

var errNoPages = memory.Invalid("only a store in a file can be encrypted; a database server must encrypt its own disks")

func openURL(ctx context.Context, address string, key *seal.Key, readOnly bool) (Backend, error) {
	if key != nil {
		return nil, errNoPages
	}
	u, ok := addr.Parse(address)
	if !ok {
		return nil, memory.Invalid("the URL is malformed: any of / ? # %% in a password must be percent-encoded")
	}
	open, ok := openers.Load(u.Scheme)
	if !ok {
		return nil, fmt.Errorf("this program has no back end for %s:// (for postgres://, a Go program imports package store/postgres)", u.Scheme)
	}
	return open.(Opener)(ctx, address, readOnly)
}
