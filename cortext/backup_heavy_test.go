//go:build heavy && unix

package cortext

import (
	"testing"

	"github.com/cortext/cortext/internal/pgtest"
)

func TestABackupGoesFromAFileToPostgreSQLAndBack(t *testing.T) {
	server, err := pgtest.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Stop() })
	e := openAt(t, newPath(t), Options{})
	furnish(t, e)
	want := backedUpOf(t, e)
	for _, address := range []string{server.NewStore(), newPath(t)} {
		restoreAt(t, address, backupOf(t, e, BackupOptions{}), RestoreOptions{})
		e = openAt(t, address, Options{})
		if got := backedUpOf(t, e); got != want {
			t.Errorf("%s differs:\n%s", address, firstDifference(got, want))
		}
	}
}
