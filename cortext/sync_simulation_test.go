package cortext

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/cortext/cortext/store"
)

// A fleet is three devices with one remote, sometimes a fourth that syncs one scope, and what they were told.
type fleet struct {
	*testing.T
	dice
	devices []*gadget
	truth   map[string][]byte
	clock   time.Time

	written   map[string]bool // texts, false once any memory with one was forgotten
	forgotten []Memory
	buried    []string    // the UIDs of those whose tombstones must reach everyone
	replaced  [][2]string // UIDs, as are the unlinked
	unlinked  [][2]string
}

type gadget struct {
	*Engine
	drive   *drive
	options SyncOptions
	syncs   int // that are running
}

func TestThreeDevicesConverge(t *testing.T) {
	for seed := range 6 * effort {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, uint64(seed)) // for UIDs and names
			f := newFleet(t, seed)
			for range 130 {
				f.step(oneOf(f.dice, f.devices...))
			}
			f.settle()
			f.verify()
		})
	}
}

// newFleet gives even seeds a bucket, and odd ones a folder that lags.
func newFleet(t *testing.T, seed int) *fleet {
	f := &fleet{T: t, dice: newDice(seed), truth: map[string][]byte{}, clock: dawn, written: map[string]bool{}}
	full := oneOf(f.dice, 2<<10, 16<<10, 0)
	for _, scope := range []Scope{{}, {}, {}, ScopeOf("work")}[:3+seed%3/2] {
		g := &gadget{drive: &drive{files: f.truth}, options: SyncOptions{Scope: scope, packBytes: full}}
		if seed%2 == 1 {
			g.drive = &drive{files: map[string][]byte{}, truth: f.truth}
		}
		skew := oneOf(f.dice, 0, 0, time.Hour, -50*24*time.Hour)
		g.Engine = openEquipped(t, Options{sizes: tiny, Threads: 1, Now: func() time.Time { return f.clock.Add(skew) }})
		f.devices = append(f.devices, g)
	}
	return f
}

func (f *fleet) step(g *gadget) {
	f.clock = f.clock.Add(oneIn(f.dice, 3, time.Minute)) // it mostly stands still, for the sake of ties
	switch n := f.IntN(100); {
	case n < 42:
		f.write(g)
	case n < 50:
		f.forget(g)
	case n < 57:
		f.unlink(g)
	case n < 61:
		if m := f.any(g); m != nil {
			f.must(g.Feedback(f.Context(), anyScope, oneOf(f.dice, Useful, Wrong), m.ID))
		}
	case n < 62:
		f.mishap(g)
	case g.syncs < 2:
		f.deliver(g, false)
		f.sync(g)
	}
}

