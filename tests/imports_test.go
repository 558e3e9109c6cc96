// Package tests holds what spans the packages.
package tests

import (
	"cmp"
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

// Imports run one way. Front ends call cortext, and nothing below it:
//
//	programs → front ends → cortext → operations, store, models → csrc
//
// Parts lie beside that line, and never call into it. A layer imports only
// what it names here: a layer, one package, "C" for cgo, or "SQL" for a database's driver.
var layers = map[string]struct{ folders, mayImport []string }{
	"command": {list("cmd"), list("front", "json", "engine", "outer", "shared", "postgres", "llama")},
	"library": {list("ffi"), list("json", "engine", "shared", "postgres", "llama", "C")},
	"front":   {internal("backups", "folder", "history", "hook", "install", "mcp", "server"), list("json", "engine", "outer", "shared", "internal/prose")},
	"json":    {internal("packet", "wire"), list("engine", "shared")},

	"engine": {list("cortext"), list("operations", "store", "index", "models", "inner", "text", "shared")},

	"operations": {list("operations"), list("text", "internal/memory", "internal/strs")},
	"store":      {list("store"), list("index", "vault", "internal/seal", "shared", "SQL")},
	"index":      {list("store/index"), list("csrc", "text", "internal/memory")},
	"vault":      {list("store/vault"), list("internal/seal", "SQL", "C")},
	"postgres":   {list("store/postgres"), list("store", "shared", "SQL")},
	"models":     {list("models"), list("csrc", "internal/fault")},
	"llama":      {list("models/llama"), list("models", "C")},
	"csrc":       {list("csrc"), list("C")},

	// Outer parts serve only front ends, inner ones only the engine, and shared ones both.
	"outer":  {append(internal("capture", "documents", "homecert", "keys", "page", "project", "settings", "watch"), "bucket"), list("shared", "internal/prose")},
	"inner":  {internal("llm", "seal"), list("text")},
	"text":   {internal("dates", "gist", "prose", "words"), list("internal/memory", "internal/strs")},
	"shared": {internal("addr", "ctxio", "detect", "fault", "lines", "media", "memory", "pages", "private", "secrets", "strs"), nil},

	"for tests": {list("storetest", "internal/pgtest"), list("engine")},
}

// sideways are the only imports between two parts of one layer.
var sideways = map[string][]string{
	"internal/hook": internal("history"), "internal/install": internal("hook"), "internal/server": internal("mcp"),
	"internal/wire":  internal("packet"),
	"internal/dates": internal("words"), "internal/gist": internal("words"), "internal/prose": internal("dates", "words"),
	"internal/addr": internal("memory"), "internal/lines": internal("fault"), "internal/media": internal("memory"),
	"internal/pages": internal("memory", "strs"), "internal/secrets": internal("strs"),
}

// plugIns lie below cortext, so a program links them with a blank import and never calls them.
var plugIns = list("postgres", "llama")

func list(names ...string) []string { return names }

func internal(names ...string) []string {
	for i := range names {
		names[i] = "internal/" + names[i]
	}
	return names
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

// layerOf returns the deepest of the layers' folders that a path lies within, and its layer, or "".
func layerOf(name string) (layer, deepest string) {
	for title, l := range layers {
		for _, folder := range l.folders {
			if within(name, folder) && len(folder) > len(deepest) {
				layer, deepest = title, folder
			}
		}
	}
	return layer, deepest
}

// dependency returns an import without the module's name, or "" if any layer may have it.
func dependency(imported string) string {
	switch name, ours := strings.CutPrefix(imported, module); {
	case ours || name == "C":
		return name
	case within(name, "database/sql") || strings.Contains(name, "sqlite"):
		return "SQL"
	}
	return ""
}

func allows(importer, used string, blank bool) bool {
	layer, from := layerOf(importer)
	target, to := layerOf(used)
	if target == layer {
		return from == to || slices.Contains(sideways[from], to)
	}
	named := layers[layer].mayImport
	return slices.Contains(named, cmp.Or(target, used)) && (blank || !slices.Contains(plugIns, target)) ||
		within(used, "internal") && slices.Contains(named, used)
}

func TestImportsRunOneWay(t *testing.T) {
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name != "." && name[0] == '.' || within(name, "tests", "tools")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		layer, _ := layerOf(name)
		if seen[layer] = true; layer == "" {
			t.Errorf("%s lies in no layer", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			used, blank := dependency(strings.Trim(spec.Path.Value, `"`)), spec.Name.String() == "_"
			if used != "" && !allows(name, used, blank) {
				t.Errorf("%s imports %s, but the layer %q may import only %q", name, spec.Path.Value, layer, layers[layer].mayImport)
			}
		}
		return nil
	})
	if err != nil || len(seen) != len(layers) {
		t.Errorf("found the layers %v, error %v", seen, err)
	}
}

func TestNoFrontEndMayReachBelowCortext(t *testing.T) {
	for _, layer := range list("command", "library", "front", "json", "outer", "shared") {
		for _, below := range list("operations", "store", "store/index", "store/postgres", "models/hub", "models/llama", "csrc", "internal/seal", "SQL") {
			if allows(layers[layer].folders[0], below, false) {
				t.Errorf("the layer %q may call %s", layer, below)
			}
		}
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
