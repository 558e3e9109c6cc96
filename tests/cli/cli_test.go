// Package cli_test runs the built cortext_cli, with the real models, as a user
// would. Each file in testdata is one story; process_test.go has what needs
// pipes, signals or another user.
package cli_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cortext/cortext/cortext"
)

const command = "../../cmd/cortext_cli"

// bin is the folder that the binary is built into.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "cortext-cli"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

// prepare builds the binary, fetches the models and returns the text model's path.
var prepare = sync.OnceValues(func() (string, error) {
	// Listing the sources tells "go test" that its cached result depends on them.
	for _, dir := range []string{command, "../../internal/lines"} {
		if _, err := os.ReadDir(dir); err != nil {
			return "", err
		}
	}
	if out, err := exec.Command("go", "build", "-o", bin, command).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build: %w\n%s", err, out)
	}
	if _, err := cortext.FetchModel(context.Background(), "judge", cortext.Options{}); err != nil {
		return "", err
	}
	return cortext.FetchModel(context.Background(), "text", cortext.Options{})
})

// environment is all that the binary is told. Its hub has no models, so only
// those fetched by prepare exist and no test reaches the network.
func environment(t *testing.T) []string {
	t.Helper()
	model, err := prepare()
	if err != nil {
		t.Fatal(err)
	}
	hub := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(hub.Close)
	return []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CORTEXT_CLI_DB=memory.db",
		"CORTEXT_MODEL_CACHE_DIR=" + filepath.Dir(model),
		"TEXT_MODEL=" + model,
		"HF_ENDPOINT=" + hub.URL,
		"TZ=UTC",
	}
}

func TestStories(t *testing.T) { runStories(t, "testdata") }

func runStories(t *testing.T, dir string) {
	vars := environment(t)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, vars...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"textmodels": textModels, "write": write, "capture": capture, "alter": alter, "sql": execSQL,
		},
	})
}

// textmodels DIR makes a cache of models that has only those for text.
func textModels(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Mkdir(ts.MkAbs(args[0]), 0o700))
	for _, name := range []string{"text", "judge"} {
		path, err := cortext.FetchModel(context.Background(), name, cortext.Options{})
		ts.Check(err)
		ts.Check(os.Symlink(path, filepath.Join(ts.MkAbs(args[0]), filepath.Base(path))))
	}
}

// write FILE TEXT [COUNT] writes TEXT, COUNT times, with Go's escapes applied.
func write(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	count := 1
	if len(args) > 2 {
		count, err = strconv.Atoi(args[2])
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, count)), 0o600))
}

// capture VARIABLE WORD sets VARIABLE to what follows WORD in the last stderr.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	_, rest, found := strings.Cut(ts.ReadFile("stderr"), args[1]+" ")
	if !found {
		ts.Fatalf("no %s in stderr", args[1])
	}
	ts.Setenv(args[0], strings.Fields(rest)[0])
}

// alter FROM TO copies a model, with the last bit of one weight changed.
func alter(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[len(data)/2&^1] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o600))
}

// sql FILE STATEMENT changes a store behind Cortext's back.
func execSQL(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sql.Open("sqlite3", ts.MkAbs(args[0]))
	ts.Check(err)
	defer db.Close()
	_, err = db.Exec(args[1])
	ts.Check(err)
}
