package cortext

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
)

func pairOfDevices(t *testing.T) (a, b *Engine, remote *drive) {
	t.Helper()
	return openEquipped(t, Options{}), openEquipped(t, Options{}), newDrive()
}

func stoppedAt(at time.Time) Options { return Options{Now: func() time.Time { return at }} }

func TestSyncFindsACorrectionThatNoJudgeHasSeenWithItsFact(t *testing.T) {
	for _, correctorFirst := range []bool{false, true} {
		a, b, remote := pairOfDevices(t)
		remember(t, a, Note{Text: vetBooked})
		remember(t, b, Note{Text: vetMoved})
		if correctorFirst {
			a, b = b, a
		}
		syncAll(t, remote, a)
		if s := syncWith(t, b, remote, SyncOptions{}); s.Received != 1 || len(s.Edges) != 1 {
			t.Errorf("got %+v", s)
		}
		syncAll(t, remote, a)
		requireCurrent(t, a, vetMoved)

		if err := a.Unlink(t.Context(), anyScope, idSaying(t, a, vetBooked), idSaying(t, a, vetMoved)); err != nil {
			t.Fatal(err)
		}
		syncAll(t, remote, a, b)
		requireCurrent(t, b, vetBooked, vetMoved)
		requireAlike(t, a, b)
	}
}

func TestSyncLetsTheLaterWriteWinWhateverTheClocksSay(t *testing.T) {
	for _, ahead := range []time.Duration{0, time.Hour, 400 * 24 * time.Hour} {
		a, b, remote := open(t, stoppedAt(dawn.Add(ahead))), open(t, stoppedAt(dawn)), newDrive()
		for _, text := range []string{"one", "two", "three"} {
			remember(t, a, Note{Text: text, Key: "k"})
		}
		syncAll(t, remote, a)
		if s := syncWith(t, b, remote, SyncOptions{}); (len(s.Warnings) > 0) != (ahead > 0) {
			t.Errorf("%v ahead: the warnings are %q", ahead, s.Warnings)
		}
		requireCurrent(t, b, "three")
		remember(t, b, Note{Text: "four", Key: "k"})
		syncAll(t, remote, b, a)
		requireCurrent(t, a, "four")
		requireAlike(t, a, b)
	}
}

func TestSyncSettlesATimeThatAnImportBroughtBack(t *testing.T) {
	a, b, remote := open(t, stoppedAt(dawn.Add(2*time.Hour))), open(t, stoppedAt(dawn)), newDrive()
	remember(t, a, Note{Text: "imported", Key: "k"})
	if _, err := b.Import(t.Context(), bytes.NewReader(exportOf(t, a)), nil); err != nil {
		t.Fatal(err)
	}
	remember(t, a, Note{Text: "between", Key: "k", Time: dawn.Add(time.Hour)})
	syncAll(t, remote, a, b, a)
	requireCurrent(t, a, "between")
	requireAlike(t, a, b)
}

func TestSyncNoticesThatAKeyWasSaidAgainAfterAChangeElsewhere(t *testing.T) {
	a, b, remote := pairOfDevices(t)
	remember(t, a, Note{Text: "home", Key: "where", Time: dawn})
	remember(t, b, Note{Text: "away", Key: "where", Time: dawn.Add(time.Hour)})
	remember(t, a, Note{Text: "home", Key: "where", Time: dawn.Add(2 * time.Hour)})
	syncAll(t, remote, a, b, a, b)
	requireCurrent(t, b, "home")
	requireAlike(t, a, b)
}

func TestSyncDoesNotSayAgainWhatWasForgotten(t *testing.T) {
	a, b, remote := pairOfDevices(t)
	remember(t, a, Note{Text: "home", Key: "where", Time: dawn})
	remember(t, a, Note{Text: "home", Key: "where", Time: dawn.Add(2 * time.Hour)})
	remember(t, b, Note{Text: "away", Key: "where", Time: dawn.Add(time.Hour)})
	syncAll(t, remote, a, b)
	forgetSaying(t, b, "home")
	syncAll(t, remote, b, a)
	requireCurrent(t, a, "away")
}

