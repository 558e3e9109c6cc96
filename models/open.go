package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/tokenizer"
)

var errStale = errors.New("packed file is damaged or out of date")

// openBERT returns the network in a GGUF file. It maps the packed form from the cache, making it first if it is
// missing, stale or cut short. If the cache cannot hold it, the packed form stays in memory.
func openBERT(ctx context.Context, cache hub.Cache, ggufPath string) (*bert, error) {
	info, err := os.Stat(ggufPath)
	if err != nil {
		return nil, err
	}
	source := stamp{info.Size(), info.ModTime().UnixNano()}
	name := packedName(cache, ggufPath)
	path := filepath.Join(cache.Dir, name)
	n, err := mapPacked(path, source)
	if err == nil {
		return n, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(path) // if it stays, it is refused again below
	}

	packed := sync.OnceValues(func() ([]byte, error) { return pack(ggufPath, source) })
	_, err = cache.Derive(ctx, name, func(w io.Writer) error {
		data, err := packed()
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	if err == nil {
		if n, err := mapPacked(path, source); err == nil {
			return n, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	data, err := packed()
	if err != nil {
		return nil, err
	}
	return view(data, source)
}

// packedName depends on where the GGUF file is and not on its content, so a new version replaces the old one's packed
// file. A model inside the cache counts by its relative path, which lets the cache move.
func packedName(cache hub.Cache, ggufPath string) string {
	place, err := filepath.Rel(cache.Dir, ggufPath)
	if err != nil || !filepath.IsLocal(place) {
		if place, err = filepath.Abs(ggufPath); err != nil {
			place = ggufPath
		}
	}
	base := strings.TrimSuffix(filepath.Base(ggufPath), ".gguf")
	sum := sha256.Sum256([]byte(place))
	return fmt.Sprintf("%s.%x.v%d.%d.packed", base, sum[:4], packedVersion, tokenizer.Format)
}

func mapPacked(path string, source stamp) (*bert, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	n, err := view(mapping, source)
	if err != nil {
		return nil, errors.Join(err, mapping.Unmap())
	}
	n.mapping = mapping
	return n, nil
}

// view returns the network in the content of a packed file. It reads only the header and the start of the table.
func view(data []byte, source stamp) (*bert, error) {
	h := headerOf(data)
	if h == nil || h.Source != source || h.check() != nil {
		return nil, errStale
	}
	n, size := layOut(*h, data)
	if size != len(data) {
		return nil, errStale
	}
	var err error
	if n.tokenizer, err = tokenizer.Load(n.table); err != nil {
		return nil, err
	}
	if n.tokenizer.Size > n.Vocabulary {
		return nil, fmt.Errorf("%d tokens have only %d embeddings", n.tokenizer.Size, n.Vocabulary)
	}
	return n, nil
}

// close unmaps the weights. Nothing may use the network or its tokenizer from then on.
func (n *bert) close() error {
	if n.mapping == nil {
		return nil
	}
	return n.mapping.Unmap()
}
