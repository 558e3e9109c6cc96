package cortext

import (
	"testing"
	"time"
)

// A room is an engine that hears a stream, with a clock that only the test moves.
type room struct {
	*Engine
	t   *testing.T
	now time.Time
	// pace is the time that passes before each signal.
	pace time.Duration
	path string
}

func newRoom(t *testing.T, o Options) *room {
	t.Helper()
	r := &room{t: t, now: wednesday, pace: 5 * time.Second, path: newPath(t)}
	o.Now = func() time.Time { return r.now }
	r.Engine = openAt(t, r.path, o)
	return r
}

func (r *room) reopen() {
	r.t.Helper()
	if err := r.Close(); err != nil {
		r.t.Fatal(err)
	}
	r.Engine = openAt(r.t, r.path, r.options)
}

func (r *room) wait(d time.Duration) { r.now = r.now.Add(d) }

func (r *room) send(s Signal) Packet {
	r.t.Helper()
	r.wait(r.pace)
	p, err := r.Process(r.t.Context(), s)
	if err != nil {
		r.t.Fatalf("process %q: %v", s.Text, err)
	}
	return p
}

func (r *room) hear(text string) Packet { r.t.Helper(); return r.from("", text) }

func (r *room) from(speaker, text string) Packet {
	r.t.Helper()
	return r.send(Signal{Note: Note{Speaker: speaker, Text: text}})
}

func (r *room) with(retention Retention, text string) Packet {
	r.t.Helper()
	return r.send(Signal{Note: Note{Text: text}, Retention: retention})
}

// know stores facts from long ago, which are in no working memory.
func (r *room) know(texts ...string) (ids []int64) {
	r.t.Helper()
	for _, text := range texts {
		ids = append(ids, remember(r.t, r.Engine, Note{Text: text, Time: r.now.AddDate(0, 0, -3)}).ID)
	}
	return ids
}

// raised returns the text of a packet's interrupt, or "".
func raised(p Packet) string {
	if !p.ShouldInterrupt {
		return ""
	}
	return p.Retrieved[0].Text
}

func workingTexts(p Packet) (texts []string) {
	for _, m := range p.Working {
		texts = append(texts, m.Text)
	}
	return texts
}

// topics are talk about four unrelated things.
var topics = [][]string{
	{
		"The tomatoes in the greenhouse need watering.", "The tomato plants have grown tall this summer.",
		"We should feed the tomatoes and the cucumbers.", "The greenhouse gets too hot for the seedlings.",
		"Slugs have been at the lettuce seedlings.", "The vegetable beds need more compost.",
		"Beans and tomatoes do well in that compost.", "The lettuce and the beans are ready to pick.",
	},
	{
		"The database migration failed on the staging server.", "The server logs show a database timeout.",
		"Queries against the replica database are slow.", "An index would speed up those queries.",
		"The migration script locks the orders table.", "We can run the migration in batches overnight.",
		"The replica lags behind the primary database.", "Monitoring should alert on database lag.",
	},
	{
		"United won the football match on penalties.", "The goalkeeper saved two penalties in the match.",
		"The striker scored a header from a corner.", "The referee sent off a defender before half time.",
		"The football season ends with the cup final.", "Fans sang all through the second half.",
		"The manager praised the goalkeeper and the defence.", "The team plays away in the next round of the cup.",
	},
	{
		"The choir is rehearsing a requiem for the concert.", "The sopranos sang beautifully at the rehearsal.",
		"The conductor wants the choir to sing more softly.", "An orchestra will play with the choir at the concert.",
		"The violins and cellos need tuning.", "The organist is practising the opening music.",
		"Concert tickets are selling well.", "The tenors are learning the final chorus.",
	},
}