func TestSyncPassesACorrectionThroughAMemoryForgottenMeanwhile(t *testing.T) {
	a, b, remote := pairOfDevices(t)
	remember(t, a, Note{Text: "second", Replaces: remember(t, a, Note{Text: "first"}).ID})
	syncAll(t, remote, a, b)
	remember(t, b, Note{Text: "third", Replaces: idSaying(t, b, "second")})
	forgetSaying(t, a, "second")
	syncAll(t, remote, a, b, a)
	requireCurrent(t, a, "third")
	requireAlike(t, a, b)
}

func TestSyncMakesOneMemoryOfARecordWrittenTwice(t *testing.T) {
	a, b, remote := pairOfDevices(t)
	c, record := open(t, Options{}), Note{Text: "Paid the rent.", Time: dawn}
	for _, e := range []*Engine{a, b, c} {
		remember(t, e, Note{Text: "Took my tablets.", NoRevise: true})
		remember(t, e, record)
	}
	remember(t, c, Note{Text: "Paid half.", Replaces: idSaying(t, c, record.Text)})
	syncAll(t, remote, a, b, c, a, b)
	requireAlike(t, a, b, c)
	requireCurrent(t, a, "Took my tablets.", "Took my tablets.", "Took my tablets.", "Paid half.")

	// Forgotten and then written again, it is a new memory, even to a device that hears of that first.
	forgetSaying(t, a, record.Text)
	late := &drive{files: maps.Clone(remote.files)}
	syncAll(t, remote, a)
	before := maps.Clone(remote.files)
	remember(t, a, record)
	syncAll(t, remote, a)
	for name, content := range remote.files {
		if before[name] == nil {
			late.files[name] = content
		}
	}
	maps.DeleteFunc(late.files, func(name string, _ []byte) bool { return remote.files[name] == nil })
	late.truth = remote.files
	syncAll(t, late, b)
	syncAll(t, remote, b, a, c, b)
	idSaying(t, b, record.Text)
	requireAlike(t, a, b, c)
}

func TestForgettingReachesTheRemoteAndEveryDevice(t *testing.T) {
	path, remote := newPath(t), newDrive()
	author, forgetter, stale := openEquipped(t, Options{}), openEquipped(t, Options{}), openAt(t, path, Options{})
	secret := Note{Text: "zqsecret", Key: "zqkey", Captured: true, Media: swatch(1, 2, 3).Keeping([]byte("zqoriginal"), "image/x-raw")}
	rememberAll(t, author, []Note{secret, {Text: "Buy milk."}})
	syncAll(t, remote, author, forgetter, stale)
	old := maps.Clone(remote.files)
	if !remote.holds("zqsecret") || !remote.holds("zqoriginal") || !bytes.Contains(onDisk(t, path), []byte("zqoriginal")) {
		t.Fatal("the secret did not travel")
	}
	requireErased := func(when string) {
		t.Helper()
		for _, word := range []string{"zqsecret", "zqkey", "zqoriginal"} {
			if remote.holds(word) {
				t.Errorf("%s, the remote holds %s", when, word)
			}
		}
	}

	forgetSaying(t, forgetter, secret.Text)
	syncAll(t, remote, forgetter) // the author never comes back
	requireErased("after one sync")
	maps.Copy(remote.files, old)
	syncAll(t, remote, forgetter)
	requireErased("after old files came back")
	clear(remote.files)
	syncAll(t, remote, stale, forgetter)
	requireErased("after a stale device filled it again")

	if s := syncWith(t, stale, remote, SyncOptions{}); s.Forgotten != 1 || bytes.Contains(onDisk(t, path), []byte("zqsecret")) || bytes.Contains(onDisk(t, path), []byte("zqoriginal")) {
		t.Errorf("the stale device has not erased it: %+v", s)
	}
	newcomer := open(t, Options{})
	syncAll(t, remote, newcomer)
	requireCurrent(t, newcomer, "Buy milk.")
	if secret.Media = nil; !remember(t, newcomer, secret).Forgotten {
		t.Error("a device that never had the memory captures its key again")
	}
}