func (f *fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// any returns a memory of a device, or nil.
func (f *fleet) any(g *gadget) *Memory {
	if all := allMemories(f.T, g.Engine); len(all) > 0 {
		return &all[f.IntN(len(all))]
	}
	return nil
}

func (f *fleet) write(g *gadget) {
	n := Note{
		Text: f.coin(), NoRevise: true, Scope: oneOf(f.dice, Scope{}, Scope{}, ScopeOf("work")), Speaker: oneIn(f.dice, 4, Assistant),
		Key: oneIn(f.dice, 2, oneOf(f.dice, "k", "l")), Time: oneOf(f.dice, time.Time{}, dawn.Add(-60*24*time.Hour), f.time()),
	}
	old := f.any(g)
	switch kind := f.IntN(10); {
	case kind < 2: // for the judge
		n = Note{Text: fmt.Sprintf("My dentist appointment is now on %s (%s).", oneOf(f.dice, "Monday", "Tuesday", "Friday"), n.Text)}
	case kind < 4: // what another device may write too
		era := len(f.written) / 8
		n = Note{Text: fmt.Sprint("record ", era), NoRevise: true, Key: []string{"", "k"}[era%2], Time: dawn.Add(-60 * 24 * time.Hour)}
		if f.IntN(4) == 0 {
			n.Time = time.Time{}
		}
	case kind < 5:
		n.Media = swatch(byte(f.IntN(200)), 9, 9).Keeping([]byte("original of "+n.Text), "image/x-raw")
	case kind < 8 && old != nil:
		n.Replaces, n.Scope, n.Time = old.ID, ScopeOf(old.Scope), oneIn(f.dice, 2, old.Time)
	}
	n.Scope = g.options.Scope.Or(n.Scope)
	r, err := g.Remember(f.Context(), n)
	if errors.Is(err, ErrInvalid) { // an assistant over a person, or too early
		return
	}
	f.must(err)
	if _, seen := f.written[n.Text]; !seen {
		f.written[n.Text] = true
	}
	if n.Replaces != 0 {
		f.replaced = append(f.replaced, [2]string{old.UID, f.uidOf(g, r.ID)})
	}
}

func (f *fleet) uidOf(g *gadget, id int64) (uid string) {
	f.must(g.store.View(f.Context(), func(tx *store.Tx) (err error) {
		uid, err = tx.UIDOf(id)
		return err
	}))
	return uid
}

func (f *fleet) forget(g *gadget) {
	if m := f.any(g); m != nil {
		_, err := g.Forget(f.Context(), anyScope, m.ID)
		f.must(err)
		f.written[m.Text], f.forgotten = false, append(f.forgotten, *m)
		if g.options.Scope.IsZero() {
			f.buried = append(f.buried, m.UID)
		}
	}
}

func (f *fleet) unlink(g *gadget) {
	if m := f.any(g); m != nil && m.SupersededBy != 0 {
		f.must(g.Unlink(f.Context(), anyScope, m.ID, m.SupersededBy))
		f.unlinked = append(f.unlinked, [2]string{m.UID, f.uidOf(g, m.SupersededBy)})
	}
}

// mishap empties the remote, takes an object from it, copies one, or has a device lose its notes.
func (f *fleet) mishap(g *gadget) {
	names := slices.Sorted(maps.Keys(f.truth))
	switch kind := f.IntN(4); {
	case len(names) == 0 || g.syncs > 0:
	case kind == 0:
		clear(f.truth)
	case kind == 1:
		delete(f.truth, oneOf(f.dice, names...))
	case kind == 2:
		name := oneOf(f.dice, names...)
		f.truth[strings.TrimSuffix(name, path.Ext(name))+" (conflicted copy)"+path.Ext(name)] = f.truth[name]
	default:
		f.must(g.store.Update(f.Context(), (*store.Tx).ResetSync))
	}
}

// deliver brings a device's folder up to date: all of it, or some files, and some of those in part.
func (f *fleet) deliver(g *gadget, all bool) {
	for _, name := range slices.Sorted(maps.Keys(g.drive.files)) {
		if _, stays := f.truth[name]; !stays && (all || f.IntN(3) > 0) {
			delete(g.drive.files, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.truth)) {
		switch content := f.truth[name]; {
		case len(g.drive.files[name]) == len(content):
		case all || f.IntN(2) == 0:
			g.drive.files[name] = content
		case f.IntN(3) == 0:
			g.drive.files[name] = content[:f.IntN(len(content))]
		}
	}
}

// sync may fail at any call of the remote, and anything may happen between two calls.
func (f *fleet) sync(g *gadget) {
	flaky, busy := f.IntN(3) == 0, f.IntN(4) == 0
	outer := g.drive.before
	g.syncs, g.drive.before = g.syncs+1, func() hitch {
		if busy && f.IntN(3) == 0 {
			f.step(oneOf(f.dice, f.devices...))
		}
		if flaky {
			return oneIn(f.dice, 4, oneOf(f.dice, failsOnce, failsLate))
		}
		return works
	}
	_, err := g.Sync(f.Context(), g.drive, g.options)
	if g.syncs, g.drive.before = g.syncs-1, outer; !errors.Is(err, errInjected) {
		f.must(err)
	}
}

// settle syncs with no faults until a whole round only lists.
func (f *fleet) settle() {
	for range 8 {
		calls := 0
		for _, i := range f.Perm(len(f.devices)) {
			g := f.devices[i]
			f.deliver(g, true)
			g.drive.calls = 0
			syncWith(f.T, g.Engine, g.drive, g.options)
			calls += g.drive.calls
		}
		if calls == len(f.devices) {
			return
		}
	}
	f.Fatal("the devices never fall quiet")
}

func (f *fleet) verify() {
	remote, newcomer := &drive{files: f.truth}, openEquipped(f.T, Options{})
	if s := syncWith(f.T, newcomer, remote, f.devices[0].options); s.Uploaded > 0 || s.Waiting > 0 {
		f.Errorf("a new device had something to send or to wait for: %+v", s)
	}
	requireAlike(f.T, newcomer, f.devices[0].Engine, f.devices[1].Engine, f.devices[2].Engine)
	for _, g := range f.devices[3:] {
		narrow := openEquipped(f.T, Options{})
		syncWith(f.T, narrow, remote, g.options)
		requireAlike(f.T, narrow, g.Engine)
	}

	ids, texts := map[string]int64{}, map[string]bool{}
	for _, m := range allMemories(f.T, newcomer) {
		ids[m.UID], texts[m.Text] = m.ID, true
		if m.Media.Kept() && string(originalOfMemory(f.T, newcomer, m.ID)) != "original of "+m.Text {
			f.Errorf("%q has another original", m.Text)
		}
	}
	for text, wanted := range f.written {
		if wanted && !texts[text] {
			f.Errorf("%q was lost", text)
		}
	}
	for _, m := range f.forgotten {
		unique := strings.Contains(m.Text, "zq")
		if ids[m.UID] != 0 || remote.holds(`"memory":{"id":0,"uid":"`+m.UID) || unique && (texts[m.Text] || remote.holds(m.Text)) {
			f.Errorf("%q was forgotten, and is still there", m.Text)
		}
	}
	f.must(newcomer.store.View(f.Context(), func(tx *store.Tx) error {
		for _, uid := range f.buried {
			if living, err := tx.Living(uid); living != "" || err != nil {
				f.Errorf("an old file could revive %s on a new device; error %v", uid, err)
			}
		}
		for i, pair := range slices.Concat(f.replaced, f.unlinked) {
			older, newer := ids[pair[0]], ids[pair[1]]
			edges, err := tx.Edges(older)
			f.must(err)
			kept := func(e Edge) bool { return e.New == newer && (e.Undone || i < len(f.replaced)) }
			if older != 0 && newer != 0 && older != newer && !slices.ContainsFunc(edges, kept) {
				f.Errorf("the edge %v was lost, or came back: %+v", pair, edges)
			}
		}
		return nil
	}))
}
