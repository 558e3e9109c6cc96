//go:build unix

package cli_test

import (
	"strings"
	"testing"
	"time"
)

func TestServeKeepsInSync(t *testing.T) {
	dir := t.TempDir()
	s := newServer(t, dir, "--sync", "shared", "--sync-every", "1s").start()
	defer s.stop()
	must(t, newProcess(t, dir, "--db", "phone.db", "remember", "The ladder is in the shed.").Run())
	must(t, newProcess(t, dir, "--db", "phone.db", "sync", "shared").Run())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		listed, err := newProcess(t, dir, "list").Output()
		if must(t, err); strings.Contains(string(listed), "ladder") {
			return
		}
	}
	t.Fatal("the server's store never got the phone's memory")
}