func TestSyncSurvivesAFailureAtEveryCall(t *testing.T) {
	o := SyncOptions{packBytes: 1500}
	for _, kind := range []hitch{failsOnce, failsLate} {
		for n, failed := 1, true; failed; n++ {
			a, b, remote := pairOfDevices(t)
			picture := func(text string) Note {
				return Note{Text: text, NoRevise: true, Media: swatch(1, 2, 3).Keeping([]byte(text+" original"), "image/x-raw")}
			}
			rememberAll(t, a, []Note{{Text: "old", Key: "k", NoRevise: true}, picture("zqsecret")})
			syncWith(t, a, remote, o)
			syncWith(t, b, remote, o)
			remember(t, a, picture("from a"))
			syncWith(t, a, remote, o)
			rememberAll(t, b, []Note{{Text: "new", Key: "k", NoRevise: true}, picture("from b")})
			forgetSaying(t, b, "zqsecret")

			remote.failAt(n, kind)
			_, err := b.Sync(t.Context(), remote, o)
			if failed, remote.before = errors.Is(err, errInjected), nil; !failed && (err != nil || n < 8) {
				t.Fatalf("call %d: error %v", n, err)
			}
			for _, e := range []*Engine{a, b, a} {
				syncWith(t, e, remote, o)
			}
			requireCurrent(t, a, "new", "from a", "from b")
			if requireAlike(t, a, b); remote.holds("zqsecret") {
				t.Errorf("after call %d failed, the remote keeps the secret", n)
			}
		}
	}
}

func TestOnlyChangesTravelAndObjectsStayFew(t *testing.T) {
	a, b, remote := pairOfDevices(t)
	d, notes := newDice(1), make([]Note, 200)
	for i := range notes {
		notes[i] = Note{Text: d.prose(8), NoRevise: true}
	}
	rememberAll(t, a, notes)
	whole := syncWith(t, a, remote, SyncOptions{}).Uploaded
	if s := syncWith(t, b, remote, SyncOptions{}); s.Received != len(notes) || s.Downloaded != whole || s.Uploaded != 0 {
		t.Errorf("the first sync: %+v", s)
	}
	remote.calls = 0
	if syncAll(t, remote, a, b); remote.calls != 2 {
		t.Errorf("two syncs with nothing new made %d calls", remote.calls)
	}
	var sent, most int
	const rounds = 80
	for i := range rounds {
		if remember(t, a, Note{Text: d.prose(8), NoRevise: true}); i%2 == 0 {
			if err := a.Feedback(t.Context(), anyScope, Useful, 1); err != nil {
				t.Fatal(err)
			}
		}
		s := syncWith(t, a, remote, SyncOptions{})
		if i == 1 && s.Uploaded > 1000 {
			t.Errorf("one memory cost %d bytes", s.Uploaded)
		}
		sent, most = sent+int(s.Uploaded), max(most, len(remote.files))
	}
	if sent > rounds*3000 || most > packTiers*packsPerTier {
		t.Errorf("%d syncs sent %d bytes, and the remote had up to %d objects", rounds, sent, most)
	}
	syncAll(t, remote, b)
	requireAlike(t, a, b)
}

