package server

import (
	"net/http"
	"net/url"
	"reflect"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

func (c *caller) unconfined() bool { return c.Scope == root }

// home is the scope of a request that names none: the key's, or else the engine's default.
func (c *caller) home() cortext.Scope {
	if c.unconfined() {
		return cortext.Scope{}
	}
	return c.Scope
}

// confine fills in a scope that was not given, and refuses one that leads outside the caller's.
func (c *caller) confine(scope *cortext.Scope, inherit bool) error {
	switch *scope = scope.Or(c.home()); {
	case !c.Scope.Covers(*scope):
		return refuse(forbidden, "this key is confined to the scope %q", c.Scope)
	case inherit && !c.unconfined():
		return refuse(forbidden, `"inherit" reads the scopes above, and this key is confined to %q`, c.Scope)
	}
	return nil
}

// scopeIn returns the confined scope of a URL's query, or else fallback.
func (c *caller) scopeIn(r *http.Request, fallback cortext.Scope) (cortext.Scope, error) {
	scope := fallback
	switch query, err := url.ParseQuery(r.URL.RawQuery); {
	case err != nil || len(query["scope"]) > 1:
		return scope, refuse(wire.Invalid, "the URL's query is malformed, or names two scopes")
	case query.Has("scope"):
		scope = cortext.ScopeOf(query.Get("scope"))
	}
	if err := scope.Validate(); err != nil {
		return scope, err
	}
	err := c.confine(&scope, false)
	return scope, err
}

// A visitor is given a scope, and told whether its filter inherits.
type visitor func(scope *cortext.Scope, inherit bool)

// A finder visits every scope in a value.
type finder func(reflect.Value, visitor)

// scopeFinder returns the finder for a request's type. Going by the types means
// that no method can forget to have one of its scopes confined. It is nil if the
// type holds no scope, or holds one behind a pointer or in a map, where it could be absent.
func scopeFinder(t reflect.Type) finder {
	elusive := false
	if find := finderOf(t, &elusive); !elusive {
		return find
	}
	return nil
}

func finderOf(t reflect.Type, elusive *bool) finder {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[cortext.Scope]():
		return func(v reflect.Value, visit visitor) { visit(v.Addr().Interface().(*cortext.Scope), false) }
	case kind == reflect.Struct:
		return fieldsFinder(t, elusive)
	case kind == reflect.Pointer, kind == reflect.Map:
		*elusive = finderOf(t.Elem(), elusive) != nil || *elusive
	case kind == reflect.Slice, kind == reflect.Array:
		if find := finderOf(t.Elem(), elusive); find != nil {
			return func(list reflect.Value, visit visitor) {
				for _, item := range list.Seq2() {
					find(item, visit)
				}
			}
		}
	}
	return nil
}

func fieldsFinder(t reflect.Type, elusive *bool) finder {
	finders := map[int]finder{}
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() || field.Anonymous {
			if find := finderOf(field.Type, elusive); find != nil {
				finders[i] = find
			}
		}
	}
	if len(finders) == 0 {
		return nil
	}
	flag, hasFlag := t.FieldByName("Inherit")
	return func(v reflect.Value, visit visitor) {
		inherits := hasFlag && !v.FieldByIndex(flag.Index).IsZero()
		for i, find := range finders {
			find(v.Field(i), func(scope *cortext.Scope, inherit bool) { visit(scope, inherit || inherits) })
		}
	}
}
