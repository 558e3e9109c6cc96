package storetest_test

import (
	"path/filepath"
	"testing"

	"github.com/cortext/cortext/storetest"
)

func TestSQLite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) string { return filepath.Join(t.TempDir(), "memory.db") })
}
