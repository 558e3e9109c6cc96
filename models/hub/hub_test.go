package hub

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/cortext/cortext/models/gguf"
)

// childVariable turns the test binary into a process that fetches the tiny model.
const childVariable = "CORTEXT_TEST_FETCH"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	c, err := Default()
	if err == nil {
		_, err = c.fetch(context.Background(), tinyModel())
	}
	if err != nil {
		panic(err)
	}
}

func startChild(t *testing.T, c Cache) *exec.Cmd {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), childVariable+"=1", "CORTEXT_MODEL_CACHE_DIR="+c.Dir, "HF_ENDPOINT="+c.Endpoint)
	child.Stderr = os.Stderr
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	return child
}

func mustFetch(t *testing.T, c Cache) {
	t.Helper()
	path, err := c.fetch(t.Context(), tinyModel())
	if err != nil {
		t.Error(err)
		return
	}
	f, err := gguf.Open(path)
	if err == nil {
		err = f.Close()
	}
	if err != nil {
		t.Error(err)
	}
}

func TestFetchDownloadsOnce(t *testing.T) {
	server := newMirror(t, nil)
	var last int64
	c := Cache{Dir: filepath.Join(t.TempDir(), "new", "folder"), Endpoint: server.URL + "/"}
	c.Progress = func(what string, done, total int64) {
		if what != "tiny" || done < last || total != tinyModel().downloadSize() {
			t.Errorf("progress %q %d/%d after %d", what, done, total, last)
		}
		last = done
	}
	mustFetch(t, c)
	mustFetch(t, c)
	if n := server.downloads.Load(); n != 1 || last != tinyModel().downloadSize() {
		t.Errorf("%d downloads, progress ended at %d", n, last)
	}
	wantContents(t, c, "tiny.gguf")
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	for want, f := range map[string]fault{
		"server answered 503": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.WriteHeader(http.StatusServiceUnavailable)
		},
		"received 10 bytes": func(w http.ResponseWriter, _ *http.Request, content []byte) { _, _ = w.Write(content[:10]) },
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request, content []byte) {
			w.Header().Set("Content-Length", strconv.Itoa(len(content)))
			_, _ = w.Write(content[:10])
		},
		"SHA-256 starts": func(w http.ResponseWriter, _ *http.Request, content []byte) {
			wrong := bytes.Clone(content)
			wrong[len(wrong)-1] ^= 1
			_, _ = w.Write(wrong)
		},
		"wrong content": func(w http.ResponseWriter, _ *http.Request, content []byte) {
			for err := error(nil); err == nil; {
				_, err = w.Write(content)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			c := Cache{Dir: t.TempDir(), Endpoint: newMirror(t, f).URL}
			_, err := c.fetch(t.Context(), tinyModel())
			wantError(t, err, weightsFile, want)
			wantContents(t, c)
			mustFetch(t, c)
		})
	}
}

func TestStalledDownloadStops(t *testing.T) {
	silent := func(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() }
	for _, f := range []fault{silent, hang} {
		c := Cache{Dir: t.TempDir(), Endpoint: newMirror(t, f).URL, Patience: 100 * time.Millisecond}
		_, err := c.fetch(t.Context(), tinyModel())
		wantError(t, err, "nothing received for 100ms")
		wantContents(t, c)
	}
}

func TestCancelledDownloadStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := newMirror(t, func(w http.ResponseWriter, r *http.Request, content []byte) {
		cancel()
		hang(w, r, content)
	})
	c := Cache{Dir: t.TempDir(), Endpoint: server.URL}
	if _, err := c.fetch(ctx, tinyModel()); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v, want cancellation", err)
	}
	wantContents(t, c)
}

func TestManyAtOnceShareOneDownload(t *testing.T) {
	server := newMirror(t, func(w http.ResponseWriter, _ *http.Request, content []byte) {
		time.Sleep(200 * time.Millisecond) // lets the others arrive
		_, _ = w.Write(content)
	})
	c := Cache{Dir: t.TempDir(), Endpoint: server.URL}
	var group sync.WaitGroup
	for range 3 {
		child := startChild(t, c)
		group.Go(func() {
			if err := child.Wait(); err != nil {
				t.Error(err)
			}
		})
		group.Go(func() { mustFetch(t, c) })
	}
	group.Wait()
	if n := server.downloads.Load(); n != 1 {
		t.Errorf("%d downloads, want 1", n)
	}
	wantContents(t, c, "tiny.gguf")
}

func TestKilledDownloadIsSweptUp(t *testing.T) {
	started := make(chan struct{})
	server := newMirror(t, func(w http.ResponseWriter, r *http.Request, content []byte) {
		close(started)
		hang(w, r, content)
	})
	c := Cache{Dir: t.TempDir(), Endpoint: server.URL}
	child := startChild(t, c)
	<-started
	mustDerive(t, c, "during")
	if !present(filepath.Join(c.Dir, workDir, "tiny.gguf", "scratch", configFile)) {
		t.Error("a live download was swept away")
	}
	if err := child.Process.Kill(); err != nil || child.Wait() == nil {
		t.Fatalf("the child was not killed: %v", err)
	}
	mustDerive(t, c, "later")
	wantContents(t, c, "during", "later")
	mustFetch(t, c)
}

func TestOfflineFolder(t *testing.T) {
	cut := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer cut.Close()
	c := Cache{Dir: t.TempDir(), Endpoint: cut.URL}
	text := c.List()[0]
	_, err := c.Fetch(t.Context(), Text)
	wantError(t, err, "cortext_cli models fetch text", "copy "+filepath.Base(text.Path)+" into "+c.Dir)

	// Do as the error says, in a folder that is then read-only.
	if err := errors.Join(
		os.RemoveAll(filepath.Join(c.Dir, workDir)), os.WriteFile(text.Path, []byte("GGUF"), 0o400), os.Chmod(c.Dir, 0o500),
	); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(c.Dir, 0o700) }()
	if path, err := c.Fetch(t.Context(), Text); path != text.Path || err != nil {
		t.Errorf("Fetch = %q, %v; want %q", path, err, text.Path)
	}
	// Permissions do not bind root, so look too.
	if entries, err := os.ReadDir(c.Dir); len(entries) != 1 {
		t.Errorf("the folder was written to: %v, %v", entries, err)
	}
	for _, status := range c.List() {
		if status.Cached != (status.Name == Text) || !Known(status.Name) {
			t.Errorf("listed %+v", status)
		}
	}
}

func TestBadRequests(t *testing.T) {
	_, err := Cache{Dir: t.TempDir()}.Fetch(t.Context(), "bert")
	wantError(t, err, `unknown model "bert", want one of text, multilingual, judge`)
	_, err = Cache{Dir: t.TempDir(), Endpoint: "no scheme"}.Fetch(t.Context(), Text)
	wantError(t, err, "HF_ENDPOINT is not an address")
}

func TestDefault(t *testing.T) {
	t.Setenv("CORTEXT_MODEL_CACHE_DIR", "here")
	t.Setenv("HF_ENDPOINT", "https://mirror.example")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "90")
	if c, err := Default(); err != nil || c.Dir != "here" || c.Endpoint != "https://mirror.example" || c.Patience != 90*time.Second {
		t.Errorf("Default = %+v, %v", c, err)
	}
	t.Setenv("CORTEXT_MODEL_CACHE_DIR", "")
	user, userErr := os.UserCacheDir()
	if c, err := Default(); (err == nil) != (userErr == nil) || err == nil && c.Dir != filepath.Join(user, "cortext", "models") {
		t.Errorf("Default = %+v, %v", c, err)
	}
}
