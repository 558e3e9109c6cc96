//go:build unix

package cli_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A server is a running "serve".
type server struct {
	*process
	URL       string `json:"url"`
	TokenFile string `json:"token_file"`
}

func newServer(t *testing.T, dir string, flags ...string) *server {
	return &server{process: newProcess(t, dir, append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags...)...)}
}

func (s *server) start() *server {
	out, err := s.StdoutPipe()
	must(s.t, err)
	must(s.t, s.Start())
	line, _ := bufio.NewReader(out).ReadBytes('\n')
	if json.Unmarshal(line, s) != nil {
		s.t.Fatalf("serve ended with %v: %s", s.Wait(), s.Stderr)
	}
	return s
}

func (s *server) stop() {
	must(s.t, s.Process.Signal(syscall.SIGTERM))
	must(s.t, s.Wait())
}

// post checks that the reply to the token's holder has a text in it.
func (s *server) post(route, body, want string) {
	s.t.Helper()
	token, err := os.ReadFile(s.TokenFile)
	must(s.t, err)
	req, err := http.NewRequest(http.MethodPost, s.URL+route, strings.NewReader(body))
	must(s.t, err)
	req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	resp, err := http.DefaultClient.Do(req)
	must(s.t, err)
	defer resp.Body.Close()
	if got, _ := io.ReadAll(resp.Body); !strings.Contains(string(got), want) {
		s.t.Errorf("%s gave %s, want %s", route, got, want)
	}
}

func TestServeOpensABrowserWithACode(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "browser"), []byte("#!/bin/sh\necho \"$1\" >new && mv new link\n"), 0o700))
	s := newServer(t, dir, "--open")
	s.Env = append(s.Env, "BROWSER="+filepath.Join(dir, "browser"))
	s.start()
	var link []byte
	for deadline := time.Now().Add(time.Minute); link == nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		link, _ = os.ReadFile(filepath.Join(dir, "link"))
	}
	code := strings.TrimPrefix(strings.TrimSpace(string(link)), s.URL+"/sign-in#")
	s.TokenFile = filepath.Join(dir, s.TokenFile)
	s.post("/v1/session", `{"secret": "`+code+`"}`, "{}")
	s.post("/v1/session", `{"secret": "`+code+`"}`, "unauthorized")
	s.stop()
	if log := fmt.Sprint(s.Stderr); strings.Contains(log, code) {
		t.Errorf("the log holds the code: %s", log)
	}
}

func TestServeReadOnlyInAReadOnlyFolder(t *testing.T) {
	const nobody = 65534
	dir := filepath.Join(bin, "archive") // others may not enter t.TempDir
	must(t, os.Chmod(bin, 0o755))
	must(t, os.MkdirAll(dir, 0o755))
	must(t, newProcess(t, dir, "remember", "The boiler was serviced.").Run())
	must(t, os.Chmod(filepath.Join(dir, "memory.db"), 0o644))
	must(t, os.Chmod(dir, 0o555))

	s := newServer(t, dir, "--read-only")
	if os.Geteuid() == 0 { // who may write anywhere
		s.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	s.start().post("/v1/list", "", "boiler")
	s.post("/v1/forget", `{"ids": [1]}`, "read-only")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}

	// It has no way to follow a writer, and must not answer from the past.
	must(t, os.Chmod(dir, 0o755))
	must(t, newProcess(t, dir, "forget", "1").Run())
	s.post("/v1/list", "", "has been written since")
	s.stop()
	if _, err := os.Stat(s.TokenFile); err == nil {
		t.Error("the token outlasts the server")
	}
}
