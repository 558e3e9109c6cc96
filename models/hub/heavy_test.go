//go:build heavy

package hub

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// converted pins each cached file. Stores recognise their model by its content and caches by its
// name, so a change to the conversion takes a new name in the catalog, not just a new sum here.
var converted = map[string]string{
	"all-MiniLM-L6-v2-v1-f16.gguf":                      "e0e74c2f48a8dce2d7b2decbe1854a14e18eb86a9ebbfdecf93bf92542d0347a",
	"paraphrase-multilingual-MiniLM-L12-v2-v1-f16.gguf": "b60f9a99e3af2922c91b912b2ccb1b4053c4bf230131670a46a86401eed5e889",
	"revision-judge-9d05f818-v1-f16.gguf":               "a9fc3bd3d8403c7b73521c1a642849b43e612150a7a7dcfcfcd63b37b2dd40d5",
	"siglip-base-patch16-224-v1-f16.gguf":               "f0cb58343161d63961a76fd22fee450410d7b7f4d9bd895b087c193338fa4dc6",
	"whisper-tiny-v1-f16.gguf":                          "79db661f57fda9cab7c378b2ff449131f43858200cb426c8d85d3bf67c65ab04",
	"whisper-base-v1-f16.gguf":                          "7ebab2946461ea583ce786cd9592ec6afcf4e874e1d4a03b2e31a91bea084892",
	"whisper-small-v1-f16.gguf":                         "41a7f915a0ef83bc0ae9d6c08ceb9833ee6ae886c29f64552e19c3a241fc7786",
}

func TestRealModelsConvertToPinnedBytes(t *testing.T) {
	for _, m := range catalog {
		t.Run(m.name, func(t *testing.T) {
			c, err := Default()
			if err != nil {
				t.Fatal(err)
			}
			c.Dir = t.TempDir()
			path, err := c.Fetch(t.Context(), m.name)
			if err != nil {
				t.Fatal(err)
			}
			file, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			hash := sha256.New()
			if _, err := io.Copy(hash, file); err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprintf("%x", hash.Sum(nil)), converted[filepath.Base(path)]; got != want {
				t.Errorf("%s has SHA-256 %s, want %s", filepath.Base(path), got, want)
			}
		})
	}
}
