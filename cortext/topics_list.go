package cortext

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/gist"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// titleSample is how many memories are read for the spelling of a topic's name.
const titleSample = 12

// A topicReader reads the topics of exactly one scope.
type topicReader struct {
	tx        *store.Tx
	scope     string
	selection memory.Selection
	aliases   []Alias
	knobs     Knobs
	now       time.Time
	warning   string
	distilMS  float64
}

// A topic is a [Topic] with what it takes to read its page.
type topic struct {
	Topic
	numbers []int64 // one for each of its names
	tally   memory.Tally
	// current are its mentions by current memories, one each and the worthiest
	// first. Outdated are the IDs of the others, the latest first.
	current  []memory.Mention
	outdated []int64
}

func (r *topicReader) special(name string, kind TopicKind) *topic {
	return &topic{Topic: Topic{Name: name, Kind: kind, Scope: r.scope}}
}

func (r *topicReader) profile() *topic {
	t := r.special("Profile", operations.ProfilePage)
	t.numbers = []int64{r.tx.Topic(r.scope, operations.ProfileKey)}
	return t
}

func (r *topicReader) latest() *topic { return r.special("Latest", operations.LatestPage) }

// keyed returns the topic with some keys, of which nothing has been read yet.
func (r *topicReader) keyed(keys ...string) *topic {
	t := r.special("", "")
	for _, key := range keys {
		t.numbers = append(t.numbers, r.tx.Topic(r.scope, key))
	}
	return t
}

// aliased returns the topic of a name that has aliases, or else nil. It goes by the name that was given first.
func (r *topicReader) aliased(name string) *topic {
	names := operations.Namesakes(r.aliases, r.scope, name)
	if len(names) == 1 {
		return nil
	}
	first := slices.IndexFunc(r.aliases, func(a Alias) bool { return memory.Covers(a.Scope, r.scope) && operations.HasName(names, a.Name) })
	names = operations.Namesakes(r.aliases, r.scope, r.aliases[first].Name)
	t := r.keyed(operations.Keys(names...)...)
	t.Name, t.Aliases = names[0], names[1:]
	return t
}

// find returns the topic with a name, or nil.
func (r *topicReader) find(name string) (*topic, error) {
	for _, t := range []*topic{r.profile(), r.latest()} {
		if strings.EqualFold(name, t.Name) {
			return t, nil
		}
	}
	candidates := []*topic{cmp.Or(r.aliased(name), r.keyed(gist.NameKey(name)))}
	for _, key := range operations.NounKeys(name) {
		candidates = append(candidates, r.keyed(key))
	}
	var fallback *topic
	for i, t := range candidates {
		if err := r.load(t); err != nil {
			return nil, err
		}
		switch {
		case t.Name == "" || len(t.current)+len(t.outdated) == 0, i > 1 && !strings.EqualFold(t.Name, name):
		case t.Kind != "":
			return t, nil
		case fallback == nil || t.Memories > fallback.Memories: // too slight to be listed, but it was asked for
			fallback, t.Kind = t, operations.ThingPage
		}
	}
	return fallback, nil
}

// load reads a topic's mentions, and from them its kind and its name.
func (r *topicReader) load(t *topic) error {
	mentions, err := r.tx.Mentions(r.selection, t.numbers...)
	if err != nil {
		return err
	}
	t.current, t.outdated, t.tally.Roles = nil, nil, memory.Tally{}.Roles
	for _, m := range slices.CompactFunc(mentions, func(a, b memory.Mention) bool { return a.ID == b.ID }) {
		if m.Superseded {
			t.outdated = append(t.outdated, m.ID)
		} else {
			t.current = append(t.current, m)
			t.tally.Roles[min(m.Role, memory.InProfile)]++
		}
	}
	if t.Kind == operations.ProfilePage {
		return nil
	}
	r.knobs.ByWorth(t.current, r.now.UnixMicro())
	if t.Kind, t.Memories = t.kind(), len(t.current); t.Name != "" {
		return nil
	}
	sample := append(idsOf(t.current[:min(len(t.current), titleSample)]), t.outdated[:min(len(t.outdated), 1)]...)
	statements, err := r.about(t, sample)
	t.Name = operations.Title(statements, r.isSubject(t))
	// A thing may be written with a capital or without, which Rose and Bath may not.
	if noun := r.tx.Topic(r.scope, gist.NounKey(t.Name)); err == nil && t.Kind == operations.ThingPage && !slices.Contains(t.numbers, noun) {
		t.numbers = append(t.numbers, noun)
		return r.load(t)
	}
	return err
}

