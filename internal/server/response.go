package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"github.com/cortext/cortext/internal/wire"
)

// The kinds of error that only a server has.
const (
	unauthorized wire.Kind = "unauthorized"
	forbidden    wire.Kind = "forbidden"
	wrongVerb    wire.Kind = "wrong_verb"
	tooLarge     wire.Kind = "too_large"
	tooMany      wire.Kind = "too_many"
	busy         wire.Kind = "busy"
	timeout      wire.Kind = "timeout"
)

// statuses give each kind its status. One that is not here is a 500.
var statuses = map[wire.Kind]int{
	wire.Invalid:    http.StatusBadRequest,
	unauthorized:    http.StatusUnauthorized,
	forbidden:       http.StatusForbidden,
	wire.NotFound:   http.StatusNotFound,
	wrongVerb:       http.StatusMethodNotAllowed,
	wire.NotErased:  http.StatusConflict,
	wire.OtherModel: http.StatusConflict,
	tooLarge:        http.StatusRequestEntityTooLarge,
	wire.NoModel:    http.StatusFailedDependency,
	tooMany:         http.StatusTooManyRequests,
	wire.Failed:     http.StatusInternalServerError,
	wire.Damaged:    http.StatusInternalServerError,
	busy:            http.StatusServiceUnavailable,
	wire.Closed:     http.StatusServiceUnavailable,
	timeout:         http.StatusGatewayTimeout,
}

// statusGone is what metrics count for a client that left before its answer.
const statusGone = 499

type refusal wire.Failure

func (r *refusal) Error() string { return r.Message }

func refuse(kind wire.Kind, format string, args ...any) error {
	return &refusal{fmt.Sprintf(format, args...), kind}
}

// A response knows whether it has begun, and whom it goes to.
type response struct {
	http.ResponseWriter
	status int
	to     *caller // nil until a credential has been accepted
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(data)
}

func (w *response) json(reply any) error {
	var body bytes.Buffer
	if err := wire.Write(&body, reply); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len())) // which spares the client a read of the last chunk
	_, err := body.WriteTo(w)
	return err
}

func failureOf(err error) wire.Failure {
	if r, ok := errors.AsType[*refusal](err); ok {
		return wire.Failure(*r)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return wire.Failure{Message: "the request took longer than the server allows", Kind: timeout}
	}
	return *wire.FailureOf(err)
}

// fail sends an error. If the reply has begun it breaks the connection, so that half is not taken for the whole.
func (s *Server) fail(w *response, r *http.Request, err error) {
	f := failureOf(err)
	status := cmp.Or(statuses[f.Kind], http.StatusInternalServerError)
	switch {
	case f.Kind == wire.Failed && r.Context().Err() != nil:
		status = statusGone
	case status == http.StatusInternalServerError:
		s.Log.Printf("%s: %v", r.Pattern, err)
		if w.to == nil || !w.to.unconfined() { // it may name a file, or a memory of another scope
			f.Message = "the server failed, and its log says why"
		}
	case f.Kind == wire.NoModel && !w.to.unconfined():
		f.Message = "the server lacks the model for this kind of media"
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if w.status != 0 {
		w.status = status
		panic(http.ErrAbortHandler)
	}
	w.Header().Del("Content-Disposition")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = wire.Write(w, f) // nobody is left to tell
}
