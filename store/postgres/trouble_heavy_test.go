//go:build heavy && unix

package postgres

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/store"
)

func openStore(t *testing.T, url string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), url, nil, store.Sizes{})
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func awaitWaiters(t *testing.T, admin *pgx.Conn, count int) {
	t.Helper()
	for waiting := 0; waiting < count; time.Sleep(10 * time.Millisecond) {
		check(t, admin.QueryRow(t.Context(), "SELECT count(*) FROM pg_locks WHERE NOT granted").Scan(&waiting))
	}
}

// As it does during a restore, a repair or a reindex.
func TestWritersThatWaitLeaveConnectionsForReaders(t *testing.T) {
	const connections = 4
	url := server.NewStore()
	node, admin := openStore(t, fmt.Sprint(url, "&pool_max_conns=", connections)), administer(t, url)
	var writers sync.WaitGroup
	defer writers.Wait()
	check(t, openStore(t, url).Update(t.Context(), func(*store.Tx) error {
		for n := range 4 * connections {
			writers.Go(func() {
				if err := node.In(fmt.Sprint(n)).Update(t.Context(), func(*store.Tx) error { return nil }); err != nil {
					t.Error(err)
				}
			})
		}
		awaitWaiters(t, admin, connections-1)
		patient, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		return node.View(patient, func(*store.Tx) error { return nil })
	}))
}

// As one that uploads a long recording, or encodes with a large model.
func TestATransactionAtWorkElsewhereIsNotTakenForDead(t *testing.T) {
	defer func(usual time.Duration) { idlePatience = usual }(idlePatience)
	idlePatience = 3 * time.Second
	check(t, openStore(t, server.NewStore()).Update(t.Context(), func(*store.Tx) error {
		time.Sleep(idlePatience * 3 / 2)
		return nil
	}))
}

func TestACancelledCallDoesNotWaitForASilentServer(t *testing.T) {
	url := server.NewStore()
	s, admin := openStore(t, url), administer(t, url)
	ctx, cancel := context.WithCancel(t.Context())
	var resume *time.Timer
	err := s.View(ctx, func(*store.Tx) error {
		var pid int
		check(t, admin.QueryRow(ctx, "SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction'").Scan(&pid))
		wake := func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
		resume = time.AfterFunc(20*time.Second, wake)
		t.Cleanup(wake)
		cancel()
		return syscall.Kill(pid, syscall.SIGSTOP)
	})
	if waited := !resume.Stop(); waited || !errors.Is(err, context.Canceled) {
		t.Errorf("it waited for the server: %t, error %v", waited, err)
	}
}

func TestACommitThatWasSentIsReportedThoughItsCallIsCancelled(t *testing.T) {
	url := server.NewStore()
	e, admin := engine(t, url), administer(t, url)
	_, err := admin.Exec(t.Context(), `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON memories INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION stall();
		SELECT pg_advisory_lock(1)`)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	outcome := make(chan error)
	go func() {
		_, err := e.Remember(ctx, cortext.Note{Text: "The boiler code is 4711.", NoRevise: true})
		outcome <- err
	}()
	awaitWaiters(t, admin, 1)
	cancel()
	_, err = admin.Exec(t.Context(), "SELECT pg_sleep(0.1), pg_advisory_unlock(1)")
	check(t, errors.Join(err, <-outcome))
}

func TestAFileThatChangesSpoilsNoOtherShardsOriginal(t *testing.T) {
	const content = "the surgery's letter"
	hash, s := fmt.Sprintf("%x", sha256.Sum256([]byte(content))), openStore(t, server.NewStore())
	b, err := bucket.Open(t.Context(), t.TempDir())
	check(t, err)
	defer b.Close()
	s.KeepOutside(b)
	check(t, s.In("home").Update(t.Context(), func(home *store.Tx) error {
		return errors.Join(home.Keep("home", hash, strings.NewReader(content)), s.In("work").Update(t.Context(), func(work *store.Tx) error {
			if err := work.Keep("work", hash, strings.NewReader("another letter")); !errors.Is(err, cortext.ErrInvalid) {
				t.Errorf("keeping a file that has changed: %v", err)
			}
			return nil
		}))
	}))
	check(t, s.In("home").Copy(t.Context(), io.Discard, hash))
	if err := s.In("work").Copy(t.Context(), io.Discard, hash); !errors.Is(err, cortext.ErrNotFound) {
		t.Errorf("the one that was refused: %v", err)
	}
}

// The same IDs and counters then stand for other memories.
func TestAnEngineNoticesThatADumpWasLoaded(t *testing.T) {
	url := server.NewStore()
	remember := func(e *cortext.Engine, text string) {
		_, err := e.Remember(t.Context(), cortext.Note{Text: text})
		check(t, err)
	}
	finds := func(e *cortext.Engine, word string) bool {
		result, err := e.Recall(t.Context(), cortext.Query{Text: word})
		check(t, err)
		return len(result.Hits) > 0 && strings.Contains(result.Hits[0].Text, word)
	}
	e := engine(t, url)
	remember(e, "Bins go out on Monday.")
	dump, err := exec.CommandContext(t.Context(), "pg_dump", "--clean", "--schema", schemaOf(url), server.URL()).Output()
	check(t, err)
	if remember(e, "The boiler code is 4711."); !finds(e, "boiler") {
		t.Fatal("nothing is cached")
	}

	load := exec.CommandContext(t.Context(), "psql", "--set", "ON_ERROR_STOP=1", "--single-transaction", "--file", "-", server.URL())
	load.Stdin = strings.NewReader(string(dump))
	if output, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	remember(engine(t, url), "Bailey is allergic to bees.")
	if stale, err := e.Recall(t.Context(), cortext.Query{Text: "boiler"}); err != nil || len(stale.Hits) > 0 || !finds(e, "bees") {
		t.Errorf("it searches the index that it had: %+v, error %v", stale.Hits, err)
	}
}
