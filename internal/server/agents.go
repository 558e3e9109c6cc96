package server

import (
	"bytes"
	"io"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/internal/mcp"
)

// agentBytes is about what the MCP handler of one scope holds.
const agentBytes = 64 << 10

// agent answers the Model Context Protocol, in the scope of the caller's key or in one below it.
func (s *Server) agent(w *response, r *http.Request, c *caller) error {
	scope, err := c.scopeIn(r, c.home())
	if err != nil {
		return err
	}
	var body []byte
	err = s.readBody(w, r, maxAgentBytes, func(from io.Reader) (err error) {
		body, err = io.ReadAll(from)
		return err
	})
	if err != nil {
		return err
	}
	s.upkeep.use(scope)
	o := mcp.Options{Scope: scope, ReadOnly: c.ReadOnly || scope == root}
	h, ok := s.agents.get(o)
	if !ok {
		h = mcp.Handler(s.loader, o)
		s.agents.put(o, h, agentBytes)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Host = "localhost" // it has been checked, and the SDK would refuse the name of a proxy
	h.ServeHTTP(w, r)
	if o.ReadOnly || w.status != http.StatusOK {
		return nil
	}
	for _, message := range gjson.ParseBytes(body).Array() { // one, or a batch
		if tool := message.Get("params.name").Str; tool == "remember" || tool == "forget" {
			s.changed(tool, scope)
		}
	}
	return nil
}
