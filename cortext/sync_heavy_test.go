//go:build heavy

package cortext

import (
	"slices"
	"testing"
)

func TestDevicesMayHaveDifferentTextModels(t *testing.T) {
	a, b, remote := open(t, Options{}), open(t, Options{Model: "multilingual"}), newDrive()
	remember(t, a, Note{Text: "The spare key is under the flowerpot."})
	remember(t, b, Note{Text: "Our dog is allergic to bees."})
	syncAll(t, remote, a, b, a)
	for e, question := range map[*Engine]string{a: "pet allergies", b: "Wo liegt der Ersatzschlüssel?"} {
		if ids, _ := hitsOf(t, e, Query{Text: question}); !slices.Equal(ids, []int64{2}) {
			t.Errorf("%q found %v", question, ids)
		}
	}
	if s := syncWith(t, b, remote, SyncOptions{}); s.Uploaded+s.Downloaded > 0 {
		t.Errorf("they do not fall quiet: %+v", s)
	}
}
