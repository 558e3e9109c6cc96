package cortext

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func readDoc(t *testing.T) *doc.Package {
	names, _ := filepath.Glob("*.go")
	set, files := token.NewFileSet(), []*ast.File{}
	for _, name := range names {
		file, err := parser.ParseFile(set, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	p, err := doc.NewFromFiles(set, files, "cortext")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestThePackageCommentMapsEveryCall(t *testing.T) {
	p := readDoc(t)
	calls := p.Funcs
	for _, kind := range p.Types {
		if kind.Name != "Media" {
			calls = append(calls, kind.Funcs...)
		}
	}
	for _, f := range calls {
		if !strings.Contains(p.Doc, "["+f.Name+"]") {
			t.Errorf("it lacks %s", f.Name)
		}
	}
	for method := range reflect.TypeFor[*Engine]().Methods() {
		if !strings.Contains(p.Doc, "[Engine."+method.Name+"]") {
			t.Errorf("it lacks Engine.%s", method.Name)
		}
	}
}

// The documentation shows nothing of an alias but its comment.
func TestAnAliasNamesItsFields(t *testing.T) {
	aliases := map[string]any{
		"Alias": Alias{}, "Appearances": Appearances{}, "Attachment": Attachment{}, "Count": Count{}, "Edge": Edge{},
		"Explanation": Explanation{}, "Filter": Filter{}, "Forgotten": Forgotten{}, "Knobs": Knobs{}, "LLM": LLM{}, "Link": Link{},
		"Memory": Memory{}, "ModelStatus": ModelStatus{}, "Piece": Piece{}, "Place": Place{}, "Reason": Reason{}, "Span": Span{}, "Stamp": Stamp{},
	}
	for _, kind := range readDoc(t).Types {
		if aliases[kind.Name] == nil {
			continue
		}
		for field := range reflect.TypeOf(aliases[kind.Name]).Fields() {
			if field.IsExported() && !regexp.MustCompile(`\b`+field.Name+`\b`).MatchString(kind.Doc) {
				t.Errorf("the comment of %s lacks %s", kind.Name, field.Name)
			}
		}
		delete(aliases, kind.Name)
	}
	if len(aliases) > 0 {
		t.Errorf("no comment was found for %v", aliases)
	}
}
