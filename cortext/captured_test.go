package cortext

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestACapturedSecretReachesNoFile(t *testing.T) {
	path := newPath(t)
	e := openAt(t, path, Options{})
	const value = "summer" + "2024"
	secret := "DB_PASSWORD=" + value
	n := Note{
		Text: "Run it with DB_PASS<private>x</private>WORD=" + value, Key: secret, Source: secret, Speaker: secret, Session: secret, Kind: secret,
		Tags: []string{secret, secret + "1"}, Meta: Meta{"password": value, secret: []any{secret}}, Captured: true,
	}
	remember(t, e, n)
	n.Key = ""
	if _, err := e.Process(t.Context(), Signal{Note: n, Retention: Durable}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{path, path + "-wal"} {
		if data, err := os.ReadFile(name); err != nil || bytes.Contains(data, []byte(value)) {
			t.Errorf("%s holds the secret, or error %v", name, err)
		}
	}
	if got := exportOf(t, e); bytes.Count(got, []byte("Run it with DB_PASSWORD=[REDACTED]")) != 2 || n.Tags[0] != secret || n.Meta["password"] != value {
		t.Errorf("stored %s of %v", got, n)
	}
	if remember(t, e, Note{Text: secret}); !bytes.Contains(exportOf(t, e), []byte(secret)) {
		t.Error("a deliberate note was not stored as typed")
	}
}

func TestAForgottenKeyIsNotCapturedAgain(t *testing.T) {
	e := open(t, Options{})
	n := Note{Text: "We deploy on Tuesdays.", Key: "deploy", Captured: true}
	if _, err := e.Forget(t.Context(), Filter{}, remember(t, e, n).ID); err != nil {
		t.Fatal(err)
	}
	p, err := e.Process(t.Context(), Signal{Note: n})
	if r := remember(t, e, n); err != nil || !r.Forgotten || !p.Stored.Forgotten || len(exportOf(t, e)) > 0 {
		t.Errorf("got %+v and %+v, error %v", r, p.Stored, err)
	}
	if n.Captured = false; remember(t, e, n).ID == 0 {
		t.Error("a deliberate note was not stored")
	}
	if _, err := e.Remember(t.Context(), Note{Text: "Hello.", Occurrence: 1}); !errors.Is(err, ErrInvalid) {
		t.Errorf("an occurrence without a key: error %v", err)
	}
}

func TestWhatIsUndatedIsNotTakenForNewer(t *testing.T) {
	for _, undated := range []bool{false, true} {
		e, day := open(t, Options{}), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
		rememberAll(t, e, []Note{
			{Text: "My favourite colour is blue.", Time: day, NoRevise: true},
			{Text: "These days my favourite colour is green instead.", Time: day.Add(time.Hour), Undated: undated, NoRevise: true},
		})
		result, err := e.Recall(t.Context(), Query{Text: "What is my favourite colour?"})
		if err != nil || len(result.Hits) != 2 || (result.Hits[0].ID == 1) != undated {
			t.Errorf("undated %t: got %+v, error %v", undated, result.Hits, err)
		}
	}
}

func TestWhatIsUndatedSupersedesNothing(t *testing.T) {
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	older := Note{Text: "The vet appointment is on July 12 at 9am.", Time: day}
	for _, undated := range []bool{false, true} {
		for _, later := range []bool{false, true} {
			newer := Note{Text: "The vet appointment moved to July 14 at 2pm.", Time: day.Add(time.Hour), Undated: undated, NoRevise: later}
			for _, notes := range [][]Note{{older, newer}, {newer, older}} {
				e := open(t, Options{})
				rememberAll(t, e, notes)
				if _, err := e.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
					t.Fatal(err)
				}
				if superseded := bytes.Contains(exportOf(t, e), []byte("superseded_by")); superseded == undated {
					t.Errorf("%+v: superseded is %t", notes, superseded)
				}
			}
		}
	}
}

func TestCapturedSpeechIsRedactedWheneverItIsTranscribed(t *testing.T) {
	withoutMediaModels(t)
	e := open(t, Options{})
	remember(t, e, Note{Media: speech("The wifi password is summer2024."), Captured: true})
	equip(e)
	remember(t, e, Note{Media: speech("The admin password is winter2025."), Captured: true})
	remember(t, e, Note{Media: speech("The guest password is spring2026.")})
	_, consolidateErr := e.Consolidate(t.Context(), Scope{}, time.Time{})
	got, err := e.Get(t.Context(), Filter{}, 1, 2, 3)
	if err != nil || consolidateErr != nil {
		t.Fatal(err, consolidateErr)
	}
	for i, want := range []string{"The wifi password is [REDACTED].", "The admin password is [REDACTED].", "The guest password is spring2026."} {
		if got[i].Text != want {
			t.Errorf("got %q, want %q", got[i].Text, want)
		}
	}
}

func TestAFetchedModelIsPacked(t *testing.T) {
	withoutMediaModels(t)
	_, err := FetchModel(t.Context(), "judge", Options{})
	if packed, _ := filepath.Glob(filepath.Join(os.Getenv("CORTEXT_MODEL_CACHE_DIR"), "*.packed")); len(packed) != 1 || err != nil {
		t.Errorf("got %q, error %v", packed, err)
	}
}
