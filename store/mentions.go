package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

const (
	isSuperseded = "EXISTS (SELECT 1 FROM edges e WHERE e.old = m.id AND NOT e.undone)"
	// strayMention is true of a row x of mentions that should not exist.
	strayMention = "x.role NOT BETWEEN 1 AND 6 OR NOT EXISTS (SELECT 1 FROM memories m WHERE m.id = x.id AND m.kind <> '" + memory.KindPassage + "')"
	// distilling sets the marks of that stage apart in passes. No scope has a control character.
	distilling = "\x00distil"
	// mentionsAtOnce bounds the JSON that one statement is given.
	mentionsAtOnce = 4096
)

// Topic returns the number that stands for a key within one scope.
func (tx *Tx) Topic(scope, key string) int64 { return tx.Pseudonym(scope + "\x00\x00" + key) }

// Distilled returns the ID up to which the memories of a scope have their mentions.
func (tx *Tx) Distilled(scope string) (int64, error) { return tx.passed(scope, distilling) }

// SetDistilled notes that a scope and those below it have their mentions up to an ID.
func (tx *Tx) SetDistilled(scope string, id int64) error { return tx.setPassed(scope, distilling, id) }

// AddMentions stores those of some mentions that are new, and whose memories are not gone.
func (tx *Tx) AddMentions(mentions []memory.Mention) error {
	rows := make([][5]any, len(mentions))
	for i, m := range mentions {
		rows[i] = [...]any{m.ID, m.Topic, m.Role, m.Importance, m.Place}
	}
	list, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	return tx.exec("INSERT INTO "+tx.mentionsTable()+` (id, shard, topic, role, importance, place)
		SELECT m.id, m.shard, CAST(value ->> 1 AS BIGINT), CAST(value ->> 2 AS BIGINT), CAST(value ->> 3 AS DOUBLE PRECISION), CAST(value ->> 4 AS BIGINT)
		FROM `+tx.sql.Elements+" CROSS JOIN memories m ON m.id = CAST(value ->> 0 AS BIGINT) WHERE true ON CONFLICT DO NOTHING", string(list))
}

func (tx *Tx) mentionsTable() string {
	if tx.supposed {
		return "supposed"
	}
	return "mentions"
}

// Unmentioning returns the IDs of the selected memories after one that have no mentions, in order.
func (tx *Tx) Unmentioning(s memory.Selection, id int64) ([]int64, error) {
	return tx.after(s, id, "NOT EXISTS (SELECT 1 FROM mentions x WHERE x.id = m.id)")
}

// Supposing runs fn as if the selected memories had some more mentions, and the
// others none. It leaves the store alone: a temporary table stands in for the real one.
// The caller must fail with any error that it returns, so that the table is rolled back.
func (tx *Tx) Supposing(s memory.Selection, more []memory.Mention, fn func() error) error {
	if len(more) == 0 {
		return fn()
	}
	condition, args := tx.where(s)
	err := cmp.Or(
		tx.exec(`CREATE TEMP TABLE supposed AS SELECT * FROM mentions WHERE false;
			CREATE UNIQUE INDEX supposed_by_id ON supposed (id, topic);
			CREATE INDEX supposed_by_topic ON supposed (topic)`),
		tx.slow().exec("INSERT INTO supposed SELECT x.* FROM memories m CROSS JOIN mentions x ON x.id = m.id WHERE "+condition, args...))
	if err != nil {
		return err
	}
	tx.supposed = true
	defer func() { tx.supposed = false }()
	for page := range slices.Chunk(more, mentionsAtOnce) {
		if err := tx.AddMentions(page); err != nil {
			return err
		}
	}
	if err := fn(); err != nil {
		return err
	}
	return tx.exec("DROP TABLE supposed")
}

// Mentions returns those of some topics by selected memories, the latest first.
func (tx *Tx) Mentions(s memory.Selection, topics ...int64) ([]memory.Mention, error) {
	return tx.mentions("x.topic", s, topics)
}

