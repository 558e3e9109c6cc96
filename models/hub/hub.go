// Package hub keeps the models that Cortext knows by name in a folder of GGUF files.
//
// Start with [Default] and [Cache.Fetch]. A model that is not in the folder is downloaded from
// Hugging Face, checked against the SHA-256 pinned in catalog.go and converted. Every file gets
// its final name by a rename, so a file that exists is whole and using it takes no lock,
// no network and no permission to write.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// A Cache is a folder of models. It may be shared by any number of goroutines and processes.
type Cache struct {
	// Dir is the folder. It is created when first written to.
	Dir string
	// Endpoint is the address of Hugging Face or a mirror; empty means huggingface.co.
	Endpoint string
	// Offline makes a model that is not in the folder an error, in place of a download.
	Offline bool
	// Patience is how long a download may go without receiving a byte; zero means 30 seconds.
	Patience time.Duration
	// Progress, if set, is told the bytes downloaded so far for the named model.
	// It runs on the goroutine that called Fetch. When a download succeeds, done reaches total.
	Progress func(name string, done, total int64)
}

// Default returns the user's cache: CORTEXT_MODEL_CACHE_DIR, or else cortext/models in the
// platform's cache folder. Like Hugging Face's own clients, it honours HF_ENDPOINT and
// HF_HUB_DOWNLOAD_TIMEOUT. It does not touch the disk.
func Default() (Cache, error) {
	c := Cache{Dir: os.Getenv("CORTEXT_MODEL_CACHE_DIR"), Endpoint: os.Getenv("HF_ENDPOINT")}
	if c.Dir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("no folder for models, set CORTEXT_MODEL_CACHE_DIR: %w", err)
		}
		c.Dir = filepath.Join(dir, "cortext", "models")
	}
	// The variable belongs to other programs too, so a value that we cannot read is not an error.
	if seconds, err := strconv.ParseUint(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 32); err == nil {
		c.Patience = time.Duration(seconds) * time.Second
	}
	return c, nil
}

// Fetch returns the path of the named model's GGUF file, downloading and converting
// the model if the file is not there. A model that is there costs one stat.
func (c Cache) Fetch(ctx context.Context, name string) (string, error) {
	m, ok := find(name)
	if !ok {
		return "", fmt.Errorf("unknown model %q, want %s", name, knownNames())
	}
	return c.fetch(ctx, m)
}

// Cached returns the path of the named model's GGUF file if it is in the cache. It never downloads.
func (c Cache) Cached(name string) (path string, ok bool) {
	m, ok := find(name)
	if path = filepath.Join(c.Dir, m.file); !ok || !present(path) {
		return "", false
	}
	return path, true
}

func (c Cache) fetch(ctx context.Context, m model) (string, error) {
	if c.Offline && !present(filepath.Join(c.Dir, m.file)) {
		return "", fmt.Errorf(`the %s model is not in %s; run "cortext_cli models fetch %s"`, m.name, c.Dir, m.name)
	}
	path, err := c.create(ctx, m.file, func(w io.Writer, scratch string) error {
		if err := c.download(ctx, m, scratch); err != nil {
			return err
		}
		return convert(w, m, scratch)
	})
	switch {
	case err == nil:
		return path, nil
	case ctx.Err() != nil, errors.Is(err, syscall.ENOSPC): // a copy from elsewhere is no remedy
		return "", fmt.Errorf("fetch the %s model: %w", m.name, err)
	default:
		return "", fmt.Errorf(
			`fetch the %s model: %w; to work offline, run "cortext_cli models fetch %s" elsewhere and copy %s into %s`,
			m.name, err, m.name, m.file, c.Dir)
	}
}

// A Status describes a known model and its place in a cache.
type Status struct {
	Name         string `json:"name"`
	Role         string `json:"role"`
	Repository   string `json:"repository"`
	Path         string `json:"path"` // where the GGUF file is, or will be
	DownloadSize int64  `json:"download_bytes"`
	Cached       bool   `json:"cached"`
}

// List describes every known model.
func (c Cache) List() []Status {
	list := make([]Status, len(catalog))
	for i, m := range catalog {
		path := filepath.Join(c.Dir, m.file)
		list[i] = Status{m.name, m.role, m.repository, path, m.downloadSize(), present(path)}
	}
	return list
}