func TestACopyOfAStoreIsJustAnotherDevice(t *testing.T) {
	original, copied, remote := newPath(t), newPath(t), newDrive()
	a := openAt(t, original, Options{})
	remember(t, a, Note{Text: "sent"})
	syncAll(t, remote, a)
	remember(t, a, Note{Text: "unsent"})
	err := a.Close()
	content, readErr := os.ReadFile(original)
	if err := errors.Join(err, readErr, os.WriteFile(copied, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	a, b := openAt(t, original, Options{}), openAt(t, copied, Options{})
	remember(t, a, Note{Text: "on the first"})
	remember(t, b, Note{Text: "on the copy"})
	syncAll(t, remote, a, b, a)
	requireCurrent(t, a, "sent", "unsent", "on the first", "on the copy")
	requireAlike(t, a, b)
}

func TestSyncAfterARestoreBringsBackWhatCameLater(t *testing.T) {
	path := newPath(t)
	a, b, remote := openAt(t, path, Options{}), open(t, Options{}), newDrive()
	rememberAll(t, a, []Note{{Text: "kept"}, {Text: "zqsecret"}})
	var backup bytes.Buffer
	if _, err := a.Backup(t.Context(), &backup, BackupOptions{}); err != nil {
		t.Fatal(err)
	}
	remember(t, a, Note{Text: "later"})
	syncAll(t, remote, a, b)
	forgetSaying(t, b, "zqsecret")
	syncAll(t, remote, b)
	if _, err := Restore(t.Context(), path, &backup, RestoreOptions{Force: true}); err != nil {
		t.Fatal(err)
	}
	syncAll(t, remote, a)
	if requireCurrent(t, a, "kept", "later"); remote.holds("zqsecret") {
		t.Error("the backup's secret went to the remote")
	}
}

func TestSyncKeepsToItsScope(t *testing.T) {
	laptop, phone, remote := pairOfDevices(t)
	family := SyncOptions{Scope: ScopeOf("family")}
	rememberAll(t, laptop, []Note{{Text: "zqwork", Scope: ScopeOf("work")}, {Text: "zqparty", Scope: ScopeOf("family/plans")}, {Text: "school", Scope: family.Scope}})
	rememberAll(t, phone, []Note{{Text: "zqdiary", Scope: ScopeOf("family2")}, {Text: "gone", Key: "k"}})
	uid := allMemories(t, phone)[1].UID
	forgetSaying(t, phone, "gone")
	syncAll(t, remote, laptop)
	syncWith(t, phone, remote, family)
	forgetSaying(t, phone, "zqparty")
	syncWith(t, phone, remote, family)
	requireCurrent(t, phone, "zqdiary", "school")
	if remote.holds("zqdiary") || remote.holds(uid) || remote.holds("zqparty") || !remote.holds("zqwork") {
		t.Error("the phone sent another scope, or its rewriting kept or lost the wrong line")
	}
	syncAll(t, remote, laptop, phone, laptop)
	requireCurrent(t, laptop, "zqwork", "zqdiary", "school")
	requireAlike(t, laptop, phone)
}

func TestPassagesAndEvictionsStayOnTheirDevice(t *testing.T) {
	small, large, remote := newRoom(t, Options{Capacity: 2}), open(t, Options{}), newDrive()
	indexAll(t, large, documentOf("/notes/a.md", dawn, "zqpassage of a file"))
	evicted := 0
	for _, text := range topics[0] {
		evicted += len(small.send(Signal{Note: Note{Text: text, NoRevise: true}}).Evicted)
		syncAll(t, remote, small.Engine, large)
	}
	rewritten := newDrive()
	syncAll(t, rewritten, large, small.Engine)
	if kept := len(allMemories(t, small.Engine)); evicted == 0 || kept > 2 || len(allMemories(t, large)) != kept+evicted+1 || remote.holds("zqpassage") {
		t.Errorf("%d were evicted and %d kept, and the other device has %d", evicted, kept, len(allMemories(t, large)))
	}
}

func TestSyncCompletesPendingMedia(t *testing.T) {
	withoutMediaModels(t)
	deaf, hearing, remote := open(t, Options{}), openEquipped(t, Options{}), newDrive()
	rememberAll(t, deaf, []Note{{Text: "The plumber is coming on Monday."}, {Media: swatch(250, 0, 0)}, {Media: speech("The plumber is now coming on Thursday.")}})
	syncAll(t, remote, deaf, hearing)
	if _, err := hearing.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
		t.Fatal(err)
	}
	originals := slices.DeleteFunc(slices.Collect(maps.Keys(remote.files)), func(name string) bool { return path.Ext(name) != ".original" })
	if s := syncWith(t, hearing, remote, SyncOptions{}); s.Sent != 2 || len(originals) != 2 || s.Uploaded > 4000 {
		t.Errorf("completing sent %+v, with the originals %q", s, originals)
	}
	syncAll(t, remote, deaf)
	requireCurrent(t, deaf, "", "The plumber is now coming on Thursday.")
	requireAlike(t, deaf, hearing)
}

func TestSealedAndPlainDevicesNeverMix(t *testing.T) {
	key, err := NewKey(GenerateKey())
	other, otherErr := NewKey(GenerateKey())
	if err := errors.Join(err, otherErr); err != nil {
		t.Fatal(err)
	}
	a, b, sealed := pairOfDevices(t)
	remember(t, a, Note{Text: "zqsecret", Scope: ScopeOf("zqscope"), Media: swatch(1, 2, 3).Keeping([]byte("zqoriginal"), "image/x-raw")})
	syncWith(t, a, sealed, SyncOptions{Key: key})
	syncWith(t, b, sealed, SyncOptions{Key: key})
	requireAlike(t, a, b)
	for _, word := range []string{"zqsecret", "zqscope", "zqoriginal", allMemories(t, a)[0].Media.SHA256} {
		if sealed.holds(word) {
			t.Errorf("%s can be read", word)
		}
	}
	remember(t, b, Note{Text: newDice(1).prose(1500)})
	syncWith(t, b, sealed, SyncOptions{Key: key})
	remember(t, b, Note{Text: "small"})
	if s := syncWith(t, b, sealed, SyncOptions{Key: key}); s.Downloaded > 2000 {
		t.Errorf("trying the key took %d bytes", s.Downloaded)
	}
	syncWith(t, a, sealed, SyncOptions{Key: key})
	plain := newDrive()
	syncAll(t, plain, a)
	remember(t, a, Note{Text: "news"})
	for _, c := range []struct {
		remote *drive
		key    *Key
		want   error
	}{{sealed, nil, ErrNoKey}, {sealed, other, ErrWrongKey}, {plain, key, ErrNotEncrypted}} {
		for _, e := range []*Engine{a, open(t, Options{})} { // one that has read it all, as after a new key, and one that has not
			before := len(c.remote.files)
			if _, err := e.Sync(t.Context(), c.remote, SyncOptions{Key: c.key}); !errors.Is(err, c.want) || len(c.remote.files) != before {
				t.Errorf("got error %v, want %v, and %d objects became %d", err, c.want, before, len(c.remote.files))
			}
		}
	}
}

func TestADamagedObjectWaitsAndIsThenSentAgain(t *testing.T) {
	for _, kind := range []string{".pack", ".original"} {
		now, remote := dawn, newDrive()
		a, b := openEquipped(t, stoppedAt(dawn)), open(t, Options{Now: func() time.Time { return now }})
		remember(t, a, Note{Text: "door", Media: swatch(1, 2, 3).Keeping([]byte("the original"), "image/x-raw")})
		syncAll(t, remote, a)
		remote.files["sync/notes.txt"] = []byte("not ours")
		for name, content := range remote.files {
			if path.Ext(name) == kind {
				content[len(content)/2] ^= 1
			}
		}
		if s := syncWith(t, b, remote, SyncOptions{}); s.Waiting != 1 || s.Received != 0 || len(s.Warnings) != 1 || len(remote.files) != 3 {
			t.Errorf("%s: %+v", kind, s)
		}
		now = now.Add(arrivalPatience + time.Hour)
		syncAll(t, remote, b, a, b)
		if requireAlike(t, a, b); !remote.holds("not ours") {
			t.Error("somebody else's file was deleted")
		}
	}
}

func TestADamagedOriginalHereHoldsUpNothingElse(t *testing.T) {
	outside, remote := newDrive(), newDrive()
	a, b := openEquipped(t, Options{Objects: outside}), open(t, Options{})
	rememberAll(t, a, []Note{{Text: "door", Media: swatch(1, 2, 3).Keeping([]byte("the original"), "image/x-raw")}, {Text: "Buy milk."}})
	sound := maps.Clone(outside.files)
	for name := range sound {
		outside.files[name] = []byte("something else")
	}
	if s := syncWith(t, a, remote, SyncOptions{}); s.Sent != 1 || len(s.Warnings) != 1 {
		t.Errorf("got %+v", s)
	}
	maps.Copy(outside.files, sound)
	syncAll(t, remote, a, b)
	requireCurrent(t, b, "door", "Buy milk.")
}

func zipped(content []byte) []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, _ = z.Write(content)
	_ = z.Close()
	return out.Bytes()
}

