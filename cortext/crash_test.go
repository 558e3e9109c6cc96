//go:build unix

package cortext

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// numbered returns note n of a series. Its content follows from its Source, so
// a torn one shows. Some have several passages, and some supersede others.
func numbered(n int) Note {
	d := newDice(n)
	return Note{
		Text: d.prose(3+oneIn(d, 20, 150)) + " " + d.coin(), Source: fmt.Sprint(n), Key: oneIn(d, 3, "k"),
		Meta: Meta{"padding": strings.Repeat("x", oneIn(d, 4, 9000))}, NoRevise: d.IntN(8) > 0,
	}
}

// A ledger holds whether each numbered note must be in the store or must not.
// One that is not listed may be there or not.
type ledger map[int]bool

func (l ledger) audit(t *testing.T, e *Engine) {
	t.Helper()
	requireSound(t, e)
	present, current := map[int]bool{}, 0
	for _, m := range everything(t, e) {
		var n int
		_, _ = fmt.Sscan(m.Source, &n)
		if want := numbered(n); present[n] || m.Text != want.Text || m.Key != want.Key || m.Meta["padding"] != want.Meta["padding"] {
			t.Fatalf("memory %d is not note %d, once and whole", m.ID, n)
		}
		if present[n] = true; m.Key != "" && m.SupersededBy == 0 {
			current++
		}
	}
	for n, want := range l {
		if present[n] != want {
			t.Fatalf("note %d: present is %t, want %t", n, present[n], want)
		}
	}
	if current > 1 {
		t.Fatalf("the key has %d current versions", current)
	}
}

// churn writes or forgets some notes from number n on, and tells say what is
// "stored", "doomed" and "gone" as soon as it knows. It returns the next number.
func churn(t *testing.T, e *Engine, d dice, n int, say func(event string, n int)) (int, error) {
	if d.IntN(4) == 0 {
		say("doomed", n-1)
		_, err := e.ForgetAll(t.Context(), Filter{Source: fmt.Sprint(n - 1)}, nil)
		if err == nil || errors.Is(err, ErrNotErased) {
			say("gone", n-1)
		}
		return n, err
	}
	if d.IntN(4) == 0 {
		_, err := e.Process(t.Context(), Signal{Note: numbered(n)})
		say(map[bool]string{true: "stored", false: "gone"}[err == nil], n)
		return n + 1, err
	}
	notes := make([]Note, 1+oneIn(d, 4, d.IntN(8)))
	for i := range notes {
		notes[i] = numbered(n + i)
	}
	receipts, err := e.RememberAll(t.Context(), notes)
	for i, r := range receipts {
		say(map[bool]string{true: "stored", false: "gone"}[r.Err == nil], n+i)
	}
	return n + len(notes), err
}

func (l ledger) hear(event string, n int) {
	if l[n] = event == "stored"; event == "doomed" {
		delete(l, n)
	}
}

func TestKilledWriterLosesNothingAcknowledged(t *testing.T) {
	const stores, killsEach = 40, 5
	var path string
	var n int
	if childArgs(t, &path, &n) {
		fmt.Println("opening", -1)
		e, d := openAt(t, path, Options{sizes: tiny}), newDice(n)
		for err := error(nil); ; {
			if n, err = churn(t, e, d, n, func(event string, n int) { fmt.Println(event, n) }); err != nil {
				t.Fatal(err)
			}
		}
	}

	d, merged := newDice(0), false
	remember(t, open(t, Options{}), numbered(0)) // so that no child has to fetch the model
	for s := range stores * effort {
		path, l := newPath(t), ledger{}
		for k := range killsEach {
			// The first kill falls about when the file is being made, the others at work.
			l.listenAndKill(t, path, (s*killsEach+k)*1000+1, 1+min(k, 1)*(1+d.IntN(12)), time.Duration(d.IntN(4000))*time.Microsecond)
			if d.IntN(2) == 0 || k == killsEach-1 { // otherwise the next child has to recover
				e := openAt(t, path, Options{})
				l.audit(t, e)
				if err := e.Close(); err != nil {
					t.Fatal(err)
				}
			}
		}
		merged = merged || hasMerged(t, path)
	}
	if !merged {
		t.Error("no writer lived to merge segments")
	}
}

