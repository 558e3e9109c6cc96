package code

import (
	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/css"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// grammarOf returns that of the files with an extension, or nil.
func grammarOf(extension string) *sitter.Language {
	switch extension {
	case ".go":
		return golang.GetLanguage()
	case ".py", ".pyi":
		return python.GetLanguage()
	case ".js", ".jsx", ".mjs", ".cjs":
		return javascript.GetLanguage()
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	case ".rs":
		return rust.GetLanguage()
	case ".java":
		return java.GetLanguage()
	case ".c":
		return c.GetLanguage()
	case ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx":
		return cpp.GetLanguage()
	case ".cs":
		return csharp.GetLanguage()
	case ".php":
		return php.GetLanguage()
	case ".kt", ".kts":
		return kotlin.GetLanguage()
	case ".swift":
		return swift.GetLanguage()
	case ".css":
		return css.GetLanguage()
	case ".sh", ".bash":
		return bash.GetLanguage()
	}
	return nil
}

// A role is what a type of node means for splitting.
type role int

const (
	other    role = iota
	preamble      // belongs to the definition that follows it
	wrapper       // may hold definitions
	major         // a function or a type
	minor         // a constant, a variable or the like
	owner         // a type with members
	extender      // adds members to a type that is defined elsewhere
)

// roleOf serves all the grammars, which seldom use one name for different things.
func roleOf(node string) role {
	switch node {
	case "comment", "line_comment", "block_comment", "multiline_comment", "decorator", "attribute_item", "template_parameter_list":
		return preamble
	case "type_declaration", "const_declaration", "var_declaration", "var_spec_list", // Go
		"decorated_definition", "expression_statement", "if_statement", "try_statement", "else_clause", "block", // Python
		"export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration", "internal_module", "statement_block", // JavaScript
		"mod_item", "foreign_mod_item", "declaration_list", // Rust
		"field_declaration", "constant_declaration", "enum_body_declarations", // Java
		"namespace_definition", "template_declaration", "linkage_specification", "declaration", // C and C++
		"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif",
		"namespace_declaration", "file_scoped_namespace_declaration", // C#
		"compound_statement",             // PHP
		"companion_object", "class_body", // Kotlin
		"media_statement", "supports_statement", // CSS
		"ERROR":
		return wrapper
	case "function_declaration", "function_definition", "function_item", "generator_function_declaration",
		"method_declaration", "method_definition", "macro_definition",
		"type_spec", "type_alias", "type_alias_declaration", "typealias_declaration", "type_definition", "type_item", "delegate_declaration",
		"struct_item", "enum_item", "union_item", "enum_specifier", "union_specifier":
		return major
	case "const_spec", "var_spec", "assignment", "variable_assignment", "variable_declarator", "init_declarator", "const_item", "static_item", "const_element",
		"property_declaration", "public_field_definition", "preproc_def", "preproc_function_def", "rule_set", "keyframes_statement",
		"function_signature", "function_signature_item", "method_signature", "protocol_function_declaration":
		return minor
	case "class_declaration", "class_definition", "abstract_class_declaration", "class_specifier", "struct_specifier", "struct_declaration",
		"interface_declaration", "protocol_declaration", "trait_declaration", "trait_item", "enum_declaration", "record_declaration", "object_declaration":
		return owner
	case "impl_item":
		return extender
	}
	return other
}
