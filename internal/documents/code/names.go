package code

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// symbols returns the names by which a definition is asked for.
func (f *finder) symbols(n *sitter.Node, ownerName string) []string {
	name := f.nameOf(n)
	if receiver := n.ChildByFieldName("receiver"); receiver != nil && receiver.NamedChildCount() > 0 {
		ownerName = f.nameOf(receiver.NamedChild(0).ChildByFieldName("type"))
	}
	if parts := strings.Split(name, "::"); len(parts) > 1 {
		ownerName, _, _ = strings.Cut(parts[len(parts)-2], "<")
		name = parts[len(parts)-1]
	}
	const longest = 200
	switch {
	case name == "" || name == "_" || len(ownerName)+len(name) > longest:
		return nil
	case ownerName == "":
		return []string{name}
	}
	return []string{name, ownerName + "." + name}
}

// nameOf descends from a definition, or a type, to the identifier that names it.
func (f *finder) nameOf(n *sitter.Node) string {
	for range maxDepth {
		if n == nil {
			break
		}
		if kind := n.Type(); n.NamedChildCount() == 0 || kind == "qualified_identifier" || kind == "class_name" {
			return n.Content(f.source)
		}
		n = namer(n)
	}
	return ""
}

// namer returns the child that holds a node's name, or nil.
func namer(n *sitter.Node) *sitter.Node {
	for _, field := range [...]string{"name", "declarator", "left"} {
		if c := n.ChildByFieldName(field); c != nil {
			return c
		}
	}
	switch n.Type() {
	case "impl_item", "generic_type":
		return n.ChildByFieldName("type")
	case "attribute", "subscript", "pattern_list", "enum_specifier", "union_specifier", "struct_specifier":
		return nil // it assigns to part of something, or has no name
	}
	return child(n, func(kind string) bool {
		return strings.HasSuffix(kind, "identifier") || strings.HasSuffix(kind, "_declarator") || strings.HasSuffix(kind, "name") ||
			slices.Contains([]string{"generic_type", "variable_declaration", "property_element", "selectors", "class_selector", "id_selector"}, kind)
	})
}
