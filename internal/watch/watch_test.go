package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangeIsReportedOnceItRests(t *testing.T) {
	name := filepath.Join(t.TempDir(), "log")
	known, size := files{}, 0
	// w writes, r removes and a dot does nothing. Then a look finds a Change, a Removal or nothing.
	const steps, want = "w..ww.wwww.r.w.", ".C...C..C.CR..C"
	var got strings.Builder
	for _, step := range steps {
		var err error
		switch size++; step {
		case 'w':
			err = os.WriteFile(name, make([]byte, size), 0o600)
		case 'r':
			err = os.Remove(name)
		}
		if err != nil {
			t.Fatal(err)
		}
		c := known.look([]string{name}, 2)
		fmt.Fprintf(&got, "%c", ".CR"[len(c.Changed)+2*len(c.Removed)])
	}
	if got.String() != want {
		t.Errorf("got %s, want %s", &got, want)
	}
}
