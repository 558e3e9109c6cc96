//go:build heavy && unix

package cli_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cortext/cortext/internal/pgtest"
)

// A database is a private PostgreSQL, as an administrator sets it up for an ordinary role with a password.
type database struct {
	*pgtest.Server
	t        *testing.T
	password string
}

func newDatabase(t *testing.T) *database {
	server, err := pgtest.Start(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	d := &database{server, t, rand.Text()}
	admin, err := pgx.Connect(t.Context(), d.URL())
	must(t, err)
	defer admin.Close(t.Context())
	_, err = admin.Exec(t.Context(), fmt.Sprintf("CREATE EXTENSION vector; CREATE ROLE %[1]s LOGIN PASSWORD '%[2]s'; CREATE SCHEMA cortext AUTHORIZATION %[1]s; CREATE SCHEMA other AUTHORIZATION %[1]s", pgtest.GuardedRole, d.password))
	must(t, err)
	return d
}

// as returns the role's URL, with a password after a colon or with none.
func (d *database) as(password string) string {
	return strings.Replace(d.URL(), "postgres@", pgtest.GuardedRole+password+"@", 1)
}

// on points a process at the database, and gives it a home of its own.
func (d *database) on(p *process) *process {
	p.Env = append(p.Env, "CORTEXT_CLI_DB="+d.as(":"+d.password), "HOME="+p.Dir)
	return p
}

// run returns the output of a command that succeeds.
func (d *database) run(home, input string, args ...string) string {
	d.t.Helper()
	p := d.on(newProcess(d.t, home, args...))
	p.Stdin = strings.NewReader(input)
	out, err := p.Output()
	if err != nil {
		d.t.Fatalf("%v: %v: %s%s", args, err, out, p.Stderr)
	}
	d.keptSecret(string(out) + fmt.Sprint(p.Stderr))
	return string(out)
}

func (d *database) keptSecret(text string) {
	d.t.Helper()
	if strings.Contains(text, d.password) {
		d.t.Errorf("the password is in: %s", text)
	}
}

func TestPostgresStories(t *testing.T) {
	d, vars := newDatabase(t), environment(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/postgres",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, vars...), "HOME="+env.WorkDir, "PASSWORD="+d.password, "BARE="+d.as(""), "URL="+d.as(":"+d.password))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// discreet fails if the last command showed the password.
			"discreet": func(ts *testscript.TestScript, _ bool, _ []string) {
				if strings.Contains(ts.ReadFile("stdout")+ts.ReadFile("stderr"), d.password) {
					ts.Fatalf("the password was shown")
				}
			},
		},
	})
}

func TestPostgresHooksOutlastTheDatabase(t *testing.T) {
	d, home := newDatabase(t), t.TempDir()
	prompt := func(text string) {
		event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": %q}`, text)
		d.run(home, event, "hook", "--scope", "work")
	}
	d.run(home, "", "remember", "--scope", "work", "The staging cluster is in Frankfurt.")
	must(t, d.Kill())
	prompt("We deploy the billing service on Thursdays only.")

	// A server that takes connections and says nothing must not hold the agent up either.
	config, err := pgx.ParseConfig(d.URL())
	must(t, err)
	silent, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", config.Port))
	must(t, err)
	prompt("The invoices table must never be truncated.")
	must(t, silent.Close())

	logs, _ := filepath.Glob(filepath.Join(home, "*", "*", "cortext", "*-hook", "failures.log"))
	if len(logs) != 1 {
		t.Fatalf("the logs are %q", logs)
	}
	log, err := os.ReadFile(logs[0])
	if d.keptSecret(logs[0] + string(log)); err != nil || strings.Count(string(log), "\n") != 2 || !strings.Contains(string(log), "gave up after") {
		t.Errorf("the log has %q, error %v", log, err)
	}

	must(t, d.Restart(t.Context()))
	var listed string
	eventually(t, "a later hook to store both", func() bool {
		d.run(home, `{"hook_event_name": "SessionEnd", "session_id": "s1"}`, "hook", "--scope", "work")
		listed = d.run(home, "", "list", "--scope", "work", "--json")
		return strings.Contains(listed, "truncated")
	})
	if strings.Count(listed, "Thursdays") != 1 || strings.Count(listed, "truncated") != 1 {
		t.Errorf("the store has %s", listed)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
