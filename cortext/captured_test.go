package cortext

import (
	"bytes"
	"errors"
	"os"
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
