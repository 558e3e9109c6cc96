//go:build unix

package cortext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// fittingKey returns the number of the key, up to 2, that a store has.
func fittingKey(path string) int {
	return max(0, slices.IndexFunc([]int{0, 1, 2}, func(n int) bool { return CheckKey(path, keyNumber(n)) == nil }))
}

func isOtherKey(err error) bool {
	return errors.Is(err, ErrNoKey) || errors.Is(err, ErrWrongKey) || errors.Is(err, ErrNotEncrypted)
}

func TestKilledWriterOfAnEncryptedStoreLosesNothing(t *testing.T) {
	var path string
	var n int
	o := Options{Key: keyNumber(1), sizes: tiny}
	if childArgs(t, &path, &n) {
		fmt.Println("opening", -1)
		e, d := openAt(t, path, o), newDice(n)
		for err := error(nil); ; {
			if n, err = churn(t, e, d, n, func(event string, n int) { fmt.Println(event, n) }); err != nil {
				t.Fatal(err)
			}
		}
	}
	d := newDice(0)
	remember(t, open(t, Options{}), numbered(0)) // so that no child has to fetch the model
	for range 8 * effort {
		path, l := filePath(t), ledger{}
		for k := range 4 { // the first kill falls about when the file is being made
			l.listenAndKill(t, path, k*1000+1, 1+min(k, 1)*(1+d.IntN(12)), time.Duration(d.IntN(4000))*time.Microsecond)
			if k == 0 {
				continue
			}
			if _, err := Open(t.Context(), path, Options{}); !errors.Is(err, ErrNoKey) { // which must not harm the log
				t.Fatalf("without the key: %v", err)
			}
		}
		l.audit(t, openAt(t, path, o))
	}
}

func TestProcessesThatMakeAnEncryptedStoreTogetherAgreeOnItsSalt(t *testing.T) {
	var path string
	var n int
	if childArgs(t, &path, &n) {
		remember(t, openAt(t, path, Options{Key: keyNumber(1)}), numbered(n))
		return
	}
	for range 4 * effort {
		path, l := filePath(t), ledger{}
		var children sync.WaitGroup
		for n := range 4 {
			l[n] = true
			children.Go(func() { runChild(t, path, n) })
		}
		children.Wait()
		l.audit(t, openAt(t, path, Options{Key: keyNumber(1)}))
	}
}

func TestKilledRekeyingLosesNothingAndLeavesNothing(t *testing.T) {
	var path string
	var unused int
	if childArgs(t, &path, &unused) {
		for n := fittingKey(path); ; n = (n + 1) % 3 {
			fmt.Println("rekeying", -1)
			rekey(t, path, Options{Key: keyNumber(n)}, keyNumber((n+1)%3))
		}
	}
	path, d, l, n := filePath(t), newDice(0), ledger{}, 1
	interrupted := false
	for kills := 0; kills < 30*effort || !interrupted; kills++ {
		key := keyNumber(fittingKey(path))
		e := openAt(t, path, Options{Key: key, sizes: tiny})
		l.audit(t, e)
		remember(t, e, numbered(n))
		l[n], n = true, n+1
		closeEngine(t, e)
		for name, content := range beside(t, path) {
			if name != "" && content != "" || key != nil && strings.Contains(content, "padding") {
				t.Fatalf("memory.db%s is left, or shows text", name)
			}
		}
		l.listenAndKill(t, path, 0, 1+d.IntN(3), time.Duration(d.IntN(20_000))*time.Microsecond)
		_, left := beside(t, path)["-rekey"]
		interrupted = interrupted || left
	}
}