// kind is empty for a topic that is too slight to be listed. One that has an alias never is.
func (t *topic) kind() TopicKind {
	if kind := operations.KindOf(t.tally.Roles); kind != "" || t.Aliases == nil {
		return kind
	}
	return operations.ThingPage
}

func (r *topicReader) isSubject(t *topic) func(gist.Subject) bool {
	return func(s gist.Subject) bool { return slices.Contains(t.numbers, r.tx.Topic(r.scope, s.Key())) }
}

func idsOf(mentions []memory.Mention) []int64 {
	ids := make([]int64, len(mentions))
	for i, m := range mentions {
		ids[i] = m.ID
	}
	return ids
}

// allAliased returns the topics that have aliases, by each of their numbers.
func (r *topicReader) allAliased() map[int64]*topic {
	byNumber := map[int64]*topic{}
	for _, a := range r.aliases {
		if !memory.Covers(a.Scope, r.scope) || byNumber[r.tx.Topic(r.scope, gist.NameKey(a.Name))] != nil {
			continue
		}
		if t := r.aliased(a.Name); t != nil {
			for _, number := range t.numbers {
				byNumber[number] = t
			}
		}
	}
	return byNumber
}

// tallied returns the topics of some tallies, the weightiest first, and adds those that are new to byNumber. None is loaded.
func (r *topicReader) tallied(tallies []memory.Tally, byNumber map[int64]*topic) (all []*topic) {
	for _, tally := range tallies {
		t := byNumber[tally.Topic]
		if t == nil {
			t = &topic{Topic: Topic{Scope: r.scope}, numbers: []int64{tally.Topic}}
			byNumber[tally.Topic] = t
		}
		if t.tally.Topic == 0 {
			all, t.tally.Topic = append(all, t), tally.Topic
		}
		t.tally.Weight += tally.Weight
		for role, n := range tally.Roles {
			t.tally.Roles[role] += n
		}
	}
	slices.SortStableFunc(all, func(a, b *topic) int { return cmp.Compare(b.tally.Weight, a.tally.Weight) })
	return all
}

// list returns the topics that are worth a page, loaded, with up to limit of each kind.
func (r *topicReader) list(limit int) (listed []*topic, err error) {
	tallies, err := r.tx.Tallies(r.selection)
	if err != nil {
		return nil, err
	}
	byNumber := r.allAliased()
	all := r.tallied(tallies, byNumber)
	if profile := r.profile(); byNumber[profile.numbers[0]] != nil {
		listed = append(listed, profile)
	}
	listed = append(listed, r.latest())
	for _, kind := range []TopicKind{operations.PersonPage, operations.PlacePage, operations.ThingPage, operations.ThemePage} {
		room := limit
		for _, t := range all {
			if room == 0 || t.Memories > 0 || t.kind() != kind {
				continue
			}
			if err := r.load(t); err != nil {
				return nil, err
			}
			if t.Name != "" && t.Kind != "" && !slices.ContainsFunc(listed, t.repeats) {
				listed, room = append(listed, t), room-1
			}
		}
	}
	return listed, nil
}

// repeats reports whether a topic adds nothing to one that is listed: it has the same
// name, or is a word of that theme's name with no more memories.
func (t *topic) repeats(listed *topic) bool {
	return strings.EqualFold(listed.Name, t.Name) || operations.HasName(listed.Aliases, t.Name) ||
		t.Kind == operations.ThemePage && listed.Kind == t.Kind && t.Memories <= listed.Memories && operations.HasName(strings.Fields(listed.Name), t.Name)
}
