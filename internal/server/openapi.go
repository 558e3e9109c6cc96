package server

import (
	"net/http"
	"path"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// A documenter makes the OpenAPI document from the table of methods and their types.
type documenter struct {
	huma.OpenAPI
	// A type has two schemas, since a request may leave out what a reply always has.
	requests, replies huma.Registry
}

const schemaPrefix = "#/components/schemas/"

func (s *Server) document() *huma.OpenAPI {
	d := &documenter{requests: newRegistry("Request"), replies: newRegistry("")}
	d.requests.RegisterTypeAlias(reflect.TypeFor[wire.Time](), reflect.TypeFor[time.Time]())
	d.requests.RegisterTypeAlias(reflect.TypeFor[cortext.Scope](), reflect.TypeFor[pathOrSegments]())
	d.requests.RegisterTypeAlias(reflect.TypeFor[uint32](), reflect.TypeFor[uint64]()) // huma would call it an int32
	d.OpenAPI = huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "Cortext", Version: cortext.Version, Description: "Local memory for agents, apps, devices and people."},
		Components: &huma.Components{
			Schemas:         d.replies,
			SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer", Description: "The token, or a key."}},
		},
	}
	for _, m := range s.methods {
		d.addMethod(m)
	}
	d.addRoutes()
	for name, schema := range d.replies.Map() {
		mendReply(schema, d.replies.TypeFromRef(schemaPrefix+name))
	}
	for name, schema := range d.requests.Map() {
		mendRequest(schema)
		d.replies.Map()[name] = schema
	}
	return &d.OpenAPI
}

// newRegistry names a schema after its type, and also after its package if the name is taken.
func newRegistry(suffix string) huma.Registry {
	owners := map[string]reflect.Type{}
	return huma.NewMapRegistry(schemaPrefix, func(t reflect.Type, hint string) string {
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		name := huma.DefaultSchemaNamer(t, hint) + suffix
		if t.Kind() != reflect.Struct {
			return name
		}
		if owner, taken := owners[name]; taken && owner != t {
			folder := path.Base(t.PkgPath())
			return strings.ToUpper(folder[:1]) + folder[1:] + name
		}
		owners[name] = t
		return name
	})
}

// mendRequest says that a field may be left out or be null, which means the same. A scope may not be null.
func mendRequest(schema *huma.Schema) {
	schema.Required = nil
	delete(schema.Properties, "file") // a server reads no path
	for name, field := range schema.Properties {
		if name != "scope" {
			schema.Properties[name] = orNull(field)
		}
	}
}

// mendReply allows for what package json makes of a nil pointer.
func mendReply(schema *huma.Schema, t reflect.Type) {
	for _, f := range reflect.VisibleFields(t) {
		switch name := f.Tag.Get("json"); {
		case f.Type.Kind() != reflect.Pointer:
		case f.Anonymous:
			schema.Required = nil
		case schema.Properties[name] != nil: // so its tag has no omitempty
			schema.Properties[name] = orNull(schema.Properties[name])
		}
	}
}

func orNull(schema *huma.Schema) *huma.Schema {
	if schema.Ref != "" {
		return &huma.Schema{AnyOf: []*huma.Schema{schema, {Type: "null"}}}
	}
	schema.Nullable = schema.Type != ""
	return schema
}

// pathOrSegments stands for a scope in a request.
type pathOrSegments struct{}

func (pathOrSegments) Schema(huma.Registry) *huma.Schema {
	segment := &huma.Schema{OneOf: []*huma.Schema{{Type: "string", MinLength: new(1)}, {Type: "integer"}}}
	return &huma.Schema{
		Description: `A path such as "work/acme", or its segments. The default is the key's scope, or else "personal".`,
		OneOf:       []*huma.Schema{{Type: "string", MinLength: new(1)}, {Type: "array", Items: segment, MinItems: new(1)}},
	}
}

// content gives the schema of a body by its media type.
type content = map[string]*huma.MediaType

func binary() *huma.Schema { return &huma.Schema{Type: "string", Format: "binary"} }

func bytesOf(types ...string) content {
	c := content{}
	for _, t := range types {
		c[t] = &huma.MediaType{Schema: binary()}
	}
	return c
}

