//go:build heavy && linux

// Package live_test runs listen and camera as a user would: with the real models,
// ffmpeg, and PortAudio reading a PulseAudio null device. The
// voice is Flite's, from ffmpeg.
package live_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

// patience is how long a test waits for what never comes.
const patience = 3 * time.Minute

// bin is the folder that the programs are built into.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "cortext-live"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

var build = sync.OnceValue(func() error {
	// Listing the sources tells "go test" that its cached result depends on them.
	for _, dir := range []string{"cmd/cortext_cli", "cmd/cortext_mic", "internal/capture"} {
		if _, err := os.ReadDir("../../" + dir); err != nil {
			return err
		}
	}
	out, err := exec.Command("go", "build", "-tags", "portaudio", "-o", bin, "../../cmd/cortext_cli", "../../cmd/cortext_mic").CombinedOutput()
	if err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	return nil
})

// A home is a folder with a store, in which programs run.
type home struct {
	testing.TB
	dir string
	env []string
}

func newHome(t testing.TB) *home {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return &home{t, t.TempDir(), append(os.Environ(), "CORTEXT_CLI_DB=memory.db", "TZ=UTC")}
}

func (h *home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) command(program string, args ...string) *exec.Cmd {
	if program == "cortext_cli" {
		program = filepath.Join(bin, program)
	}
	cmd := exec.CommandContext(h.Context(), program, args...)
	cmd.Dir, cmd.Env = h.dir, h.env
	return cmd
}

// run returns the stdout of a program that succeeds. Any input comes through a pipe.
func (h *home) run(input []byte, program string, args ...string) []byte {
	h.Helper()
	cmd := h.command(program, args...)
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return out
}

func (h *home) cli(args ...string) []byte {
	h.Helper()
	return h.run(nil, "cortext_cli", args...)
}

func (h *home) ffmpeg(args string) []byte {
	h.Helper()
	return h.run(nil, "ffmpeg", strings.Fields("-nostdin -loglevel error "+args)...)
}

// memories returns all that the store holds, in the order of their IDs.
func (h *home) memories() []cortext.Memory {
	h.Helper()
	return decodeAll[cortext.Memory](h, h.cli("export"))
}

func decodeAll[T any](h *home, lines []byte) (values []T) {
	h.Helper()
	for line := range bytes.Lines(lines) {
		var value T
		h.check(json.Unmarshal(line, &value))
		values = append(values, value)
	}
	return values
}

// An event is a line of --json.
type event struct {
	Offset    float64
	Memory    *cortext.Memory
	Interrupt bool             `json:"should_interrupt"`
	Retrieved []cortext.Memory `json:"retrieved_memory"`
}

// A job is a running cortext_cli, in a process group of its own as in a shell.
type job struct {
	*home
	cmd   *exec.Cmd
	lines chan string // of stdout and stderr
	seen  []string
}

// start returns once the command says that it is ready.
func (h *home) start(stdin io.Reader, args ...string) *job {
	h.Helper()
	j := &job{home: h, cmd: h.command("cortext_cli", args...), lines: make(chan string, 10_000)}
	output, err := j.cmd.StdoutPipe()
	h.check(err)
	j.cmd.Stdin, j.cmd.Stderr, j.cmd.SysProcAttr = stdin, j.cmd.Stdout, &syscall.SysProcAttr{Setpgid: true}
	h.check(j.cmd.Start())
	go func() {
		defer close(j.lines)
		lines := bufio.NewScanner(output)
		for lines.Buffer(nil, 1<<20); lines.Scan(); {
			j.lines <- lines.Text()
		}
	}()
	j.await("Ctrl-C stops")
	return j
}

// await returns the next line that holds some text.
func (j *job) await(text string) string {
	j.Helper()
	for deadline := time.After(patience); ; {
		select {
		case line, more := <-j.lines:
			if j.seen = append(j.seen, line); strings.Contains(line, text) {
				return line
			} else if more {
				continue
			}
		case <-deadline:
		}
		j.Fatalf("no %q in:\n%s", text, strings.Join(j.seen, "\n"))
	}
}

// interrupt presses Ctrl-C, which signals the whole group.
func (j *job) interrupt() {
	j.Helper()
	j.check(syscall.Kill(-j.cmd.Process.Pid, syscall.SIGINT))
	j.wait()
}

// wait expects success, and no process left behind.
func (j *job) wait() {
	j.Helper()
	for line := range j.lines {
		j.seen = append(j.seen, line)
	}
	if err := j.cmd.Wait(); err != nil {
		j.Fatalf("%v:\n%s", err, strings.Join(j.seen, "\n"))
	}
	if syscall.Kill(-j.cmd.Process.Pid, 0) == nil {
		j.Error("a child is still running")
	}
}
