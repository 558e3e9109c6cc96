package store

import "testing"

func TestTheIndexerRestsAfterAPanic(t *testing.T) {
	var x indexer
	x.wake(new(Store)) // which has no database, and so panics
	if x.running.Wait(); x.due != nil {
		t.Error("the next write would not wake it")
	}
}
