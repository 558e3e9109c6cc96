package server

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// The limits, which docs/server.md lists.
const (
	maxJSONBytes   = 16 << 20
	maxUploadBytes = 256 << 20
	maxAgentBytes  = 4 << 20            // as package mcp has it
	maxHeldBytes   = 2 * maxUploadBytes // of all the bodies in memory
	maxHeaderBytes = 32 << 10
	maxListItems   = 10_000
	maxRequests    = 1024 // at once
	maxStreams     = 256  // for one key

	headerTime = 10 * time.Second
	shortTime  = 2 * time.Minute
	longTime   = time.Hour
	// stallTime is how long a client may send nothing of its body, or take nothing of its reply.
	stallTime = time.Minute
	// graceTime is for saying that the time is up.
	graceTime = 5 * time.Second

	// An address may offer a route so many wrong keys, and then one a second.
	wrongKeys = 20
	// addressBytes is about what it takes to count them.
	addressBytes = 4 << 10
	// decoders is how many pictures are decoded for previews at once. Each may take hundreds of megabytes.
	decoders = 2
)

type limits struct {
	requests, bytes *room
	decoders        *semaphore.Weighted

	mu       sync.Mutex // so that an address gets one limiter
	failures cache[string, *rate.Limiter]
}

func newLimits() *limits {
	return &limits{requests: newRoom(maxRequests), bytes: newRoom(maxHeldBytes), decoders: semaphore.NewWeighted(decoders)}
}

// timeFor gives long to a method that goes through a whole scope. An upload gets it too.
func timeFor(m wire.Method) time.Duration {
	if m.Has(wire.Unscoped) || isStream(m) || m.Reply == reflect.TypeFor[cortext.Consolidation]() {
		return longTime
	}
	return shortTime
}

func isStream(m wire.Method) bool { return m.Reply == reflect.TypeFor[wire.Stream]() }

// working gives a handler a place and a deadline, and makes upkeep give way to it.
func (s *Server) working(usual time.Duration, h privateHandler) privateHandler {
	return func(w *response, r *http.Request, c *caller) error {
		if err := s.limits.requests.take(c.id, 1); err != nil {
			return err
		}
		defer s.limits.requests.give(c.id, 1)
		s.upkeep.begin()
		defer s.upkeep.end()
		limit := usual
		if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
			limit = longTime
		}
		limit = cmp.Or(s.pace.patience, limit)
		w.until, w.stall = allow(w, limit), cmp.Or(s.pace.stall, stallTime)
		ctx, cancel := context.WithTimeout(r.Context(), limit)
		defer cancel()
		body := &metered{ReadCloser: r.Body, reply: w, room: s.limits.bytes}
		defer body.release()
		r = r.WithContext(ctx)
		r.Body = body
		return h(w, r, c)
	}
}

// allow says how long a client has to send its request and take the reply, and returns when the request is due.
func allow(w http.ResponseWriter, limit time.Duration) time.Time {
	control, due := http.NewResponseController(w), time.Now().Add(limit+graceTime/2)
	_ = control.SetReadDeadline(due) // these fail only where there is no connection
	_ = control.SetWriteDeadline(due.Add(graceTime / 2))
	return due
}

// forgive counts a wrong key, and reports whether its sender is within the limit. Routes
// count apart, so that an app which keeps calling with a revoked key does not hide why a sign-in fails.
func (l *limits) forgive(r *http.Request) bool {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	sender := address + " " + r.Pattern
	l.mu.Lock()
	defer l.mu.Unlock()
	limiter, ok := l.failures.get(sender)
	if !ok {
		limiter = rate.NewLimiter(1, wrongKeys)
		l.failures.put(sender, limiter, addressBytes)
	}
	return limiter.Allow()
}

// checkLists refuses a long list before decoding turns each "{}," into a whole
// note, and a null in one, which decoding would take for an empty item. It looks
// into the items of a batch, and no deeper.
func checkLists(object gjson.Result, isItem bool) (err error) {
	object.ForEach(func(name, value gjson.Result) bool {
		if !value.IsArray() {
			return true
		}
		value.ForEach(func(index, item gjson.Result) bool {
			switch {
			case index.Int() >= maxListItems:
				err = refuse(tooLarge, "field %.40q has more than %d items", name.Str, maxListItems)
			case item.Raw == "null":
				err = refuse(wire.Invalid, "field %.40q has a null in its list", name.Str)
			case item.IsObject() && !isItem:
				err = checkLists(item, true)
			}
			return err == nil
		})
		return err == nil
	})
	return err
}
