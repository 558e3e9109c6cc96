// Package code finds the definitions in source code, with tree-sitter.
package code

import (
	"context"
	"slices"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
)

// A Definition is some lines, counted from 0, with any comment above them. That
// of a class stops at its first member.
type Definition struct {
	First, End int
	// Symbols are the names that it defines: "m", and for a member also "Owner.m".
	Symbols []string
	// Minor says that it is a constant, a variable or the like.
	Minor bool
}

const (
	// patience is far more than a parser needs, unless it is lost in a file's errors.
	patience = 10 * time.Second
	maxDepth = 64
)

// Knows reports whether there is a grammar for an extension such as ".go".
func Knows(extension string) bool { return grammarOf(extension) != nil }

// Definitions returns those of a file, in order and apart. There are none if
// it has no grammar, or takes too long.
func Definitions(extension string, source []byte) []Definition {
	grammar := grammarOf(extension)
	if grammar == nil {
		return nil
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammar)
	parser.SetOperationLimit(int(patience.Microseconds()))
	tree, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return nil
	}
	defer tree.Close()
	f := finder{source: source}
	f.within(tree.RootNode(), "", 0)
	return f.found
}

// A finder collects definitions in the order of the source.
type finder struct {
	source []byte
	found  []Definition
	// The last run of comments and attributes.
	preambleFirst, preambleEnd int
}

func (f *finder) within(parent *sitter.Node, ownerName string, depth int) {
	if parent == nil || depth > maxDepth {
		return
	}
	for _, n := range children(parent) {
		switch kind := roleOf(n.Type()); kind {
		case preamble:
			if first, end := linesOf(n); first >= f.end() {
				if first > f.preambleEnd {
					f.preambleFirst = first
				}
				f.preambleEnd = end
			}
		case wrapper:
			f.within(n, ownerName, depth+1)
		case major, minor:
			f.add(n, f.symbols(n, ownerName), kind == minor)
		case owner, extender:
			f.members(n, ownerName, depth)
		case other:
		}
	}
}

// members adds a type, and then what is defined in it.
func (f *finder) members(n *sitter.Node, ownerName string, depth int) {
	name, body := f.nameOf(n), bodyOf(n)
	if body == nil && strings.HasSuffix(n.Type(), "_specifier") {
		return // "struct a" only mentions it
	}
	if keyword := n.ChildByFieldName("declaration_kind"); roleOf(n.Type()) == extender || keyword != nil && keyword.Type() == "extension" {
		f.within(body, name, depth+1)
		return
	}
	f.add(n, f.symbols(n, ownerName), false)
	if body == nil || len(f.found) == 0 {
		return
	}
	// Members may follow the line that opens the body. With none, the type is one whole.
	at := len(f.found) - 1
	whole := f.found[at].End
	f.found[at].End = min(whole, max(f.found[at].First, int(n.StartPoint().Row))+1)
	if f.within(body, name, depth+1); len(f.found) > at+1 {
		whole = f.found[at+1].First
	}
	f.found[at].End = whole
}

// add appends a definition, or joins it to the last if they share a line.
func (f *finder) add(n *sitter.Node, symbols []string, isMinor bool) {
	first, end := linesOf(n)
	if first < f.end() {
		last := &f.found[len(f.found)-1]
		last.End, last.Symbols = max(last.End, end), append(last.Symbols, symbols...)
		return
	}
	if f.preambleEnd >= first && f.preambleFirst >= f.end() {
		first = min(first, f.preambleFirst)
	}
	f.found = append(f.found, Definition{first, end, symbols, isMinor})
}

func (f *finder) end() int {
	if len(f.found) == 0 {
		return 0
	}
	return f.found[len(f.found)-1].End
}

func linesOf(n *sitter.Node) (first, end int) {
	first, last := int(n.StartPoint().Row), n.EndPoint()
	if end = int(last.Row); last.Column > 0 || end == first {
		end++
	}
	return first, end
}

// children returns the named ones. Asking for each by its number would take quadratic time.
func children(parent *sitter.Node) (nodes []*sitter.Node) {
	cursor := sitter.NewTreeCursor(parent)
	defer cursor.Close()
	for more := cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
		if n := cursor.CurrentNode(); n.IsNamed() {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func bodyOf(n *sitter.Node) *sitter.Node {
	if body := n.ChildByFieldName("body"); body != nil {
		return body
	}
	return child(n, func(kind string) bool { return strings.HasSuffix(kind, "_body") })
}

func child(n *sitter.Node, wanted func(kind string) bool) *sitter.Node {
	nodes := children(n)
	if i := slices.IndexFunc(nodes, func(c *sitter.Node) bool { return wanted(c.Type()) }); i >= 0 {
		return nodes[i]
	}
	return nil
}
