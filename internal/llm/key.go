package llm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
)

const (
	defaultKeyVariable = "CORTEXT_LLM_KEY"
	maxKeyBytes        = 8 << 10
	// shortestSecret tells a key from the word that a local server takes in place of one.
	shortestSecret = 12
)

// key returns the key, or "" if none is set. Its errors name neither the file
// nor the variable, in case the key itself was given as one of them.
func (e Endpoint) key() (key string, err error) {
	if e.KeyFile != "" {
		if key, err = readKey(e.KeyFile); err != nil {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				err = failure.Err
			}
			return "", fmt.Errorf("the key file: %w", err)
		}
	} else {
		key = os.Getenv(cmp.Or(e.KeyVariable, defaultKeyVariable))
	}
	switch key = strings.TrimSpace(strings.TrimPrefix(key, "\ufeff")); {
	case key == "" && cmp.Or(e.KeyFile, e.KeyVariable) != "":
		return "", errors.New("the key's file or variable is empty")
	case len(key) > maxKeyBytes || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New("the key must be one word in ASCII")
	}
	return key, nil
}

func readKey(path string) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a plain file")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows": // which has no such bits
		return "", fmt.Errorf("its mode is %04o, and must be 0600", info.Mode().Perm())
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	key, err := io.ReadAll(io.LimitReader(f, 2*maxKeyBytes))
	return string(key), err
}
