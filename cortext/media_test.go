package cortext

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/media"
)

func hitsOf(t *testing.T, e *Engine, q Query) (ids []int64, hits []Hit) {
	t.Helper()
	result, err := e.Recall(t.Context(), q)
	if err != nil {
		t.Fatalf("recall %q: %v", q.Text, err)
	}
	for _, h := range result.Hits {
		ids = append(ids, h.ID)
	}
	return ids, result.Hits
}

func TestOneQuestionSearchesAllModalities(t *testing.T) {
	e := openEquipped(t, Options{sizes: tiny})
	yesterday := time.Now().AddDate(0, 0, -1)
	rememberAll(t, e, []Note{
		{Media: swatch(250, 5, 5)},
		{Media: swatch(5, 250, 5), Text: "Grandad's allotment", Time: yesterday},
		{Text: "The spare key is under the red flowerpot."},
		{Media: speech("The plumber is coming on Thursday.")},
		{Media: Samples(noise(7, 3)), Text: "The boiler rattling"},
		{Media: Samples(noise(20, 3)), Time: yesterday},
		{Media: swatch(5, 5, 250), Scope: ScopeOf("other")},
	})
	for _, c := range []struct {
		query Query
		want  []int64
	}{
		{Query{Text: "something red", Top: 2}, []int64{1, 3}},
		{Query{Text: "the photo of the red flowerpot", Top: 1}, []int64{1}},
		{Query{Text: "something red", Mode: ByWords}, []int64{3}},
		{Query{Text: "something red", Filter: Filter{Modality: Text}}, []int64{3}},
		{Query{Text: "something red", Filter: Filter{Modality: Image}}, []int64{1}},
		{Query{Text: "something blue", Filter: Filter{Modality: Image}}, nil},
		{Query{Text: "something blue", Filter: Filter{Scope: ScopeOf("other")}}, []int64{7}},
		{Query{Text: "something green", Filter: Filter{Modality: Image}, AsOf: yesterday.Add(-time.Hour)}, nil},
		{Query{Text: "the allotment"}, []int64{2}},
		{Query{Text: "photos from yesterday", Filter: Filter{Modality: Image}}, []int64{2}},
		{Query{Text: "recordings from yesterday", Filter: Filter{Modality: Audio}}, []int64{6}},
		{Query{Text: "when is the plumber coming?", Top: 1}, []int64{4}},
		{Query{Text: "boiler", Top: 1}, []int64{5}},
		{Query{Media: swatch(240, 20, 10)}, []int64{1}},
		{Query{Media: Samples(noise(20, 5))}, []int64{6}},
		{Query{Media: speech("Where is the spare key?"), Top: 1}, []int64{3}},
	} {
		got, _ := hitsOf(t, e, c.query)
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%+v found %v, want %v", c.query, got, c.want)
		}
	}
}

func TestPictureModelRunsOnlyWhereItCanHelp(t *testing.T) {
	e := open(t, Options{})
	pictures, _ := equip(e)
	rememberAll(t, e, []Note{{Media: swatch(250, 5, 5)}, {Text: "The spare key is under the mat."}, {Text: "a", Scope: ScopeOf("plain")}})
	for q, want := range map[*Query]int64{
		{Text: "where is the spare key?"}:                             0,
		{Text: "when is the dentist?"}:                                0,
		{Text: "a red door", Filter: Filter{Scope: ScopeOf("plain")}}: 0,
		{Text: "is there a photo of where the spare key is?"}:         1,
		{Text: "where is the ladder?"}:                                1,
		{Text: "the spare key"}:                                       1,
	} {
		pictures.calls.Store(0)
		if hitsOf(t, e, *q); pictures.calls.Load() != want {
			t.Errorf("%q ran the picture model %d times, want %d", q.Text, pictures.calls.Load(), want)
		}
	}
}

