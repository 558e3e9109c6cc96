//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A process is one run of the binary in a folder of its own.
type process struct {
	*exec.Cmd
	t      *testing.T
	stderr bytes.Buffer
	in     io.WriteCloser
	out    *bufio.Reader
}

func newProcess(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	env := environment(t)
	p := &process{Cmd: exec.CommandContext(t.Context(), filepath.Join(bin, "cortext_cli"), args...), t: t}
	p.Dir, p.Env, p.Stderr = dir, env, &p.stderr
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// converse starts p with pipes for ask.
func (p *process) converse() *process {
	p.t.Helper()
	out, err := p.StdoutPipe()
	must(p.t, err)
	p.in, err = p.StdinPipe()
	must(p.t, err)
	p.out = bufio.NewReader(out)
	must(p.t, p.Start())
	return p
}

// ask sends a line, and checks the answer while stdin stays open.
func (p *process) ask(line, want string) {
	p.t.Helper()
	fmt.Fprintln(p.in, line)
	if got, err := p.out.ReadString('\n'); err != nil || !strings.Contains(got, want) {
		p.t.Fatalf("%s was answered with %q, %v; want %s", line, got, err, want)
	}
}

// fails waits for exit status 1 and a last line of stderr that holds want.
func (p *process) fails(want string) {
	p.t.Helper()
	err := p.Wait()
	_, message, _ := strings.Cut(p.stderr.String(), "cortext_cli: ")
	if p.ProcessState.ExitCode() != 1 || !strings.Contains(message, want) || strings.Count(message, "\n") != 1 {
		p.t.Errorf("got %v and %q, want exit status 1 and one line with %q", err, &p.stderr, want)
	}
}

func TestEachLineIsAnsweredAtOnce(t *testing.T) {
	dir := t.TempDir()
	writer := newProcess(t, dir, "remember", "--jsonl", "-").converse()
	writer.ask(`{"text": "The spare key is under the blue pot."}`, `"id":1`)
	reader := newProcess(t, dir, "recall", "--jsonl", "-").converse()
	reader.ask(`{"text": "Where is the spare key?"}`, "blue pot")
	writer.ask(`{"text": "The wifi password is plum-7-tree."}`, `"id":2`)
	reader.ask(`{"text": "What is the wifi password?"}`, "plum-7-tree")
	for _, p := range []*process{writer, reader} {
		must(t, p.in.Close())
		must(t, p.Wait())
	}
}

func TestCtrlCEndsAWaitForInput(t *testing.T) {
	for _, args := range []string{"remember --jsonl -", "remember --json -", "recall --jsonl -", "repl --json"} {
		t.Run(args, func(t *testing.T) {
			p := newProcess(t, t.TempDir(), strings.Fields(args)...).converse()
			p.ask(`{"text": "hello"}`, "{")
			must(t, p.Process.Signal(os.Interrupt))
			p.fails("interrupted")
		})
	}
}

func TestClosedPipeIsAFailure(t *testing.T) {
	dir := t.TempDir()
	for _, args := range []string{"remember hello", "recall hello", "export", "list --json", "--help"} {
		r, w, err := os.Pipe()
		must(t, err)
		must(t, r.Close())
		p := newProcess(t, dir, strings.Fields(args)...)
		p.Stdout = w
		must(t, p.Start())
		must(t, w.Close())
		p.fails("broken pipe")
	}
}

func TestReadOnlyFolder(t *testing.T) {
	const nobody = 65534
	dir := filepath.Join(bin, "read-only") // others may not enter t.TempDir
	must(t, os.Chmod(bin, 0o755))
	must(t, os.MkdirAll(dir, 0o555))
	p := newProcess(t, dir, "remember", "hello")
	if os.Geteuid() == 0 { // who may write anywhere
		p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	must(t, p.Start())
	p.fails("permission denied")
}
