package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// below is true of the scopes below a scope that is given twice. '0' is the
// character after '/', so "work" does not take in "workshop".
const below = `(m.scope > ? || '/' AND m.scope < ? || '0')`

// where returns the condition on memories m that makes a selection, and its
// arguments followed by more.
func (tx *Tx) where(s memory.Selection, more ...any) (string, []any) {
	conditions := []string{"true"}
	var args []any
	for _, clause := range s.Clauses {
		alternatives := make([]string, len(clause))
		for i, f := range clause {
			var facetArgs []any
			alternatives[i], facetArgs = tx.has(f)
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

// filter is where, for rows that a query finds by other means. Its condition tempts
// no planner that lacks statistics to read the whole of a scope's index instead.
func (tx *Tx) filter(s memory.Selection, more ...any) (string, []any) {
	condition, args := tx.where(s, more...)
	return "(" + condition + ") IS TRUE", args
}

var columnOf = [...]string{
	memory.InScope: "scope", memory.OfKind: "kind", memory.OfSource: "source",
	memory.OfSpeaker: "speaker", memory.OfSession: "session", memory.OfModality: "modality",
}

func (tx *Tx) has(f memory.Facet) (string, []any) {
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
		return "m.kind = ? AND " + tx.holds("m.meta -> 'symbols'"), []any{memory.KindPassage, f.Value}
	case memory.Tagged:
		return tx.holds("m.tags"), []any{f.Value}
	case memory.UnderPath:
		return tx.sql.UnderPath, []any{f.Value}
	case memory.WithMeta:
		return tx.sql.WithMeta, []any{f.Key, f.Value}
	}
	// A partial index is used only if the query spells out its condition. For the casts, see atMost.
	switch column := "m." + columnOf[f.Field]; {
	case f.Value == "":
		return column + " = ''", nil
	case f.Field == memory.OfKind && f.Value != memory.KindPassage:
		return "m.kind = CAST(? AS TEXT) AND m.kind NOT IN ('', '" + memory.KindPassage + "')", []any{f.Value}
	case f.Field == memory.OfSession:
		return "m.session = CAST(? AS TEXT) AND m.session <> ''", []any{f.Value}
	default:
		return column + " = ?", []any{f.Value}
	}
}

// holds is true if a JSON array has the string of a parameter.
func (tx *Tx) holds(array string) string {
	return "EXISTS (SELECT 1 FROM " + fmt.Sprintf(tx.sql.Strings, array) + " WHERE value = ?)"
}

// pastScopes sorts after every scope, since it is longer than any and has the highest character.
var pastScopes = strings.Repeat("\U0010FFFF", memory.MaxScopeBytes/4+1)

// maxParts is the most scopes below one that are read each on its own. A compound SELECT may have 500 terms.
const maxParts = 100

func inOneScope(s memory.Selection) bool {
	return slices.ContainsFunc(s.Clauses, func(clause []memory.Facet) bool { return len(clause) == 1 && clause[0].Field == memory.InScope })
}

// byScope cuts s into a part for each of its scopes, unless those are many. That
// lets the database read each in order of time instead of sorting them all.
func (tx *Tx) byScope(s memory.Selection) (parts []memory.Selection, err error) {
	if inOneScope(s) {
		return []memory.Selection{s}, nil
	}
	var scopes []memory.Facet
	after, before := "", pastScopes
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
		SELECT scope FROM found WHERE scope NOTNULL`+atMost, after, before, maxParts+1)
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
