package memory

// KindAlias is the kind of a memory that says that two names mean the same.
// Being a memory, an alias is scoped, exported and forgotten like any other.
const KindAlias = "alias"

// An Alias says that Name and Other mean the same, in Scope and those below it.
type Alias struct {
	// ID is that of its memory.
	ID    int64  `json:"id"`
	Scope string `json:"scope"`
	Name  string `json:"name"`
	Other string `json:"other"`
}

// IsAlias reports whether m holds an [Alias].
func (m *Memory) IsAlias() bool { return m.Kind == KindAlias }

// Covers reports whether scope is above, or is, another.
func Covers(scope, other string) bool {
	return scope == other || len(other) > len(scope) && other[len(scope)] == '/' && other[:len(scope)] == scope
}
