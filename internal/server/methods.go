package server

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"reflect"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// method returns the handler of one row of the table.
func (s *Server) method(m wire.Method) privateHandler {
	find := scopeFinder(m.Request)
	return func(w *response, r *http.Request, c *caller) error {
		if err := c.may(m, find != nil); err != nil {
			return err
		}
		message, err := s.receive(w, r, m.Has(wire.TakesData))
		if err != nil {
			return err
		}
		request, err := m.Decode(message)
		if err != nil {
			return err
		}
		scopes, err := c.confineRequest(m, find, request)
		if err != nil {
			return err
		}
		s.upkeep.use(scopes...)
		reply, err := m.Answer(r.Context(), s.engine, request)
		if err != nil {
			return err
		}
		s.veilItems(r, c, reply)
		if !m.Has(wire.Reads) {
			s.announce(m.Name, scopes, reply)
		}
		if stream, ok := reply.(wire.Stream); ok {
			asDownload(w.Header())
			return stream(revocable{w, r.Context(), s, c})
		}
		return w.json(reply)
	}
}

// confineRequest confines all the scopes of a decoded request, and returns them.
func (c *caller) confineRequest(m wire.Method, find finder, request any) (scopes []cortext.Scope, err error) {
	if find == nil {
		return []cortext.Scope{root}, nil
	}
	// The engine refuses to erase by an empty filter, and filling in the key's scope must not get round that.
	if f, ok := request.(*wire.Filter); ok && m.Has(wire.Writes) && !c.unconfined() && reflect.ValueOf(f.Filter).IsZero() {
		return nil, refuse(wire.Invalid, "the filter is empty: name a scope or a condition")
	}
	find(reflect.ValueOf(request).Elem(), func(scope *cortext.Scope, inherit bool) {
		err = cmp.Or(err, c.confine(scope, inherit))
		scopes = append(scopes, *scope)
	})
	return scopes, err
}

// receive reads a method's body: a JSON object, or a form with the parts "request" and "data".
func (s *Server) receive(w *response, r *http.Request, takesData bool) (m wire.Message, err error) {
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	isForm, limit := kind == "multipart/form-data", int64(maxJSONBytes)
	if isForm && takesData {
		limit = maxUploadBytes
	}
	err = s.readBody(w, r, limit, func(body io.Reader) (err error) {
		if isForm {
			m, err = readForm(multipart.NewReader(body, parameters["boundary"]))
		} else {
			m.JSON, err = io.ReadAll(body)
		}
		return err
	})
	if err != nil {
		return m, err
	}
	if len(bytes.TrimSpace(m.JSON)) == 0 {
		m.JSON = []byte("{}")
	}
	return m, checkLists(gjson.ParseBytes(m.JSON), false)
}

// readBody gives read a body of at most limit bytes. It fails if the caller's key was revoked while that was on its way.
func (s *Server) readBody(w *response, r *http.Request, limit int64, read func(io.Reader) error) error {
	if r.ContentLength > limit {
		return unreadable(&http.MaxBytesError{Limit: limit})
	}
	start := time.Now()
	if err := read(http.MaxBytesReader(w.ResponseWriter, r.Body, limit)); err != nil {
		return unreadable(err)
	}
	if time.Since(start) < time.Millisecond { // the key has only just been checked
		return nil
	}
	return s.stillValid(r.Context(), w.to)
}

func readForm(form *multipart.Reader) (m wire.Message, err error) {
	for {
		part, err := form.NextRawPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped one means that the form is cut short
			return m, nil
		case err != nil:
		case part.FormName() == "request" && m.JSON == nil:
			m.JSON, err = io.ReadAll(http.MaxBytesReader(nil, part, maxJSONBytes))
		case part.FormName() == "data" && m.Data == nil:
			m.Data, err = io.ReadAll(part)
		default:
			err = refuse(wire.Invalid, `a form may have one part "request" and one part "data"`)
		}
		if err != nil {
			return m, err
		}
	}
}

// unreadable words the failure to read a body, which is never the server's.
func unreadable(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(tooLarge, "the request is larger than the limit of %d bytes", large.Limit)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(timeout, "the request's body has stopped coming, or comes too slowly")
	}
	if failureOf(err).Kind == wire.Failed {
		return refuse(wire.Invalid, "the body is cut short, or is a malformed form")
	}
	return err
}

func asDownload(h http.Header) {
	h.Set("Content-Type", "application/octet-stream")
	h.Set("Content-Disposition", "attachment")
}