func TestPicturesAreNoCopiesOrCorrectionsOfEachOther(t *testing.T) {
	e := openEquipped(t, Options{})
	for i, caption := range []string{"", "", "The car is parked on level 2.", "The car is parked on level 2.", "The car is now parked on level 5."} {
		if r := remember(t, e, Note{Media: swatch(250, byte(i), 0), Text: caption}); len(r.Supersedes) > 0 || r.Replayed {
			t.Errorf("picture %d: %+v", i, r)
		}
	}
	remember(t, e, Note{Media: swatch(250, 0, 0)})
	if _, err := e.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
		t.Fatal(err)
	}
	ids, hits := hitsOf(t, e, Query{Text: "red", Top: 10})
	if i := slices.Index(ids, 6); len(ids) != 5 || i < 0 || hits[i].Count != 2 {
		t.Errorf("found %+v, want five pictures, the first and last as one", hits)
	}
	if report, err := e.Forget(t.Context(), Filter{}, 1); err != nil || !slices.Equal(report.Copies, []int64{6}) {
		t.Errorf("forget: %+v, %v; want the one copy", report, err)
	}
}

func TestVoiceNoteCorrectsAndTelevisionDoesNot(t *testing.T) {
	e := openEquipped(t, Options{})
	note := remember(t, e, Note{Text: "The dentist appointment is on Monday at 10am."})
	heard := []string{"When is the dentist appointment?", "It has moved to Saturday.", "The dentist appointment has moved to Friday at 3pm."}
	for i := range 150 { // enough to fill every shortlist
		heard = append(heard, fmt.Sprintf("When is the dentist appointment? The dentist appointment is in room %d.", i))
	}
	for _, text := range heard {
		p, err := e.Process(t.Context(), Signal{Note: Note{Media: speech(text)}})
		if err != nil || p.Stored != nil && slices.Contains(p.Stored.Supersedes, note.ID) || p.ShouldInterrupt && p.Retrieved[0].ID != note.ID {
			t.Fatalf("%q: %+v, %v", text, p, err)
		}
	}
	if _, err := e.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
		t.Fatal(err)
	}
	ids, hits := hitsOf(t, e, Query{Text: "when is the dentist appointment?"})
	if ids[0] != note.ID || hits[0].SupersededBy != 0 || hits[0].Overheard || !hits[1].Overheard {
		t.Errorf("found %+v, want the note first and current", hits)
	}
	for _, n := range []Note{{Text: "a", Overheard: true, Replaces: note.ID}, {Text: "a", Overheard: true, Key: "k"}} {
		if _, err := e.Remember(t.Context(), n); !errors.Is(err, ErrInvalid) {
			t.Errorf("%+v: error %v", n, err)
		}
	}

	spoken := remember(t, e, Note{Media: speech("The dentist appointment has moved to Tuesday at 4pm.")})
	if ids, _ = hitsOf(t, e, Query{Text: "when is the dentist appointment?"}); ids[0] != spoken.ID || !slices.Contains(spoken.Supersedes, note.ID) {
		t.Errorf("the voice note %+v does not correct the note: found %v", spoken, ids)
	}
}

func TestHitSaysWhereInARecording(t *testing.T) {
	e := openEquipped(t, Options{})
	sentences := make([]string, 200)
	for i := range sentences {
		sentences[i] = fmt.Sprintf("Item %d on the agenda concerned the budget for the quarter.", i)
	}
	sentences[137] = "Priya will order the forklift batteries."
	remember(t, e, Note{Media: speech(sentences...), Text: "Warehouse meeting"})
	_, hits := hitsOf(t, e, Query{Text: "who orders the forklift batteries?"})
	if p := hits[0].Passage; p == nil || p.From != 137*5 || !strings.HasPrefix(hits[0].Text[p.Start:p.End], sentences[137]) {
		t.Errorf("the passage is %+v", p)
	}
}

