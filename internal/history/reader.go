package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/project"
)

// A reader takes the turns of one input to its importer. Each format adds its
// methods in a file of its own.
type reader struct {
	*Importer
	input
	ctx context.Context
	err error // of the store, which ends the reading

	format   string // empty until something is recognised
	skipped  map[Reason]int
	badLines []int

	conversation
	folder     folder
	rollout    rollout
	messageIDs map[uint64]int // of Claude Code
}

// A conversation is what a turn needs to know of those before it.
type conversation struct {
	session string           // for turns that name none
	filed   bool             // that session is named for the file
	clock   time.Time        // for turns that have no time
	said    map[uint64]int32 // how often, by the hash of a scope and a key
	last    uint64
}

// begin starts a conversation, whose time may be zero.
func (r *reader) begin(format, session string, at time.Time) {
	r.format, r.conversation = format, conversation{session: session, clock: at}
}

func (r *reader) skip(reason Reason) { count(&r.skipped, reason, 1) }

// malformed counts a bad line. Only the first few are worth naming.
func (r *reader) malformed(line int) {
	const named = 5
	if r.skip(Malformed); len(r.badLines) < named {
		r.badLines = append(r.badLines, line)
	}
}

// tally counts one more saying of something, unless it was also the last thing said.
func (c *conversation) tally(what string) (times int, again bool) {
	hash := xxhash.Sum64String(what)
	if c.said == nil {
		c.said = map[uint64]int32{}
	}
	if again = hash == c.last; !again {
		c.said[hash]++
	}
	c.last = hash
	return int(c.said[hash]), again
}

// add queues a turn of the current conversation.
func (r *reader) add(t Turn) {
	if t.undated = t.Time.IsZero(); t.undated {
		t.Time = cmp.Or(r.clock, r.modified)
	}
	r.clock = t.Time
	if t.Session == "" && r.session == "" {
		r.session, r.filed = t.namesSession(r.name), true
	}
	t.filed = r.filed && t.Session == ""
	// The clones let go of the line, which may be megabytes long.
	t.Text, t.Speaker, t.Session = strings.Clone(t.Text), strings.Clone(t.Speaker), strings.Clone(cmp.Or(t.Session, r.session))
	t.Scope, t.Source, t.imported = r.Scope.Or(t.Scope), r.format, true
	note, reason := t.Note()
	if reason != "" {
		r.skip(reason)
		return
	}
	var again bool
	if note.Occurrence, again = r.tally(note.Scope.String() + note.Key); again {
		r.skip(Repeat)
	} else if r.err == nil {
		r.err = r.queue(r.ctx, note)
	}
}

// namesSession names a conversation that has no ID for its file and its first
// turn, neither of which changes as the file grows.
func (t Turn) namesSession(file string) string {
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	var when string
	if !t.undated {
		when = t.Time.UTC().String()
	}
	return strings.ToValidUTF8(name, "") + "-" + t.hash(when, redact(t.Text))[:8]
}

// finish stores what was read before an error too, and adds to the report.
func (r *reader) finish(err error) error {
	r.endRollout()
	if r.err == nil {
		r.err = r.flush(r.ctx)
	}
	if r.format == "" {
		return cmp.Or(r.err, err, ErrUnknownFormat)
	}
	count(&r.Report.Files, r.format, 1)
	for reason, n := range r.skipped {
		count(&r.Report.Skipped, reason, n)
	}
	for _, line := range r.badLines {
		r.warn(fmt.Errorf("%s: line %d is not JSON", r.name, line))
	}
	return cmp.Or(r.err, err)
}

// A folder is the one that an agent last worked in.
type folder struct {
	path, session string
	scope         cortext.Scope
	excluded      bool
}

// addIn adds a turn that was said in a folder, which gives it its scope.
func (r *reader) addIn(path string, t Turn) {
	f := &r.folder
	if path != "" && (path != f.path || t.Session != f.session) {
		*f = folder{path: strings.Clone(path), session: strings.Clone(t.Session), scope: project.Scope(path), excluded: r.Exclusions.Match(path)}
		if t.Session != "" && !exists(path) {
			// Only the store still knows whose worktree that was.
			page, err := r.Engine.List(r.ctx, cortext.Filter{Scope: cortext.ScopeOf(project.Code), Session: t.Session}, "", 1)
			if err == nil && len(page.Memories) > 0 && !r.holds(f.scope, t.Session) {
				f.scope = cortext.ScopeOf(page.Memories[0].Scope)
			}
		}
	}
	if t.Scope = f.scope; f.excluded {
		r.skip(Excluded)
		return
	}
	r.add(t)
}

func (r *reader) holds(scope cortext.Scope, session string) bool {
	page, _ := r.Engine.List(r.ctx, cortext.Filter{Scope: scope, Session: session}, "", 1)
	return len(page.Memories) > 0
}

// textOf returns the words of a content, which is a string or a list of strings
// and blocks. If there are none, it says why.
func textOf(content gjson.Result) (string, Reason) {
	var parts []string
	reason := Empty
	for _, block := range content.Array() {
		switch kind := strings.ToLower(block.Get("type").Str); {
		case block.Type == gjson.String:
			parts = append(parts, block.Str)
		case kind == "" || kind == "text" || kind == "input_text" || kind == "output_text":
			parts = append(parts, block.Get("text").Str)
		case strings.Contains(kind, "tool") || strings.Contains(kind, "thinking"):
			reason = Tool
		}
	}
	if text := strings.Join(parts, "\n"); strings.TrimSpace(text) != "" {
		return text, ""
	}
	return "", reason
}

// timeOf reads RFC 3339 and its kin, in the local zone if they give none, and
// Unix seconds, milliseconds or microseconds. Anything else is the zero time.
func timeOf(v gjson.Result) time.Time {
	const earliest, latest = 1e8, 1e10 // in seconds: 1973 and 2286
	seconds, err := strconv.ParseFloat(v.String(), 64)
	if err != nil {
		return parseTime(v.Str)
	}
	for range 3 {
		if earliest <= seconds && seconds < latest {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
		}
		seconds /= 1000
	}
	return time.Time{}
}

func parseTime(s string) time.Time {
	s = strings.NewReplacer("/", "-", ", ", " ", " UTC", "Z", " +", "+").Replace(s)
	t, _ := lines.ParseTime(s, time.Local, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T3:04 PM", "2006-01-02T3:04:05 PM", time.DateOnly)
	return t
}
