package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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

// A network is a view of a packed file. It embeds [packed], and is safe for concurrent use between open and close.
type network interface {
	file() *packed
	// describe reads from a GGUF file what fixes the packed file's size: the shape, and the tokenizer's table if any.
	describe(p *packer) (shape, []byte)
	// sections carves the network's slices.
	sections(c *carver)
	// fill writes the weights through those slices.
	fill(p *packer)
	// load prepares a filled network for use. It should be cheap.
	load() error
}

// packed is what every network has.
type packed struct {
	header
	table   []byte    // the tokenizer's
	mapping mmap.MMap // nil if packed in memory
}

func (p *packed) file() *packed { return p }

func (*packed) load() error { return nil }

// close unmaps the weights. Nothing may use the network or its tokenizer from then on.
func (p *packed) close() error {
	if p.mapping == nil {
		return nil
	}
	return p.mapping.Unmap()
}

// open makes n the network in a GGUF file; where the file holds several, part tells them apart. It maps the packed form
// from the cache, making it first if it is missing, stale or cut short. If the cache cannot hold it, the packed form
// stays in memory.
func open(ctx context.Context, n network, cache hub.Cache, ggufPath, part string) error {
	info, err := os.Stat(ggufPath)
	if err != nil {
		return err
	}
	source := stamp{info.Size(), info.ModTime().UnixNano()}
	name := packedName(cache, ggufPath, part)
	path := filepath.Join(cache.Dir, name)
	if err = mapPacked(n, path, source); err == nil {
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(path) // if it stays, it is refused again below
	}

	content := sync.OnceValues(func() ([]byte, error) { return pack(n, ggufPath, source) })
	_, err = derive(ctx, cache, name, content)
	if err == nil && mapPacked(n, path, source) == nil {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	data, err := content()
	if err != nil {
		return err
	}
	return view(n, data, source)
}

// packedName depends on where the GGUF file is and not on its content, so a new version replaces the old one's packed
// file. A model inside the cache counts by its relative path, which lets the cache move.
func packedName(cache hub.Cache, ggufPath, part string) string {
	place, err := filepath.Rel(cache.Dir, ggufPath)
	if err != nil || !filepath.IsLocal(place) {
		if place, err = filepath.Abs(ggufPath); err != nil {
			place = ggufPath
		}
	}
	base := strings.TrimSuffix(filepath.Base(ggufPath), ".gguf")
	if part != "" {
		base += "." + part
	}
	sum := sha256.Sum256([]byte(place))
	return fmt.Sprintf("%s.%x.v%d.%d.packed", base, sum[:4], packedVersion, tokenizer.Format)
}

func mapPacked(n network, path string, source stamp) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	if err := view(n, mapping, source); err != nil {
		return errors.Join(err, mapping.Unmap())
	}
	n.file().mapping = mapping
	return nil
}

// view makes n the network in the content of a packed file. It reads only the header and the start of the table.
func view(n network, data []byte, source stamp) error {
	h := headerOf(data)
	if h == nil || h.Source != source || h.check() != nil || layOut(n, *h, data) != len(data) {
		return errStale
	}
	return n.load()
}

// loadTokenizer returns the tokenizer in the table.
func (p *packed) loadTokenizer() (*tokenizer.Tokenizer, error) {
	t, err := tokenizer.Load(p.table)
	if err == nil && t.Size > p.Vocabulary {
		err = fmt.Errorf("%d tokens have only %d embeddings", t.Size, p.Vocabulary)
	}
	return t, err
}
