package models

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cortext/cortext/models/hub"
)

// packedFile returns the path of the only packed file in a cache.
func packedFile(t *testing.T, cache hub.Cache) string {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join(cache.Dir, "*.packed")))
	if len(paths) != 1 {
		t.Fatalf("packed files are %q, want one", paths)
	}
	return paths[0]
}

// encodeOnce opens a model, closes it, and returns a vector and whether the weights were mapped.
func encodeOnce(t *testing.T, cache hub.Cache, path string) (vector []float32, mapped bool) {
	t.Helper()
	e := openEncoder(t, cache, path, 1)
	defer e.Close()
	return vectorOf(t, e, "words"), e.network.mapping != nil
}

func TestPackedFileIsReusedWhenTheCacheMoves(t *testing.T) {
	cache, path := smallestModel().write(t)
	encodeOnce(t, cache, path)
	moved := hub.Cache{Dir: filepath.Join(t.TempDir(), "moved")}
	must(0, os.Rename(cache.Dir, moved.Dir))
	before := must(os.Stat(packedFile(t, moved)))
	_, mapped := encodeOnce(t, moved, filepath.Join(moved.Dir, filepath.Base(path)))
	if after := must(os.Stat(packedFile(t, moved))); !mapped || !after.ModTime().Equal(before.ModTime()) {
		t.Error("the model was packed again")
	}
}

func TestDamagedPackedFileIsRebuilt(t *testing.T) {
	cache, path := smallestModel().write(t)
	want, _ := encodeOnce(t, cache, path)
	whole := must(os.ReadFile(packedFile(t, cache)))
	for _, damaged := range [][]byte{nil, whole[:10], whole[:len(whole)-1], slices.Concat(whole, whole), make([]byte, len(whole))} {
		must(0, os.WriteFile(packedFile(t, cache), damaged, 0o600))
		got, mapped := encodeOnce(t, cache, path)
		if !mapped || !slices.Equal(got, want) || !slices.Equal(must(os.ReadFile(packedFile(t, cache))), whole) {
			t.Errorf("a damaged file of %d bytes was not rebuilt", len(damaged))
		}
	}
}

func TestChangedModelReplacesItsPackedFile(t *testing.T) {
	m := smallestModel()
	cache, path := m.write(t)
	encodeOnce(t, cache, path)
	m.tensors["blk.0.layer_output_norm.bias"][0][0] = 9
	must(0, os.WriteFile(path, m.bytes(), 0o600))
	must(0, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))) // the clock may not have ticked
	if got, _ := encodeOnce(t, cache, path); !slices.Equal(got, vectorOf(t, m.open(t, 1), "words")) {
		t.Error("the old weights were used")
	}
	packedFile(t, cache)
}

func TestUnwritableCachePacksInMemory(t *testing.T) {
	cache, path := smallestModel().write(t)
	want, _ := encodeOnce(t, cache, path)
	// No folder can be made inside a file, even by a user whom permissions do not bind.
	got, mapped := encodeOnce(t, hub.Cache{Dir: filepath.Join(path, "cache")}, path)
	if mapped || !slices.Equal(got, want) {
		t.Errorf("mapped is %t, and the vector is %v, want %v", mapped, got, want)
	}
}

func TestOpeningTogether(t *testing.T) {
	cache, path := smallestModel().write(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if e, err := OpenEncoder(t.Context(), cache, path, 1); err != nil || e.Close() != nil {
				t.Error("open or close failed:", err)
			}
		})
	}
	group.Wait()
	packedFile(t, cache)
}

func TestOpenErrors(t *testing.T) {
	cache, path := smallestModel().write(t)
	if _, err := OpenEncoder(t.Context(), cache, path+".absent", 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v", err)
	}
	if _, err := OpenEncoder(t.Context(), cache, path, -1); err == nil {
		t.Error("negative threads: no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := OpenEncoder(ctx, cache, path, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestFingerprintFollowsContent(t *testing.T) {
	fingerprint := func(change func(*tinyModel)) string {
		m := smallestModel()
		change(m)
		return m.open(t, 1).Fingerprint()
	}
	original := fingerprint(func(*tinyModel) {})
	if fingerprint(func(m *tinyModel) { m.metadata["general.name"] = "renamed" }) != original {
		t.Error("the name changed the fingerprint")
	}
	for what, change := range map[string]func(*tinyModel){
		"a weight": func(m *tinyModel) { m.tensors["blk.0.ffn_down.weight"][63][63] += 1e-6 },
		"a token":  func(m *tinyModel) { m.metadata["tokenizer.ggml.tokens"].([]string)[3] = "▁!" },
		"pooling":  func(m *tinyModel) { m.metadata["bert.pooling_type"] = uint32(poolCLS) },
	} {
		if fingerprint(change) == original {
			t.Errorf("%s did not change the fingerprint", what)
		}
	}
}

// Stores pin this value, so a change to it locks users out of their memories until they reindex.
func TestTextModelFingerprintIsStable(t *testing.T) {
	const want = "d5543f4d5135f4f0c26f0e40ce0b1e976a61689f8bdbcff20a32ddcd4326a492"
	if e, _ := realEncoder(t, hub.Text, 1); e.Fingerprint() != want {
		t.Errorf("got %s, want %s", e.Fingerprint(), want)
	}
}

// FuzzDamage overwrites part of a GGUF file, and of its packed form. Any result will do but a crash.
func FuzzDamage(f *testing.F) {
	model := smallestModel()
	_, path := model.write(f)
	content := model.bytes()
	source := stamp{Size: int64(len(content))}
	packed := must(pack(new(bert), path, source))
	for at := uint(0); at < 400; at += 12 {
		f.Add(at, []byte{0xff, 0xff, 0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		damage := func(data []byte) []byte {
			data = slices.Clone(data)
			copy(data[at%uint(len(data)):], patch)
			return data
		}
		path := filepath.Join(t.TempDir(), "damaged.gguf")
		must(0, os.WriteFile(path, damage(content), 0o600))
		repacked, _ := pack(new(bert), path, source)
		for _, data := range [][]byte{repacked, damage(packed)} {
			if n := new(bert); view(n, data, source) == nil && n.Positions >= passageTokens {
				_, _ = (&Encoder{network: n, threads: 1}).Encode(t.Context(), []string{"some words."})
			}
		}
	})
}