func TestFilterRunsBeforeAnyModel(t *testing.T) {
	e := open(t, Options{})
	pictures, sounds := equip(e)
	silence := Samples(make([]float32, media.SampleRate))
	for i, c := range []struct {
		signal          Signal
		dropped         string
		calls, memories int64
	}{
		{Signal{Note: Note{Media: swatch(200, 0, 0)}}, "", 1, 1},
		{Signal{Note: Note{Media: swatch(200, 0, 0)}}, "repetition", 0, 1},
		{Signal{Note: Note{Media: swatch(200, 0, 0)}, Retention: Boundary}, "repetition", 0, 1},
		{Signal{Note: Note{Media: swatch(200, 0, 0)}, Retention: Ephemeral}, "", 1, 1},
		{Signal{Note: Note{Media: swatch(200, 0, 0)}, Retention: Durable}, "", 1, 2},
		{Signal{Note: Note{Media: swatch(200, 0, 0), Source: "hall"}}, "", 1, 3},
		{Signal{Note: Note{Media: swatch(200, 0, 0), Scope: ScopeOf("other")}}, "", 1, 4},
		{Signal{Note: Note{Media: silence}}, "silence", 0, 4},
		{Signal{Note: Note{Media: silence}, Retention: Durable}, "", 1, 5},
		{Signal{Note: Note{Media: Samples(noise(40, 4))}}, "", 1, 6},
		{Signal{Note: Note{Media: Samples(noise(41, 4)).Keeping(nil, "")}}, "silence", 1, 6},
		{Signal{Note: Note{Media: speech("The bins go out on Sunday.").Keeping(nil, "")}}, "", 1, 7},
	} {
		p, err := e.Process(t.Context(), c.signal)
		stats, statsErr := e.Stats(t.Context(), Filter{})
		if calls := pictures.calls.Swap(0) + sounds.calls.Swap(0); errors.Join(err, statsErr) != nil || p.Dropped != c.dropped || calls != c.calls || stats.Memories != c.memories {
			t.Errorf("signal %d: dropped %q, %d calls, %d memories, %v; want %+v", i, p.Dropped, calls, stats.Memories, err, c)
		}
	}
	if out := exportOf(t, e); bytes.Count(out, []byte(`"payload"`)) != 6 || bytes.Count(out, []byte(`"percept"`)) != 6 || bytes.Count(out, []byte(`"overheard":true`)) != 5 {
		t.Errorf("want only the words of the last, and all but the durable ones overheard")
	}
}

func TestFileGivesItsTimeAndReplays(t *testing.T) {
	e, path := openEquipped(t, Options{}), filepath.Join(t.TempDir(), "door.txt")
	modified := time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)
	if err := errors.Join(os.WriteFile(path, media.WAV(noise(9, 2)), 0o600), os.Chtimes(path, modified, modified)); err != nil {
		t.Fatal(err)
	}
	first, again := remember(t, e, Note{Media: File(path)}), remember(t, e, Note{Media: File(path)})
	found, err := e.Get(t.Context(), Filter{}, first.ID)
	if err != nil || !found[0].Time.Equal(modified) || found[0].Modality != Audio || !again.Replayed {
		t.Errorf("stored %+v and then %+v, %v", found, again, err)
	}
	remember(t, e, Note{Media: swatch(1, 2, 3), Key: "door"})
	if r := remember(t, e, Note{Media: swatch(3, 2, 1), Key: "door"}); r.Replayed || len(r.Supersedes) != 1 {
		t.Errorf("another picture under one key: %+v", r)
	}
}

func TestBadMediaFailAlone(t *testing.T) {
	path := newPath(t)
	e := openAt(t, path, Options{})
	equip(e)
	wav := media.WAV(noise(9, 2))
	bad := map[string]*Media{
		"no such file": File(path + ".jpg"), "not a regular file": File(t.TempDir()), "the store itself": File(path),
		"NaN": Samples([]float32{float32(math.NaN())}), "bytes": Pixels(make([]byte, 11), 2, 2, 3), "no pixels": Picture(nil),
		"truncated": Encoded(wav[:len(wav)/2]), "empty": new(Media), "MIME": swatch(1, 2, 3).Keeping([]byte("x"), ""),
	}
	for cause, m := range bad {
		receipts, _ := e.RememberAll(t.Context(), []Note{{Media: m, Text: "caption"}, {Media: swatch(1, 2, 3)}})
		if err := receipts[0].Err; !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), cause) || receipts[1].ID == 0 {
			t.Errorf("want a refusal for %q, and the next stored: %+v", cause, receipts)
		}
	}
	if stats, err := e.Stats(t.Context(), Filter{}); err != nil || stats.Memories != int64(len(bad)) {
		t.Errorf("stats %+v, %v", stats, err)
	}
}

