//go:build unix

package cli_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestServeTakesBackupsAndReportsOnThem(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "backups"), nil, 0o600)) // in the way of the folder
	s := newServer(t, dir, "--backup", "backups", "--backup-every", "1s").start()
	defer s.stop()
	token, err := os.ReadFile(filepath.Join(dir, s.TokenFile))
	must(t, err)
	awaitMetrics := func(absent string) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			req, err := http.NewRequest(http.MethodGet, s.URL+"/metrics", nil)
			must(t, err)
			req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
			resp, err := http.DefaultClient.Do(req)
			must(t, err)
			metrics, _ := io.ReadAll(resp.Body)
			if resp.Body.Close(); strings.Contains(string(metrics), "cortext_backup_") && !strings.Contains(string(metrics), absent) {
				return
			}
		}
		t.Fatalf("the metrics still have %q", absent)
	}
	awaitMetrics("cortext_backup_failures 0\n")
	must(t, os.Remove(filepath.Join(dir, "backups")))
	awaitMetrics("cortext_backup_newest_seconds 0\n")
	must(t, newProcess(t, dir, "restore", "--verify", "backups").Run())
}