// listenAndKill kills a child some time after it has said so many lines.
func (l ledger) listenAndKill(t *testing.T, path string, first, lines int, delay time.Duration) {
	cmd := child(t, path, first)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	for said := bufio.NewScanner(out); said.Scan(); {
		var event string
		var n int
		if _, err := fmt.Sscan(said.Text(), &event, &n); err != nil {
			t.Errorf("the child said: %s", said.Text())
		}
		if l.hear(event, n); lines == 1 {
			time.Sleep(delay)
			_ = cmd.Process.Kill()
		}
		lines--
	}
	if _ = cmd.Wait(); cmd.ProcessState.Exited() {
		t.Fatalf("the child ended by itself: %v", cmd.ProcessState)
	}
}

// A limit on the size of files stands in for a full disk, since it takes no
// privilege. It holds for a whole process, so this runs in a child.
func TestFullDiskLosesNothingAcknowledged(t *testing.T) {
	const stores, failuresEach = 10, 20
	var path string
	var seed int
	if !childArgs(t, &path, &seed) {
		merged := false
		for seed := range stores * effort {
			path := newPath(t)
			runChild(t, path, seed)
			merged = merged || hasMerged(t, path)
		}
		if !merged {
			t.Error("no store grew enough to merge segments")
		}
		return
	}

	var roomy syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy); err != nil {
		t.Fatal(err)
	}
	whenFull := func(bytes uint64, work func() error) {
		t.Helper()
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: roomy.Max}); err != nil {
			t.Fatal(err)
		}
		err := work()
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy); err != nil {
			t.Fatal(err)
		}
		requireRefusal(t, err, "the disk is full")
	}
	d, l, n := newDice(seed), ledger{}, 1
	whenFull(d.Uint64N(60_000), func() error {
		_, err := Open(t.Context(), path, Options{})
		return err
	})
	e := openAt(t, path, Options{sizes: tiny})
	remember(t, e, numbered(0))
	for range failuresEach {
		whenFull(d.Uint64N(uint64(e.store.Size(t.Context()))/2), func() (err error) {
			for err == nil {
				n, err = churn(t, e, d, n, l.hear)
			}
			return err
		})
		l.audit(t, e)
		for range 3 { // enough for later failures to meet merged segments
			var err error
			if n, err = churn(t, e, d, n, l.hear); err != nil {
				t.Fatalf("with room again: %v", err)
			}
		}
	}
}

func TestReadOnlyFolderIsRefused(t *testing.T) {
	var folder string
	if childArgs(t, &folder) {
		const nobody = 65534
		if os.Geteuid() == 0 { // who may write anywhere
			if err := syscall.Setuid(nobody); err != nil {
				t.Fatal(err)
			}
		}
		for name, want := range map[string]string{"memory.db": "read-only", "new.db": "permission denied", "new/memory.db": "permission denied"} {
			_, err := Open(t.Context(), filepath.Join(folder, name), Options{})
			requireRefusal(t, err, want)
		}
		return
	}

	path := newPath(t)
	folder = filepath.Dir(path)
	e := openAt(t, path, Options{})
	remember(t, e, numbered(0))
	if err := errors.Join(e.Close(), os.Chmod(path, 0o666), os.Chmod(folder, 0o555), os.Chmod(filepath.Dir(folder), 0o755)); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(folder, 0o700) //nolint:errcheck // removing the folder reports it
	untouched(t, path, func() { runChild(t, folder) })
}

func TestOnlyTheOwnerCanRead(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	made, touched := filepath.Join(t.TempDir(), "new", "memory.db"), newPath(t)
	if err := os.WriteFile(touched, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	modes := map[string]os.FileMode{filepath.Dir(made): 0o700}
	for _, path := range []string{made, touched} {
		remember(t, openAt(t, path, Options{}), numbered(0))
		modes[path], modes[path+"-wal"], modes[path+"-shm"] = 0o600, 0o600, 0o600
	}
	for path, want := range modes {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v, error %v, want mode %v", path, info, err, want)
		}
	}
}
