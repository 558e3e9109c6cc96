// Package storetest checks that a back end keeps the promises of package cortext.
// Whoever writes a store.Backend, or runs PostgreSQL in a way of their own, calls [Run]:
//
//	func TestMyStore(t *testing.T) {
//		storetest.Run(t, func(t *testing.T) string { return newDatabaseURL(t) })
//	}
//
// [Objects] does the same for a place that keeps originals. Run uses the real
// text models, and downloads them if need be.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/cortext/cortext/cortext"
)

// Run tests a back end. Each call of newStore must return an address, as
// [cortext.Open] takes it, at which there is no store yet.
func Run(t *testing.T, newStore func(*testing.T) string) {
	for _, test := range []struct {
		name string
		run  func(t *testing.T, address string)
	}{
		{"MemoriesComeBackVerbatim", testVerbatim},
		{"TheLongestLabelsFit", testLongLabels},
		{"LabelsSortByTheirBytes", testLabelOrder},
		{"ScopesAreApart", testScopes},
		{"ConsolidatingClearsTheBacklog", testBacklog},
		{"ForgettingIsForGood", testForgetting},
		{"AForgottenPassageStaysOutOfItsFile", testPassages},
		{"ACapturedTurnIsStoredOnce", testTurns},
		{"OriginalsOutliveTheirCopies", testOriginals},
		{"ExportAndImportMoveAStoreEitherWay", testMoving},
		{"ABackupRestores", testBackup},
		{"ARestoreThatFailedLeavesTheStoreNew", testFailedRestore},
		{"ReadOnlyReadsAndRefusesToWrite", testReadOnly},
		{"EnginesSeeEachOtherAtOnce", testVisibility},
		{"ConcurrentWritersLoseNothing", testWriters},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newStore(t)) })
	}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("AnswersAreThoseOfAFile/seed", seed), func(t *testing.T) { testAgainstFile(t, newStore(t), seed) })
	}
}

// open returns an engine whose store must be sound when the test ends.
func open(t *testing.T, address string, o cortext.Options) *cortext.Engine {
	t.Helper()
	e := must(cortext.Open(t.Context(), address, o))(t)
	t.Cleanup(func() {
		problems, err := e.Check(context.WithoutCancel(t.Context()))
		if err := errors.Join(err, e.Close()); len(problems) > 0 || err != nil {
			t.Errorf("check at teardown: %q, error %v", problems, err)
		}
	})
	return e
}

// must takes the results of a call that has to succeed.
func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	must(0, err)(t)
}

func in(scope string) cortext.Filter { return cortext.Filter{Scope: cortext.ScopeOf(scope)} }

func remember(t *testing.T, e *cortext.Engine, scope, text string) int64 {
	t.Helper()
	return must(e.Remember(t.Context(), cortext.Note{Scope: cortext.ScopeOf(scope), Text: text}))(t).ID
}

// recall returns the IDs that a search finds, however weakly.
func recall(t *testing.T, e *cortext.Engine, f cortext.Filter, text string) (ids []int64) {
	t.Helper()
	for _, hit := range must(e.Recall(t.Context(), cortext.Query{Text: text, Filter: f, MinScore: new(0.0)}))(t).Hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func export(t *testing.T, e *cortext.Engine) []byte {
	t.Helper()
	var out bytes.Buffer
	succeed(t, e.Export(t.Context(), cortext.Filter{}, &out))
	return out.Bytes()
}
