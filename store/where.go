package store

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// below is true of the scopes below a scope that is given twice. '0' is the
// character after '/', so "work" does not take in "workshop".
const below = `(m.scope > ? || '/' AND m.scope < ? || '0')`

// where returns the condition on memories m that makes a selection, and its
// arguments followed by more.
func where(s memory.Selection, more ...any) (string, []any) {
	conditions := []string{"true"}
	var args []any
	for _, clause := range s.Clauses {
		alternatives := make([]string, len(clause))
		for i, f := range clause {
			var facetArgs []any
			alternatives[i], facetArgs = has(f)
			args = append(args, facetArgs...)
		}
		conditions = append(conditions, "("+strings.Join(alternatives, " OR ")+")")
	}
	if !s.Since.IsZero() {
		conditions, args = append(conditions, "m.time >= ?"), append(args, s.Since.UnixMicro())
	}
	if !s.Until.IsZero() {
		conditions, args = append(conditions, "m.time < ?"), append(args, s.Until.UnixMicro())
	}
	if s.BeforeID != 0 {
		conditions, args = append(conditions, "m.id < ?"), append(args, s.BeforeID)
	}
	return strings.Join(conditions, " AND "), append(args, more...)
}

var columnOf = [...]string{
	memory.InScope: "scope", memory.OfKind: "kind", memory.OfSource: "source",
	memory.OfSpeaker: "speaker", memory.OfSession: "session", memory.OfModality: "modality",
}

func has(f memory.Facet) (string, []any) {
	switch f.Field {
	case memory.UnderScope:
		return "m.scope = ? OR " + below, []any{f.Value, f.Value, f.Value}
	case memory.Worded:
		return "m.text <> ''", nil
	case memory.WasOverheard:
		return "m.overheard", nil
	case memory.Vouched:
		return "NOT m.overheard", nil
	case memory.Stated:
		return "m.kind <> '" + memory.KindPassage + "'", nil
	case memory.Defining:
		return "m.kind = ? AND EXISTS (SELECT 1 FROM json_each(m.meta, '$.symbols') WHERE value = ?)", []any{memory.KindPassage, f.Value}
	case memory.Tagged:
		return "EXISTS (SELECT 1 FROM json_each(m.tags) WHERE value = ?)", []any{f.Value}
	case memory.UnderPath:
		return "json_type(m.meta, '$.path') = 'text' AND instr(m.meta ->> '$.path' || '/', ? || '/') = 1", []any{f.Value}
	case memory.WithMeta:
		return `EXISTS (SELECT 1 FROM json_each(m.meta) j
			WHERE j.key = ? AND iif(j.type = 'text', j.atom, m.meta -> j.fullkey) = ?)`, []any{f.Key, f.Value}
	}
	// SQLite takes a partial index only if the query spells out its condition.
	switch column := "m." + columnOf[f.Field]; {
	case f.Value == "":
		return column + " = ''", nil
	case f.Field == memory.OfKind && f.Value != memory.KindPassage:
		return "m.kind = ? AND m.kind NOT IN ('', '" + memory.KindPassage + "')", []any{f.Value}
	default:
		return column + " = ?", []any{f.Value}
	}
}

// maxParts is the most scopes below one that are read each on its own. A compound SELECT may have 500 terms.
const maxParts = 100

// byScope cuts s into a part for each of its scopes, unless those are many. That
// lets SQLite read each in order of time instead of sorting them all.
func (tx *Tx) byScope(s memory.Selection) (parts []memory.Selection, err error) {
	isExact := func(clause []memory.Facet) bool { return len(clause) == 1 && clause[0].Field == memory.InScope }
	if slices.ContainsFunc(s.Clauses, isExact) {
		return []memory.Selection{s}, nil
	}
	var scopes []memory.Facet
	var after, before any = "", []byte{0} // every text sorts before a blob
	rest := s.Clauses
	if len(rest) > 0 && rest[0][0].Field == memory.UnderScope {
		top := rest[0][0].Value
		scopes = append([]memory.Facet{{Field: memory.InScope, Value: top}}, rest[0][1:]...)
		after, before, rest = top+"/", top+"0", rest[1:]
	}
	// Each step is one seek in an index, where DISTINCT would read all of it.
	lower, err := collect(tx, column[string], `
		WITH RECURSIVE found (scope) AS (
			SELECT min(scope) FROM memories WHERE scope > ?1 AND scope < ?2
			UNION ALL SELECT (SELECT min(scope) FROM memories WHERE scope > found.scope AND scope < ?2) FROM found WHERE scope NOTNULL)
		SELECT scope FROM found WHERE scope NOTNULL LIMIT ?3`, after, before, maxParts+1)
	if err != nil || len(lower) > maxParts || len(scopes)+len(lower) == 0 {
		return []memory.Selection{s}, err
	}
	for _, scope := range lower {
		scopes = append(scopes, memory.Facet{Field: memory.InScope, Value: scope})
	}
	for _, f := range scopes {
		part := s
		part.Clauses = slices.Concat([][]memory.Facet{{f}}, rest)
		parts = append(parts, part)
	}
	return parts, nil
}