func jsonOf(r huma.Registry, t reflect.Type) content {
	return content{"application/json": {Schema: r.Schema(t, true, "")}}
}

func (d *documenter) addMethod(m wire.Method) {
	body, reply := jsonOf(d.requests, m.Request), bytesOf("application/octet-stream")
	if m.Has(wire.TakesData) {
		body["multipart/form-data"] = &huma.MediaType{
			Schema: &huma.Schema{
				Type: "object", AdditionalProperties: false,
				Properties: map[string]*huma.Schema{"request": body["application/json"].Schema, "data": binary()},
			},
			Encoding: map[string]*huma.Encoding{"request": {ContentType: "application/json"}},
		}
	}
	if !isStream(m) {
		reply = jsonOf(d.replies, m.Reply)
	}
	d.add("POST /v1/"+m.Name, m.Name, m.Summary, reply).RequestBody = &huma.RequestBody{Content: body}
}

func (d *documenter) addRoutes() {
	scope := &huma.Param{Name: "scope", In: "query", Schema: &huma.Schema{Type: "string", MinLength: new(1)}}
	id := &huma.Param{Name: "id", In: "path", Required: true, Schema: &huma.Schema{Type: "integer", Format: "int64"}}
	size := &huma.Param{Name: "size", In: "query", Schema: &huma.Schema{
		Type: "integer", Minimum: new(float64(leastSide)), Maximum: new(float64(mostSide)), Default: usualSide,
	}}
	originals := bytesOf(append([]string{"application/octet-stream"}, harmless...)...)
	original := d.add("GET /v1/memories/{id}/original", "show_original", "Give a picture or a recording, or a range of it", originals, id, scope)
	original.Responses["206"] = &huma.Response{Description: "The range", Content: originals}
	original.Responses["416"] = &huma.Response{Description: "The range lies outside the original"}
	d.add("GET /v1/memories/{id}/preview", "show_preview", "Give a picture as a JPEG that fits in a square", bytesOf("image/jpeg"), id, size, scope)

	d.replies.Schema(reflect.TypeFor[Event](), true, "")
	d.add("GET /v1/events", "events", `Follow the events "interrupt", "changed" and "consolidated", each with an Event as its data`,
		content{"text/event-stream": {}}, scope)
	d.add("GET /v1/gauges", "gauges", "Give a scope's gauges and its last consolidation", jsonOf(d.replies, reflect.TypeFor[Gauges]()), scope)
	d.add("GET /v1/me", "me", "Say what the key allows", jsonOf(d.replies, reflect.TypeFor[Me]()))
	d.add("GET /metrics", "metrics", "Give metrics for Prometheus", content{"text/plain": {}})

	nothing := jsonOf(d.replies, reflect.TypeFor[wire.Nothing]())
	signIn := d.add("POST /v1/session", "sign_in", "Give a browser a cookie for a key", nothing)
	signIn.RequestBody, signIn.Security = &huma.RequestBody{Required: true, Content: jsonOf(d.requests, reflect.TypeFor[SignIn]())}, nil
	d.add("DELETE /v1/session", "sign_out", "End a browser's session", nothing).Security = nil
	d.add("GET /health", "health", "Say that the server is up", jsonOf(d.replies, reflect.TypeFor[Health]())).Security = nil
	d.add("GET /ready", "ready", "Say that the server is up, and can reach its database", jsonOf(d.replies, reflect.TypeFor[Health]())).Security = nil
}

// add documents a route that needs a key.
func (d *documenter) add(pattern, name, summary string, reply content, parameters ...*huma.Param) *huma.Operation {
	verb, route, _ := strings.Cut(pattern, " ")
	op := &huma.Operation{
		Method: verb, Path: route, OperationID: name, Summary: summary, Parameters: parameters,
		Security:  []map[string][]string{{"key": {}}},
		Responses: map[string]*huma.Response{"200": {Description: "The reply", Content: reply}},
	}
	for _, status := range statuses {
		op.Responses[strconv.Itoa(status)] = &huma.Response{Description: http.StatusText(status), Content: jsonOf(d.replies, reflect.TypeFor[wire.Failure]())}
	}
	d.AddOperation(op)
	return op
}
