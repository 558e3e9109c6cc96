package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/cortext/cortext/cortext"
)

// CMake and the Python package read the header's.
func TestCopiesOfTheVersionAreCurrent(t *testing.T) {
	for file, line := range map[string]string{
		"../ffi/cortext.h":         `#define CORTEXT_VERSION "` + cortext.Version + `"`,
		"../ffi/node/package.json": `"version": "` + cortext.Version + `"`,
	} {
		if text, err := os.ReadFile(file); !strings.Contains(string(text), line) {
			t.Errorf("%s lacks %s: run make version (error: %v)", file, line, err)
		}
	}
}