func TestSyncRefusesANewerFormat(t *testing.T) {
	e, remote := open(t, Options{}), newDrive()
	remember(t, e, Note{Text: "news"})
	remote.files[packName(1)] = zipped([]byte("cortext sync 2\n"))
	if _, err := e.Sync(t.Context(), remote, SyncOptions{}); !errors.Is(err, errNewerPack) || len(remote.files) != 1 {
		t.Errorf("error %v, and %d objects", err, len(remote.files))
	}
}

// FuzzPack holds that no pack makes a sync fail, or leaves a store unsound.
func FuzzPack(f *testing.F) {
	uid := func(n int) string { return fmt.Sprintf("%032x", n) }
	memory := func(n int, more string) string {
		return fmt.Sprintf(`{"memory":{"uid":%q,"scope":"a","key":"k","time":"2026-01-01T00:00:00Z","text":"x"%s}}`+"\n", uid(n), more)
	}
	edge := fmt.Sprintf(`,"edges":[{"old":%q,"new":%q,"origin":"caller","confidence":1}]`, uid(1), uid(2))
	for _, seed := range []string{
		"", "{}\n", memory(1, "") + memory(1, `,"use":{"strength":0.5,"time":1,"count":1}`), memory(2, edge) + memory(1, ""),
		memory(2, "") + strings.Replace(memory(1, ""), "}}", `},"absorbed":["`+uid(2)+`"]}`, 1),
		memory(1, "") + memory(2, edge) + `{"tombstone":{"uid":"` + uid(1) + `"}}` + "\n",
		memory(1, `,"modality":"image","media":{"sha256":"`+uid(1)+uid(2)+`","mimetype":"image/png","bytes":3}`),
		memory(1, `,"vectors":{"model":"text","fingerprint":"f","dimensions":1,"passages":[{"end":1,"vector":"AA=="}]}`),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		e, remote := openAt(t, InMemory, Options{Threads: 1}), newDrive()
		remote.files[packName(1)], remote.files[packName(2)] = zipped(append([]byte(packHeading), content...)), content
		if _, err := e.Sync(t.Context(), remote, SyncOptions{}); err != nil && !errors.Is(err, errNewerPack) {
			t.Fatal(err)
		}
	})
}

