package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	// defaultPatience outlasts a hiccup on a poor link, yet ends before a person gives up.
	defaultPatience = 30 * time.Second
)

// download puts the verified sources of m in dir.
func (c Cache) download(ctx context.Context, m model, dir string) error {
	endpoint, err := url.Parse(cmp.Or(c.Endpoint, defaultEndpoint))
	if err != nil || endpoint.Host == "" {
		return errors.New("HF_ENDPOINT is not an address such as " + defaultEndpoint)
	}
	var done int64
	advance := func(n int) {
		if done += int64(n); c.Progress != nil {
			c.Progress(m.name, min(done, m.downloadSize()), m.downloadSize())
		}
	}
	for _, s := range m.sources {
		address := endpoint.JoinPath(m.repository, "resolve", m.revision, s.name)
		if err := c.save(ctx, address.String(), filepath.Join(dir, s.name), s, advance); err != nil {
			return fmt.Errorf("download %s from %s: %w", s.name, endpoint.Host, err)
		}
	}
	return nil
}

// save streams address to target and checks that it is s.
func (c Cache) save(ctx context.Context, address, target string, s source, advance func(n int)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := cmp.Or(c.Patience, defaultPatience)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing received for %v", patience)) })
	defer watchdog.Stop()

	body, err := get(ctx, address)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer body.Close()
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	defer file.Close()

	hash := sha256.New()
	received := counter(func(n int) {
		advance(n)
		watchdog.Reset(patience)
	})
	// One byte more than expected shows a wrong file, and an endless one cannot fill the disk.
	n, err := io.Copy(io.MultiWriter(file, hash, received), io.LimitReader(body, s.size+1))
	switch sum := hex.EncodeToString(hash.Sum(nil)); {
	case err != nil:
		return cmp.Or(context.Cause(ctx), err)
	case n < s.size:
		return fmt.Errorf("received %d bytes, want %d", n, s.size)
	case sum != s.sha256:
		return fmt.Errorf("wrong content: SHA-256 starts %.12s, want %.12s", sum, s.sha256)
	}
	return file.Close()
}

func get(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if long, ok := errors.AsType[*url.Error](err); ok {
		err = long.Err // without the address, which after a redirect runs to a thousand characters
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response.Body, nil
}

// A counter is a writer that keeps only the length.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
