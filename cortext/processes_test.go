package cortext

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

const childVariable = "CORTEXT_TEST_CHILD"

// child returns a command that runs the test again in a process of its own,
// where childArgs returns args.
func child(t *testing.T, args ...any) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+fmt.Sprintf("%q"+strings.Repeat(" %v", len(args)-1), args...), "GORACE=atexit_sleep_ms=0")
	return cmd
}

// childArgs reports whether this is a child, and scans a path and further arguments.
func childArgs(t *testing.T, args ...any) bool {
	given, ok := os.LookupEnv(childVariable)
	if _, err := fmt.Sscanf(given, "%q"+strings.Repeat(" %v", len(args)-1), args...); ok && err != nil {
		t.Fatal(err)
	}
	return ok
}

func runChild(t *testing.T, args ...any) {
	if out, err := child(t, args...).CombinedOutput(); err != nil {
		t.Errorf("child %v: %v\n%s", args, err, out)
	}
}

// everything returns all the memories of a store, the newest first.
func everything(t *testing.T, e *Engine) (all []Memory) {
	t.Helper()
	for cursor := ""; ; {
		page, err := e.List(t.Context(), Filter{Scope: ScopeOf("/")}, cursor, maxPage)
		if err != nil {
			t.Fatal(err)
		}
		if all, cursor = append(all, page.Memories...), page.Next; cursor == "" {
			return all
		}
	}
}

// finds reports whether a word search, in any scope, returns a memory that holds it.
func finds(t *testing.T, e *Engine, word string) bool {
	t.Helper()
	result, err := e.Recall(t.Context(), Query{Text: word, Filter: Filter{Scope: ScopeOf("/")}, Mode: ByWords, MinScore: new(0.0)})
	if err != nil {
		t.Errorf("recall %q: %v", word, err)
	}
	return slices.ContainsFunc(result.Hits, func(h Hit) bool { return strings.Contains(h.Text, word) })
}

func TestManyProcessesCreateAndWriteOneFile(t *testing.T) {
	const writers, readers, writes = 16, 4, 12
	var path string
	var n int
	if childArgs(t, &path, &n) {
		_, _ = os.Stdin.Read(make([]byte, 1)) // until the parent lets all go at once
		e, d := openAt(t, path, Options{sizes: tiny}), newDice(n)
		for i := range writes {
			if n >= writers {
				finds(t, e, d.coin())
				continue
			}
			// All write one key as well, whose versions must form one chain.
			word := d.coin()
			receipt := remember(t, e, Note{Text: word, Source: fmt.Sprint(n), Key: strings.Repeat("shared", i%2), NoRevise: i > 0})
			if !finds(t, e, word) {
				t.Errorf("%s is not found after it was written", word)
			}
			if i == writes/2 {
				if _, err := e.Forget(t.Context(), Filter{}, receipt.ID); err != nil {
					t.Error(err)
				}
			}
		}
		return
	}

	path = newPath(t)
	gate, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	var children sync.WaitGroup
	for n := range writers + readers {
		var out bytes.Buffer
		cmd := child(t, path, n)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = gate, &out, &out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		children.Go(func() {
			if err := cmd.Wait(); err != nil {
				t.Errorf("child %d: %v\n%s", n, err, &out)
			}
		})
	}
	release.Close()
	children.Wait()
	if !hasMerged(t, path) {
		t.Error("the writers merged no segments")
	}

	written, current := map[string]int{}, 0
	for _, m := range everything(t, openAt(t, path, Options{})) {
		if written[m.Source]++; m.Key != "" && m.SupersededBy == 0 {
			current++
		}
	}
	for n := range writers {
		if got := written[fmt.Sprint(n)]; got != writes-1 {
			t.Errorf("writer %d has %d memories, want %d", n, got, writes-1)
		}
	}
	if current != 1 {
		t.Errorf("the shared key has %d current versions", current)
	}
}

func TestAnEngineSeesAnothersChangesAtOnce(t *testing.T) {
	path, d := newPath(t), newDice(1)
	reader, writer := openAt(t, path, Options{}), openAt(t, path, Options{sizes: tiny})
	for i := range 60 {
		word := d.coin()
		receipt := remember(t, writer, Note{Text: d.prose(4) + " " + word, NoRevise: true})
		if !finds(t, reader, word) {
			t.Fatalf("write %d is not seen", i)
		}
		if i%4 == 0 {
			if _, err := writer.Forget(t.Context(), Filter{}, receipt.ID); err != nil || finds(t, reader, word) {
				t.Fatalf("forgetting write %d is not seen: error %v", i, err)
			}
		}
	}
}

func TestReadersAreNotBlockedByAWriter(t *testing.T) {
	path := newAddress(t)
	reader := openAt(t, path, Options{})
	remember(t, reader, Note{Text: "The ladder is in the shed."})
	// Reindex reports its progress while it holds the write lock.
	var writer *Engine
	reads := 0
	writer = openAt(t, path, Options{Progress: func(string, int64, int64) {
		for _, e := range []*Engine{reader, writer, openAt(t, path, Options{})} {
			if finds(t, e, "ladder") && len(everything(t, e)) == 1 {
				reads++
			}
		}
	}})
	if err := writer.Reindex(t.Context(), "text"); err != nil || reads != 3 {
		t.Errorf("%d of 3 reads succeeded beside the writer, whose error is %v", reads, err)
	}
}

func TestConcurrentUse(t *testing.T) {
	const workers, rounds = 6, 15
	e := open(t, Options{sizes: tiny})
	var running sync.WaitGroup
	for n := range workers {
		running.Go(func() {
			d, scope := newDice(n), ScopeOf(fmt.Sprint("worker/", n))
			for i := range rounds {
				kept, gone := d.coin(), d.coin()
				receipts, err := e.RememberAll(t.Context(), []Note{{Text: kept, Scope: scope, Key: "k"}, {Text: gone, Scope: scope}})
				if err == nil {
					_, err = e.Forget(t.Context(), Filter{Scope: scope}, receipts[1].ID)
				}
				if err == nil && i == n {
					err = e.Reindex(t.Context(), "")
				}
				if err != nil || !finds(t, e, kept) || finds(t, e, gone) {
					t.Errorf("worker %d, round %d: wrong results, or error %v", n, i, err)
				}
			}
		})
	}
	running.Wait()
	if got := len(everything(t, e)); got != workers*rounds {
		t.Errorf("%d memories remain, want %d", got, workers*rounds)
	}
}
