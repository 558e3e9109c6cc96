package hub

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	tinyConfig = `{"num_hidden_layers": 1, "hidden_size": 2, "intermediate_size": 2, "num_attention_heads": 1,
		"max_position_embeddings": 8, "type_vocab_size": 2, "layer_norm_eps": 0.5}`
	tinyWordPiece = `{
		"added_tokens": [{"content": "[PAD]"}, {"content": "[UNK]"}, {"content": "[CLS]"}, {"content": "[SEP]"}, {"content": "[MASK]"}],
		"normalizer": {"lowercase": true, "strip_accents": null},
		"model": {"type": "WordPiece", "vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "[MASK]": 4, "bee": 5, "##s": 6}}}`
	tinyUnigram = `{
		"added_tokens": [{"content": "<s>"}, {"content": "<pad>"}, {"content": "</s>"}, {"content": "<unk>"}, {"content": "<mask>"}],
		"normalizer": {"precompiled_charsmap": "AAAAAA=="},
		"model": {"type": "Unigram", "vocab": [["<s>", 0], ["<pad>", 0], ["</s>", 0], ["<unk>", 0], ["▁bee", -0.1], ["<mask>", 0]]}}`
)

// tinyWeights is a checkpoint of one layer. Matrices have 8 rows of 2, and tensor n counts up from 16n.
func tinyWeights(pool pooling) []byte {
	header := map[string]any{"__metadata__": map[string]string{"format": "pt"}}
	var data []byte
	for n, r := range bertRenames(pool, 1) {
		start := len(data)
		for i := range 16 {
			data, _ = binary.Append(data, binary.LittleEndian, float32(16*n+i))
		}
		header[r.from] = map[string]any{"dtype": "F32", "shape": []int{8, 2}, "data_offsets": []int{start, len(data)}}
	}
	text, _ := json.Marshal(header)
	return safetensors(string(text), data)
}

func safetensors(header string, data []byte) []byte {
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), data...)
}

func tinyFiles() map[string][]byte {
	return map[string][]byte{
		configFile: []byte(tinyConfig), tokenizerFile: []byte(tinyWordPiece), weightsFile: tinyWeights(poolMean),
	}
}

func tinyModel() model {
	m := model{name: "tiny", repository: "owner/tiny", revision: "abc", file: "tiny.gguf", converter: convertBERT, pooling: poolMean}
	for _, name := range []string{configFile, tokenizerFile, weightsFile} {
		content := tinyFiles()[name]
		m.sources = append(m.sources, source{name, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256(content))})
	}
	return m
}

// A fault answers a request for the weights in place of the server.
type fault func(w http.ResponseWriter, r *http.Request, content []byte)

// A mirror serves the tiny model. Its fault strikes once.
type mirror struct {
	*httptest.Server
	downloads atomic.Int32 // requests for the weights
}

func newMirror(t *testing.T, f fault) *mirror {
	m, files := new(mirror), tinyFiles()
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch dir, name := path.Split(r.URL.Path); {
		case dir != "/owner/tiny/resolve/abc/":
			http.NotFound(w, r)
		case name == weightsFile && m.downloads.Add(1) == 1 && f != nil:
			f(w, r, files[name])
		default:
			_, _ = w.Write(files[name])
		}
	}))
	t.Cleanup(m.Close)
	return m
}

// hang sends half of the content and then nothing more.
func hang(w http.ResponseWriter, r *http.Request, content []byte) {
	_, _ = w.Write(content[:len(content)/2])
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

// wantContents checks that the cache holds the named files and, locks aside, nothing else.
func wantContents(t *testing.T, c Cache, names ...string) {
	t.Helper()
	var got []string
	err := filepath.WalkDir(c.Dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && path != c.Dir && d.Name() != workDir && !strings.HasSuffix(path, lockSuffix) {
			got = append(got, d.Name())
		}
		return err
	})
	if err != nil || fmt.Sprint(got) != fmt.Sprint(names) {
		t.Errorf("cache holds %v, %v; want %v", got, err, names)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("error is %v, want one line with %q", err, part)
		}
	}
}