func TestSyncBringsOneOriginalToSeveralScopes(t *testing.T) {
	a, b, remote := openEquipped(t, Options{}), open(t, Options{}), newDrive()
	for _, scope := range []string{"home", "work"} { // which are shards on PostgreSQL
		remember(t, a, Note{Scope: ScopeOf(scope), Media: swatch(1, 2, 3).Keeping([]byte("the original"), "image/x-raw")})
		syncAll(t, remote, a, b)
	}
	if got := originalOfMemory(t, b, 2); string(got) != "the original" {
		t.Errorf("got %q", got)
	}
}

func TestSyncLeavesOtherFilesAlone(t *testing.T) {
	for _, key := range []*Key{nil, newBackupKey(t)} {
		now, remote := dawn, newDrive()
		e := open(t, Options{Now: func() time.Time { return now }})
		for _, name := range []string{"sync/level1.pack", "sync/repo/objects/pack/pack-1f.pack", "sync/family/" + packName(1), "sync/" + strings.Repeat("a", 32) + "/x.original"} {
			remote.files[name] = []byte("not ours")
		}
		want := maps.Clone(remote.files)
		for range 2 {
			if s := syncWith(t, e, remote, SyncOptions{Key: key}); s.Waiting > 0 || s.Downloaded > 0 || !maps.EqualFunc(remote.files, want, bytes.Equal) {
				t.Errorf("got %+v, and left %q", s, remote.files)
			}
			now = now.Add(2 * arrivalPatience)
		}
	}
}

