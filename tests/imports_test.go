// Package tests holds what spans the packages.
package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/cortext/cortext/"

// mayImport gives, for each layer, the other layers that it may import. A
// package's layer is the longest of these names that its path lies within.
// "C" is cgo, and "SQL" is database/sql or a SQLite module.
var mayImport = map[string][]string{
	"cmd":                {"cortext", "store/postgres", "models/llama", "bucket", "internal/backups", "internal/capture", "internal/media", "internal/lines", "internal/mcp", "internal/packet", "internal/page", "internal/wire", "internal/history", "internal/project", "internal/secrets", "internal/watch", "internal/folder", "internal/documents", "internal/hook", "internal/install", "internal/settings", "internal/server", "internal/keys", "internal/homecert"},
	"ffi":                {"cortext", "store/postgres", "models/llama", "internal/detect", "internal/media", "internal/packet", "internal/wire", "C"},
	"cortext":            {"operations", "store", "models", "internal"},
	"operations":         {"internal"},
	"store":              {"store/index", "store/vault", "internal", "SQL"},
	"store/postgres":     {"store", "internal", "SQL"},
	"storetest":          {"cortext"},
	"internal/pgtest":    {},
	"store/index":        {"csrc", "internal"},
	"store/vault":        {"internal", "SQL", "C"},
	"models":             {"csrc", "internal/fault"},
	"models/llama":       {"models", "C"},
	"csrc":               {"C"},
	"bucket":             {"internal/ctxio", "internal/private"},
	"internal":           {},
	"internal/backups":   {"cortext", "bucket", "internal/memory"},
	"internal/capture":   {"internal/detect", "internal/media"},
	"internal/gist":      {"internal", "internal/memory"},
	"internal/pages":     {"internal/memory"},
	"internal/lines":     {"internal/fault"},
	"internal/media":     {"internal/memory"},
	"internal/mcp":       {"cortext", "internal/lines"},
	"internal/memory":    {},
	"internal/folder":    {"cortext", "internal", "internal/documents"},
	"internal/documents": {"internal", "internal/memory"},
	"internal/history":   {"cortext", "internal", "internal/lines"},
	"internal/hook":      {"cortext", "internal", "internal/history", "internal/project"},
	"internal/install":   {"internal/hook"},
	"internal/project":   {"internal/memory"},
	"internal/wire":      {"cortext", "internal/lines", "internal/media", "internal/memory", "internal/packet"},
	"internal/server":    {"cortext", "internal/keys", "internal/mcp", "internal/media", "internal/memory", "internal/packet", "internal/wire"},
	"internal/keys":      {"internal", "internal/memory"},
	"internal/homecert":  {"internal"},
	"internal/packet":    {"cortext"},
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func layerOf(name string) (layer string) {
	for folder := range mayImport {
		if within(name, folder) && len(folder) > len(layer) {
			layer = folder
		}
	}
	return layer
}

// dependency returns an import as mayImport names it, or "" if any layer may have it.
func dependency(imported string) string {
	switch name, ours := strings.CutPrefix(imported, module); {
	case ours || name == "C":
		return name
	case within(name, "database/sql") || strings.Contains(name, "sqlite"):
		return "SQL"
	}
	return ""
}

func TestImportsRunOneWay(t *testing.T) {
	root, seen := os.DirFS(".."), map[string]bool{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name != "." && name[0] == '.' || within(name, "tests", "tools")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		layer := layerOf(name)
		if seen[layer] = true; layer == "" {
			t.Errorf("%s lies in no layer", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if used := dependency(strings.Trim(spec.Path.Value, `"`)); used != "" && layerOf(used) != layer && !within(used, mayImport[layer]...) {
				t.Errorf("%s imports %s, but %s may import only %v", name, spec.Path.Value, layer, mayImport[layer])
			}
		}
		return nil
	})
	if err != nil || len(seen) != len(mayImport) {
		t.Errorf("found the layers %v, error %v", seen, err)
	}
}

func TestPackageCortextLinksNoDatabaseOrCloudClient(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", module+"cortext").Output()
	if err != nil || !strings.Contains(string(out), module+"store\n") {
		t.Fatalf("go list gave %q, error %v", out, err)
	}
	for name := range strings.FieldsSeq(string(out)) {
		if within(name, "github.com/jackc", "gocloud.dev", "github.com/aws", module+"models/llama") {
			t.Errorf("package cortext depends on %s", name)
		}
	}
}
