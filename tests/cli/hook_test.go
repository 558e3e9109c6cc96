//go:build unix

package cli_test

import (
	"fmt"
	"strings"
	"testing"
)

// However many of them run out of time, each prompt ends up stored, and only once.
func TestParallelHooksOnANewStore(t *testing.T) {
	const count = 16
	dir := t.TempDir()
	var hooks []*process
	var printed [count]strings.Builder
	for i := range count {
		p := newProcess(t, dir, "hook")
		p.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "Stop", "session_id": "s%d", "last_assistant_message": "Shipped parcel %d."}`, i%4, i))
		p.Stdout = &printed[i]
		hooks = append(hooks, p)
	}
	for _, p := range hooks {
		must(t, p.Start())
	}
	for i, p := range hooks {
		if err := p.Wait(); err != nil || printed[i].Len()+p.stderr.Len() > 0 {
			t.Errorf("a hook printed %q and %q, error %v", &printed[i], &p.stderr, err)
		}
	}
	must(t, newProcess(t, dir, "consolidate").Run())
	export, err := newProcess(t, dir, "export").Output()
	must(t, err)
	for i := range count {
		if n := strings.Count(string(export), fmt.Sprintf("parcel %d.", i)); n != 1 {
			t.Errorf("answer %d is stored %d times", i, n)
		}
	}
	must(t, newProcess(t, dir, "check").Run())
}