func TestPacksCanFollowTheHighestNumber(t *testing.T) {
	a, b, remote := open(t, Options{}), open(t, Options{}), newDrive()
	remote.files[packName(1<<(4*numberDigits)-1)] = nil
	remember(t, a, Note{Text: "Buy milk."})
	syncAll(t, remote, a, b)
	requireCurrent(t, b, "Buy milk.")
}

// An unplugged remote is a folder that is not there.
type unplugged struct{ *drive }

func (unplugged) List(context.Context, string) ([]string, error) { return nil, fs.ErrNotExist }

func TestSyncStartsAFolderOnlyOnce(t *testing.T) {
	e, remote, beneath := openEquipped(t, Options{}), newDrive(), newDrive()
	remember(t, e, Note{Text: "door", Media: swatch(1, 2, 3)})
	if s := syncWith(t, e, unplugged{remote}, SyncOptions{}); s.Sent != 1 || !s.WasEmpty {
		t.Errorf("got %+v", s)
	}
	if _, err := e.Sync(t.Context(), unplugged{beneath}, SyncOptions{}); !errors.Is(err, errRemoteGone) || len(beneath.files) > 0 {
		t.Errorf("error %v, and %d objects on the disk beneath", err, len(beneath.files))
	}
	if s := syncWith(t, e, remote, SyncOptions{}); s.Sent != 0 || s.WasEmpty {
		t.Errorf("got %+v", s)
	}
}

// One sync is overtaken at each of its calls by a forget and a second sync. No other device is there to tidy up.
func TestASlowSyncLeavesNothingThatWasForgottenMeanwhile(t *testing.T) {
	for n, reached := 1, true; reached; n++ {
		e, remote := openEquipped(t, Options{}), newDrive()
		remember(t, e, Note{Text: "zqdoor", Media: swatch(1, 2, 3).Keeping([]byte("zqdoor's original"), "image/x-raw")})
		reached, remote.before = false, func() hitch {
			if remote.calls == n {
				reached = true
				forgetSaying(t, e, "zqdoor")
				syncAll(t, remote, e)
			}
			return works
		}
		if syncAll(t, remote, e); reached && remote.holds("zqdoor") {
			t.Errorf("call %d: the remote has it", n)
		}
	}
}

// A quick sync sends an original after a slow one has listed the remote.
func TestASlowSyncDeletesAnOriginalThatItDidNotList(t *testing.T) {
	e, other, remote := openEquipped(t, Options{}), open(t, Options{}), newDrive()
	syncAll(t, remote, e)
	remember(t, other, Note{Text: "Buy milk."})
	syncAll(t, remote, other)
	remote.calls, remote.before = 0, func() hitch {
		if remote.calls == 2 {
			remember(t, e, Note{Text: "zqdoor", Media: swatch(1, 2, 3).Keeping([]byte("zqdoor's original"), "image/x-raw")})
			syncAll(t, remote, e)
			forgetSaying(t, e, "zqdoor")
		}
		return works
	}
	if syncAll(t, remote, e, e); remote.holds("zqdoor") {
		t.Error("the remote has it")
	}
}

func packName(number int64) string {
	return fmt.Sprintf("sync/%012x-%s.pack", number, strings.Repeat("a", 26))
}