// Writers come and go as hooks do, with whichever key fits, while two others keep changing it.
func TestRekeyingLosesNoWriteOfOthers(t *testing.T) {
	const writers, each = 3, 12
	var path string
	var first int
	if childArgs(t, &path, &first) {
		for n := first; n < first+each*effort; time.Sleep(20 * time.Millisecond) {
			used := fittingKey(path)
			e, err := Open(t.Context(), path, Options{Key: keyNumber(used)})
			if isOtherKey(err) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			remember(t, e, numbered(n))
			closeEngine(t, e)
			for n++; n%3 == 0 && fittingKey(path) == used; { // or they might never leave a gap
				time.Sleep(time.Millisecond)
			}
		}
		return
	}
	path, l := filePath(t), ledger{0: true}
	e := openAt(t, path, Options{})
	remember(t, e, numbered(0))
	closeEngine(t, e)
	var writing, rekeying sync.WaitGroup
	done := make(chan struct{})
	for w := range writers {
		first := 1 + w*each*effort
		for n := range each * effort {
			l[first+n] = true
		}
		writing.Go(func() { runChild(t, path, first) })
	}
	for range 2 {
		rekeying.Go(func() {
			for {
				n := fittingKey(path)
				err := Rekey(t.Context(), path, Options{Key: keyNumber(n)}, keyNumber((n+1)%3))
				if err != nil && !isOtherKey(err) && !errors.Is(err, ErrInUse) {
					t.Error(err)
				}
				select {
				case <-done:
					return
				case <-time.After(15 * time.Millisecond):
				}
			}
		})
	}
	writing.Wait()
	close(done)
	rekeying.Wait()
	l.audit(t, openAt(t, path, Options{Key: keyNumber(fittingKey(path))}))
}

func TestEncryptingOverwritesTheOldFileButNotAHardLink(t *testing.T) {
	for _, linked := range []bool{false, true} {
		path := filePath(t)
		e := openAt(t, path, Options{})
		remember(t, e, Note{Text: "A quokka."})
		closeEngine(t, e)
		alias := filepath.Join(t.TempDir(), "alias")
		old, err := os.Open(path)
		if err = errors.Join(err, os.Symlink(path, alias), os.Chmod(path, 0o640)); err == nil && linked {
			err = os.Link(path, alias+"-hard")
		}
		if err != nil {
			t.Fatal(err)
		}
		rekey(t, alias, Options{}, keyNumber(1))
		content, err := io.ReadAll(old)
		if old.Close(); err != nil || bytes.Contains(content, []byte("quokka")) != linked {
			t.Errorf("linked %t: the old file is not as it should be, error %v", linked, err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o640 || fittingKey(path) != 1 {
			t.Errorf("the store is %+v, error %v", info, err)
		}
	}
}

func TestAFullDiskStopsRekeyingAndWritingCleanly(t *testing.T) {
	var path string
	if !childArgs(t, &path) {
		runChild(t, filePath(t))
		return
	}
	o := Options{Key: keyNumber(1)}
	e := openAt(t, path, o)
	remember(t, e, numbered(0))
	closeEngine(t, e)
	before := beside(t, path)
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)
	if limit.Cur = 60_000; err != nil || syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit) != nil {
		t.Fatal("cannot limit the size of files")
	}
	requireRefusal(t, Rekey(t.Context(), path, o, nil), "the disk is full")
	if after := beside(t, path); len(after) != 1 || after[""] != before[""] {
		t.Errorf("%d files are left, or the store has changed", len(after))
	}
	e = openAt(t, path, o)
	for n := 1; err == nil; n++ {
		_, err = e.Remember(t.Context(), numbered(n))
	}
	requireRefusal(t, err, "the disk is full")
}

func TestAnEncryptedStoreIsReadInAReadOnlyFolder(t *testing.T) {
	var path string
	if childArgs(t, &path) {
		const nobody = 65534
		if os.Geteuid() == 0 && syscall.Setuid(nobody) != nil {
			t.Fatal("root may write anywhere")
		}
		if all := everything(t, openAt(t, path, Options{Key: keyNumber(1), ReadOnly: true})); len(all) != 1 {
			t.Errorf("found %v", all)
		}
		return
	}
	path = filePath(t)
	folder, e := filepath.Dir(path), openAt(t, path, Options{Key: keyNumber(1)})
	remember(t, e, numbered(0))
	if err := errors.Join(e.Close(), os.Chmod(path, 0o444), os.Chmod(folder, 0o555), os.Chmod(filepath.Dir(folder), 0o755)); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(folder, 0o700) //nolint:errcheck // removing the folder reports it
	runChild(t, path)
}
