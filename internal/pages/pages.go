// Package pages is the Markdown form of topic pages: it writes them (write.go),
// reads them back after somebody has edited them (read.go), and keeps a folder of them (folder.go).
//
// All that it writes ends in a mark, an HTML comment that says what stands before
// it. Whatever has no mark is somebody's own. So lines may be wrapped, joined or
// reordered, and stored text, in which "<" is escaped, can forge none.
//
//	# Mum <!--cortext page =person%2Dmum.md =personal 41 12,17-->
//
//	- Mum takes warfarin. (2026-03-04, #12) <!--cortext line 5f0c… 0 19-->
package pages

// Index is the name of the file that leads to the others.
const Index = "MEMORY.md"

// A Quote is the place of a line's words: bytes of the text of the memory with a UID.
type Quote struct {
	UID        string
	Start, End int
}

// A Page is a file as it was read.
type Page struct {
	// Name is the one that it was written under.
	Name string
	// Edition tells one export of a store from another.
	Edition int64
	// Written are the IDs of the memories that it quoted when it was written.
	Written []int64
	Items   []Item
}

// An Item is a line of a page, which may have been wrapped or edited, or else a new one.
type Item struct {
	// Line is where it starts in the file, from 1.
	Line int
	// Text is unescaped, without its citation, and has a newline wherever it was wrapped.
	Text string
	// Quote is zero for a new line, and for one that is Damaged.
	Quote
	// ID is the one in its citation, if any.
	ID int64
	// Damaged says that it has only one of a citation and a mark.
	Damaged bool
	// Scope and Kind are those of the heading above it.
	Scope, Kind string

	laidOut bool // its line breaks matter
}
