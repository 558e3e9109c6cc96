package memory

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// maxConditions bounds the tags and meta values of one filter.
const maxConditions = 256

// A Filter selects the memories that meet all of its conditions. An empty field
// is no condition.
type Filter struct {
	// Scope selects a scope and those below it.
	Scope Scope `json:"scope,omitzero"`
	// Inherit adds the scopes above Scope, but not their other branches.
	Inherit  bool   `json:"inherit,omitempty"`
	Kind     string `json:"kind,omitempty"`
	Source   string `json:"source,omitempty"`
	Speaker  string `json:"speaker,omitempty"`
	Session  string `json:"session,omitempty"`
	Modality string `json:"modality,omitempty"`
	// Tags must all be present.
	Tags []string `json:"tags,omitempty"`
	// Since is inclusive and Until exclusive.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Path selects the memories whose meta "path" is this file or lies in this folder.
	Path string `json:"path,omitempty"`
	// Meta values must all be equal. The string "3" also matches the number 3.
	Meta Meta `json:"meta,omitempty"`
}

// Validate refuses a filter that cannot be what its author meant.
func (f Filter) Validate() error {
	if !f.Since.IsZero() && !f.Until.IsZero() && f.Until.Before(f.Since) {
		return Invalid("until (%s) is before since (%s)", f.Until.Format(time.RFC3339), f.Since.Format(time.RFC3339))
	}
	if len(f.Tags)+len(f.Meta) > maxConditions {
		return Invalid("the filter has more than %d tags and meta values", maxConditions)
	}
	if _, err := json.Marshal(f.Meta); err != nil {
		return Invalid("the filter's meta is not JSON: %v", err)
	}
	return cmp.Or(CheckModality(cmp.Or(f.Modality, Text)), f.Scope.Validate())
}

// CheckModality refuses all but [Text], [Image] and [Audio].
func CheckModality(modality string) error {
	if !slices.Contains([]string{Text, Image, Audio}, modality) {
		return Invalid("the modality must be %q, %q or %q", Text, Image, Audio)
	}
	return nil
}

// A Field is a property that memories can be selected by. Its number is part
// of the search index's format.
type Field uint8

// The fields.
const (
	InScope    Field = iota // exactly this scope
	UnderScope              // this scope or one below it
	OfKind
	OfSource
	OfSpeaker
	OfSession
	OfModality
	Tagged
	UnderPath
	WithMeta
	Worded // it has some text
	WasOverheard
	Stated   // it is no passage of a file
	Defining // it is a passage that defines this symbol
	Vouched  // it was not overheard
)

// A Facet is one true statement about a memory, such as "its kind is todo".
type Facet struct {
	Field Field
	Key   string // of a meta value
	Value string
}

// A Selection is a filter in the form that both SQL and the index evaluate: a
// memory is selected if it has some facet of every clause, was said in the
// time range, and was written before the memory BeforeID.
type Selection struct {
	Clauses      [][]Facet
	Since, Until time.Time
	BeforeID     int64
}

// Selection translates the filter.
func (f Filter) Selection() Selection {
	s := Selection{Since: f.Since, Until: f.Until}
	if scope := f.Scope.String(); scope != Root {
		scopes := []Facet{{Field: UnderScope, Value: scope}}
		for above := range Lineage(scope) {
			if f.Inherit && above != scope {
				scopes = append(scopes, Facet{Field: InScope, Value: above})
			}
		}
		s.Clauses = append(s.Clauses, scopes)
	}
	// The other conditions are the facets of a memory that just meets them.
	like := Memory{Kind: f.Kind, Source: f.Source, Speaker: f.Speaker, Session: f.Session, Modality: f.Modality, Tags: f.Tags, Meta: f.Meta}
	for _, facet := range like.appendLabels(nil) {
		s.Clauses = append(s.Clauses, []Facet{facet})
	}
	if f.Path != "" {
		s.Clauses = append(s.Clauses, []Facet{{Field: UnderPath, Value: strings.TrimSuffix(f.Path, "/")}})
	}
	return s
}

// Exactly selects one scope without those below it.
func Exactly(scope string) Selection {
	return Selection{Clauses: [][]Facet{{{Field: InScope, Value: scope}}}}
}

// With returns the part of s that has a facet.
func (s Selection) With(f Facet) Selection {
	s.Clauses = append(slices.Clip(s.Clauses), []Facet{f})
	return s
}

// Scopes returns s with no condition but those on the scope.
func (s Selection) Scopes() Selection {
	return Selection{Clauses: slices.DeleteFunc(slices.Clone(s.Clauses), func(clause []Facet) bool { return clause[0].Field > UnderScope })}
}

// Within returns the part of s that was said from one time until another.
func (s Selection) Within(since, until time.Time) Selection {
	if since.After(s.Since) {
		s.Since = since
	}
	if s.Until.IsZero() || until.Before(s.Until) {
		s.Until = until
	}
	return s
}

// IsAll reports whether s selects every memory of any store.
func (s Selection) IsAll() bool {
	return len(s.Clauses) == 0 && s.Since.IsZero() && s.Until.IsZero() && s.BeforeID == 0
}

// Holds reports whether s would select m, which need not be stored.
func (s Selection) Holds(m *Memory) bool {
	facets := m.AppendFacets(nil)
	for _, clause := range s.Clauses {
		if !slices.ContainsFunc(clause, func(f Facet) bool { return slices.Contains(facets, f) }) {
			return false
		}
	}
	return (s.Since.IsZero() || !m.Time.Before(s.Since)) && (s.Until.IsZero() || m.Time.Before(s.Until)) && (s.BeforeID == 0 || m.ID < s.BeforeID)
}

// AppendFacets appends every facet that m has.
func (m *Memory) AppendFacets(dst []Facet) []Facet {
	dst = append(dst, Facet{Field: InScope, Value: m.Scope})
	for scope := range Lineage(m.Scope) {
		dst = append(dst, Facet{Field: UnderScope, Value: scope})
	}
	if path, ok := m.Meta["path"].(string); ok {
		for folder := range Lineage(path) {
			dst = append(dst, Facet{Field: UnderPath, Value: folder})
		}
	}
	if m.Text != "" {
		dst = append(dst, Facet{Field: Worded})
	}
	if m.Overheard {
		dst = append(dst, Facet{Field: WasOverheard})
	} else {
		dst = append(dst, Facet{Field: Vouched})
	}
	return m.appendLabels(m.appendDocumentFacets(dst))
}

func (m *Memory) appendLabels(dst []Facet) []Facet {
	for _, f := range [...]Facet{
		{Field: OfKind, Value: m.Kind},
		{Field: OfSource, Value: m.Source},
		{Field: OfSpeaker, Value: m.Speaker},
		{Field: OfSession, Value: m.Session},
		{Field: OfModality, Value: m.Modality},
	} {
		if f.Value != "" {
			dst = append(dst, f)
		}
	}
	for _, tag := range m.Tags {
		dst = append(dst, Facet{Field: Tagged, Value: tag})
	}
	for _, key := range slices.Sorted(maps.Keys(m.Meta)) {
		dst = append(dst, Facet{Field: WithMeta, Key: key, Value: metaValue(m.Meta[key])})
	}
	return dst
}
