//go:build unix

// Package pgtest runs a private PostgreSQL server for tests. It needs initdb
// and postgres on the PATH, with pgvector. Start with [Start].
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// A Server listens on a free port of the loopback interface.
type Server struct {
	dir     string
	port    int
	process *exec.Cmd
	stores  atomic.Int64
}

// GuardedRole is the one role that is asked for its password. Whoever needs it creates it.
const GuardedRole = "app"

// nobody runs the server for root, which PostgreSQL refuses.
const nobody = 65534

// Start makes a new cluster and waits until it answers. The caller must call [Server.Stop].
func Start(ctx context.Context) (s *Server, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s = &Server{port: listener.Addr().(*net.TCPAddr).Port}
	if s.dir, err = os.MkdirTemp("", "cortext-postgres"); err == nil && os.Geteuid() == 0 {
		err = os.Chown(s.dir, nobody, nobody)
	}
	if err := errors.Join(err, listener.Close()); err != nil {
		return nil, err
	}
	// A locale other than C shows up any order that depends on the database's.
	initdb := s.command("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en")
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("initdb: %w: %s", err, output), s.Stop())
	}
	rules := "host all " + GuardedRole + " 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"
	if err := os.WriteFile(filepath.Join(s.dir, "data", "pg_hba.conf"), []byte(rules), 0o600); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	if err := s.Restart(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, append(args, "-D", filepath.Join(s.dir, "data"))...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// URL returns that of the server's database.
func (s *Server) URL() string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", s.port)
}

// NewStore returns the URL of a schema that nobody has used.
func (s *Server) NewStore() string {
	return fmt.Sprintf("%s&search_path=store%d", s.URL(), s.stores.Add(1))
}

// Restart starts the server again after [Server.Kill], and waits until it has recovered.
func (s *Server) Restart(ctx context.Context) error {
	var log strings.Builder
	process := s.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", "", "-N", "300")
	process.Stderr = &log
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(ctx, s.URL())
		if err == nil {
			return conn.Close(ctx)
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			err = errors.Join(err, s.end(syscall.SIGQUIT))
			return fmt.Errorf("%w\n%s", err, &log)
		}
	}
}

// Kill crashes the server: each of its processes gets SIGKILL, and the next start recovers from the log. It needs pgrep.
func (s *Server) Kill() error {
	if s.process == nil {
		return nil
	}
	// Each child leads a group of its own. While their parent is stopped it starts none, and their IDs stay theirs.
	stopErr := s.process.Process.Signal(syscall.SIGSTOP)
	children, err := exec.Command("pgrep", "-P", strconv.Itoa(s.process.Process.Pid)).Output()
	for child := range strings.FieldsSeq(string(children)) {
		if id, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(id, syscall.SIGKILL) // it may have ended already
		}
	}
	return errors.Join(stopErr, err, s.end(syscall.SIGKILL))
}

// end returns once the server's last process has closed the log.
func (s *Server) end(signal syscall.Signal) error {
	if s.process == nil {
		return nil
	}
	err := s.process.Process.Signal(signal)
	_ = s.process.Wait()
	s.process = nil
	return err
}

// Stop ends the server, which frees its shared memory, and deletes its files.
func (s *Server) Stop() error { return errors.Join(s.end(syscall.SIGQUIT), os.RemoveAll(s.dir)) }