// MentionsBy returns all those of some memories, the latest first.
func (tx *Tx) MentionsBy(ids []int64) ([]memory.Mention, error) {
	return tx.mentions("x.id", memory.Selection{}, ids)
}

// mentionsWith is the mentions x that have a column in an idList, with their memories m and any uses u.
func (tx *Tx) mentionsWith(column string) string {
	return tx.sql.IDs + " CROSS JOIN " + tx.mentionsTable() + " x ON " + column + " = value CROSS JOIN memories m ON m.id = x.id LEFT JOIN uses u ON u.id = x.id"
}

func (tx *Tx) mentions(by string, s memory.Selection, values []int64) ([]memory.Mention, error) {
	condition, args := tx.filter(s)
	return collect(tx.slow(), func(rows *sql.Rows) (m memory.Mention, err error) {
		err = rows.Scan(&m.ID, &m.Topic, &m.Role, &m.Importance, &m.Use.Strength, &m.Use.Time, &m.Use.Count, &m.Superseded)
		return m, err
	}, "SELECT x.id, x.topic, x.role, x.importance, "+useColumns+", "+isSuperseded+" FROM "+tx.mentionsWith(by)+" WHERE "+condition+
		" ORDER BY m.time DESC, m.id DESC", append([]any{idList(values)}, args...)...)
}

// Tallies returns one for each topic that a selected, current memory mentions, in the order of their first mentions.
func (tx *Tx) Tallies(s memory.Selection) ([]memory.Tally, error) {
	return tx.tallies(s, "memories m LEFT JOIN uses u ON u.id = m.id CROSS JOIN "+tx.mentionsTable()+" x ON x.id = m.id")
}

// TalliesOf is Tallies for some topics, and reads the mentions of no other.
func (tx *Tx) TalliesOf(s memory.Selection, topics []int64) ([]memory.Tally, error) {
	return tx.tallies(s, tx.mentionsWith("x.topic"), idList(slices.Compact(slices.Sorted(slices.Values(topics)))))
}

func (tx *Tx) tallies(s memory.Selection, tables string, args ...any) ([]memory.Tally, error) {
	condition, more := tx.where(s)
	return collect(tx.slow(), func(rows *sql.Rows) (t memory.Tally, err error) {
		r := &t.Roles
		err = rows.Scan(&t.Topic, &t.Weight, &r[memory.AsPerson], &r[memory.AsPlace], &r[memory.AsThing], &r[memory.AsOpening], &r[memory.AsNoun], &r[memory.InProfile])
		t.Weight = float64(float32(t.Weight)) // so that the order of adding does not break a tie
		return t, err
	}, `SELECT x.topic, sum(x.importance * (1 + coalesce(u.strength, 0))),
			count(*) FILTER (WHERE role = 1), count(*) FILTER (WHERE role = 2), count(*) FILTER (WHERE role = 3),
			count(*) FILTER (WHERE role = 4), count(*) FILTER (WHERE role = 5), count(*) FILTER (WHERE role = 6)
		FROM `+tables+" WHERE "+condition+" AND NOT "+isSuperseded+" GROUP BY x.topic ORDER BY min((x.id << 20) + x.place)", append(args, more...)...)
}

// Scopes returns those of the selected memories, in order.
func (tx *Tx) Scopes(s memory.Selection) (scopes []string, err error) {
	parts, err := tx.byScope(s)
	for i := 0; err == nil && i < len(parts); i++ {
		condition, args := tx.where(parts[i])
		query := "SELECT DISTINCT m.scope FROM memories m WHERE " + condition
		if inOneScope(parts[i]) {
			query = "SELECT m.scope FROM memories m WHERE " + condition + " LIMIT 1"
		}
		var found []string
		found, err = collect(tx.slow(), column[string], query, args...)
		scopes = append(scopes, found...)
	}
	slices.Sort(scopes)
	return scopes, err
}

// DerivedUID returns a UID that is always the same for one name in this store, and means nothing in another.
func (tx *Tx) DerivedUID(name string) string {
	return hex.EncodeToString(tx.salted("\x00uid " + name)[:uidBytes])
}