func TestMissingModelLosesNothing(t *testing.T) {
	downloads, path := withoutMediaModels(t), newAddress(t)
	e := openAt(t, path, Options{sizes: tiny})
	remember(t, e, Note{Text: "The plumber is coming on Monday."})
	for _, n := range []Note{{Media: swatch(250, 0, 0), Text: "Our front door"}, {Media: speech("The plumber is now coming on Thursday.")}} {
		if r := remember(t, e, n); !strings.Contains(r.Warning, "consolidate") {
			t.Errorf("no warning in %+v", r)
		}
	}
	if _, err := e.Remember(t.Context(), Note{Media: speech("Lost.").Keeping(nil, "")}); !errors.Is(err, ErrNoModel) {
		t.Errorf("with nothing to keep: error %v", err)
	}
	if c, err := e.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil || !strings.Contains(c.Warning, "pending") {
		t.Errorf("consolidate: %+v, %v", c, err)
	}

	downloads.Store(0)
	reader := openAt(t, path, Options{})
	result, err := reader.Recall(t.Context(), Query{Text: "the front door"})
	if err != nil || len(result.Hits) != 1 || !result.Hits[0].Media.Pending || !strings.Contains(result.Warning, "models fetch pictures") {
		t.Errorf("recall: %+v, %v", result, err)
	}
	if p := passOn(t, reader, Signal{Note: Note{Text: "the front door"}, Retention: Ephemeral}); p.Warning != result.Warning {
		t.Errorf("the packet's warning is %q", p.Warning)
	}
	if _, err := reader.Recall(t.Context(), Query{Media: swatch(1, 2, 3)}); !errors.Is(err, ErrNoModel) || downloads.Load() != 0 {
		t.Errorf("recall of a picture: error %v, after %d downloads", err, downloads.Load())
	}

	equip(reader)
	hitsOf(t, reader, Query{Text: "red"}) // caches what there is so far
	equip(e)
	if c, err := e.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil || c.Stages[0].Count != 2 || len(c.Edges) != 1 || c.Warning != "" {
		t.Errorf("consolidate: %+v, %v", c, err)
	}
	for text, want := range map[string]int64{"red": 2, "when is the plumber coming?": 3} {
		if ids, hits := hitsOf(t, reader, Query{Text: text}); len(ids) == 0 || ids[0] != want || hits[0].Media.Pending {
			t.Errorf("%q found %+v, want %d", text, hits, want)
		}
	}
}

func TestReplayDoesNotDependOnTheModel(t *testing.T) {
	withoutMediaModels(t)
	path, said := newAddress(t), time.Now().Add(-time.Hour)
	deaf, hearing := openAt(t, path, Options{}), openAt(t, path, Options{})
	equip(hearing)
	for _, n := range []Note{
		{Media: speech("The plumber is coming on Thursday."), Time: said},
		{Media: speech("The bins go out on Sunday."), Text: "From Tom", Key: "bins"},
	} {
		first := remember(t, deaf, n)
		if r := remember(t, hearing, n); !r.Replayed || r.ID != first.ID || !strings.Contains(r.Warning, "consolidate") {
			t.Errorf("with the model, while pending: %+v", r)
		}
		if _, err := hearing.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
			t.Fatal(err)
		}
		if r := remember(t, deaf, n); !r.Replayed || r.ID != first.ID || r.Warning != "" {
			t.Errorf("without the model, once complete: %+v", r)
		}
		if n.Text += " again"; remember(t, hearing, n).Replayed {
			t.Error("another caption is a replay")
		}
	}
}

func TestFileFromAClockThatWasNeverSetIsUndated(t *testing.T) {
	e, path := openEquipped(t, Options{}), filepath.Join(t.TempDir(), "REC001.WAV")
	start, unset := time.Now().Add(-time.Second), time.Date(1980, 1, 1, 0, 5, 0, 0, time.Local)
	if err := errors.Join(os.WriteFile(path, media.WAV(noise(9, 2)), 0o600), os.Chtimes(path, unset, unset)); err != nil {
		t.Fatal(err)
	}
	found, err := e.Get(t.Context(), Filter{}, remember(t, e, Note{Media: File(path)}).ID, remember(t, e, Note{Media: File(path), Time: unset}).ID)
	if err != nil || found[0].Time.Before(start) || !found[0].Undated() || !found[1].Time.Equal(unset) || found[1].Undated() {
		t.Errorf("stored %+v, %v", found, err)
	}
}
