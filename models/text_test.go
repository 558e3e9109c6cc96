package models

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestWithoutLlama(t *testing.T) {
	cache, path := newTinyModel(48, 64, 2, 1).write(t)
	if _, err := OpenText(t.Context(), cache, path, 1, 0); !errors.Is(err, ErrNoLlama) || !strings.Contains(err.Error(), "multiple of 64") {
		t.Errorf("with a model that our kernels refuse: got %v", err)
	}
	m := smallestModel()
	cache, path = m.write(t)
	if _, err := OpenText(t.Context(), cache, path, 1, 1); !errors.Is(err, ErrNoLlama) {
		t.Errorf("with GPU layers: got %v", err)
	}
	m.metadata["general.architecture"] = "llama"
	cache, path = m.write(t)
	if _, err := OpenText(t.Context(), cache, path, 1, 0); errors.Is(err, ErrNoLlama) || !strings.Contains(fmt.Sprint(err), "not an embedding model") {
		t.Errorf("with a model that no build could use: got %v", err)
	}
}
