package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/cortext/cortext/cortext"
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
	wire.Invalid:     http.StatusBadRequest,
	unauthorized:     http.StatusUnauthorized,
	forbidden:        http.StatusForbidden,
	wire.NotFound:    http.StatusNotFound,
	wrongVerb:        http.StatusMethodNotAllowed,
	wire.NotErased:   http.StatusConflict,
	wire.OtherModel:  http.StatusConflict,
	tooLarge:         http.StatusRequestEntityTooLarge,
	wire.NoModel:     http.StatusFailedDependency,
	tooMany:          http.StatusTooManyRequests,
	wire.Failed:      http.StatusInternalServerError,
	wire.Damaged:     http.StatusInternalServerError,
	busy:             http.StatusServiceUnavailable,
	wire.Closed:      http.StatusServiceUnavailable,
	wire.Unavailable: http.StatusServiceUnavailable,
	timeout:          http.StatusGatewayTimeout,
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
	// The deadline of a request that holds a place, and how long it may stall. Others have neither.
	until time.Time
	stall time.Duration
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (written int, err error) {
	const pieceBytes = 256 << 10
	w.status = cmp.Or(w.status, http.StatusOK)
	for piece := range slices.Chunk(data, pieceBytes) {
		if w.stall != 0 {
			_ = http.NewResponseController(w).SetWriteDeadline(w.nextPiece().Add(min(w.stall, graceTime/2)))
		}
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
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

func statusOf(f wire.Failure) int { return cmp.Or(statuses[f.Kind], http.StatusInternalServerError) }

// veil takes out of a failure what only an unconfined caller may know: it may name a file, a host or a memory of another scope.
func (c *caller) veil(f *wire.Failure) {
	switch {
	case c != nil && c.unconfined():
	case statusOf(*f) == http.StatusInternalServerError:
		f.Message = "the server failed, and its log says why"
	case f.Kind == wire.Unavailable:
		f.Message = cortext.ErrUnavailable.Error()
	case f.Kind == wire.OtherModel:
		f.Message = cortext.ErrOtherModel.Error()
	case f.Kind == wire.NoModel:
		f.Message = "the server lacks the model for this kind of media"
	}
}

// veilItems treats the failures within a batch's reply as [Server.fail] does a request's.
func (s *Server) veilItems(r *http.Request, c *caller, reply any) {
	logged := false
	veil := func(f *wire.Failure) {
		if f == nil {
			return
		}
		if !logged && statusOf(*f) == http.StatusInternalServerError {
			s.Log.Printf("%s: %s", r.Pattern, f.Message)
			logged = true // those after it fail alike
		}
		c.veil(f)
	}
	switch reply := reply.(type) {
	case wire.Receipts:
		for _, item := range reply.Receipts {
			veil(item.Failure)
		}
	case wire.Embeddings:
		for _, item := range reply.Embeddings {
			veil(item.Failure)
		}
	}
}

// fail sends an error. If the reply has begun it breaks the connection, so that half is not taken for the whole.
func (s *Server) fail(w *response, r *http.Request, err error) {
	f := failureOf(err)
	status := statusOf(f)
	switch w.to.veil(&f); {
	case f.Kind == wire.Failed && r.Context().Err() != nil:
		status = statusGone
	case status == http.StatusInternalServerError:
		s.Log.Printf("%s: %v", r.Pattern, err)
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		if w.Header().Set("Retry-After", "1"); f.Kind == wire.Unavailable {
			s.Log.Printf("%s: %v", r.Pattern, err)
		}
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
