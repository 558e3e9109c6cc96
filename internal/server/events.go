package server

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/packet"
	"github.com/cortext/cortext/internal/wire"
)

const (
	// backlogEvents is how far a listener may fall behind before it is cut off, and so knows that it has.
	backlogEvents = 1024
	// pulse is how often a silent stream checks its key, and heartbeat how often it shows proxies that it lives.
	pulse, heartbeat = 500 * time.Millisecond, 20 * time.Second
)

// An Event is the data of a server-sent event.
type Event struct {
	Scope string `json:"scope"`
	// Method is what made a change.
	Method string `json:"method,omitempty"`
	// Memory is what an interrupt raises.
	Memory *cortext.Hit `json:"memory,omitempty"`
}

// A broker passes each event to the listeners whose scope covers its own.
type broker struct {
	mu        sync.Mutex
	listeners map[chan []byte]listener
}

type listener struct {
	scope cortext.Scope
	key   keys.ID
}

func (b *broker) listen(l listener) (chan []byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	count := 0
	for _, other := range b.listeners {
		if other.key == l.key {
			count++
		}
	}
	if count >= maxStreams {
		return nil, refuse(tooMany, "a key may have %d event streams open", maxStreams)
	}
	if b.listeners == nil {
		b.listeners = map[chan []byte]listener{}
	}
	events := make(chan []byte, backlogEvents)
	b.listeners[events] = l
	return events, nil
}

func (b *broker) leave(events chan []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.listeners, events)
}

// publish never waits. It sends each listener the event that tell returns for its scope, if any.
func (b *broker) publish(name string, tell func(cortext.Scope) *Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for events, l := range b.listeners {
		e := tell(l.scope)
		if e == nil {
			continue
		}
		text := bytes.NewBufferString("event: " + name + "\ndata: ")
		_ = wire.Write(text, e) // it is one line, and holds nothing that JSON cannot
		select {
		case events <- append(text.Bytes(), '\n'):
		default:
			delete(b.listeners, events)
			close(events)
		}
	}
}

// within tells an event to those who may read its scope.
func within(scope cortext.Scope, e Event) func(cortext.Scope) *Event {
	e.Scope = scope.String()
	return func(listening cortext.Scope) *Event {
		if listening.Covers(scope) {
			return &e
		}
		return nil
	}
}

// announce tells listeners of a call that may have written.
func (s *Server) announce(method string, scopes []cortext.Scope, reply any) {
	switch reply := reply.(type) {
	case packet.JSON:
		if reply.ShouldInterrupt {
			s.events.publish("interrupt", within(scopes[0], Event{Memory: &reply.Retrieved[0].Hit}))
		}
		if !reply.Output.Decision {
			return
		}
	case cortext.Consolidation:
		s.consolidated(scopes[0].Or(root), reply)
		return
	}
	s.changed(method, scopes...)
}

func (s *Server) changed(method string, scopes ...cortext.Scope) {
	if strings.HasPrefix(method, "forget") {
		s.previews.clear()
	}
	told := map[string]bool{}
	for _, scope := range scopes {
		if !told[scope.String()] {
			told[scope.String()] = true
			s.events.publish("changed", within(scope, Event{Method: method}))
		}
	}
}

func (s *Server) stream(w *response, r *http.Request, c *caller) error {
	scope, err := c.scopeIn(r, c.Scope)
	if err != nil {
		return err
	}
	events, err := s.events.listen(listener{scope, c.id})
	if err != nil {
		return err
	}
	defer s.events.leave(events)
	w.Header().Set("Content-Type", "text/event-stream")
	control, ticks := http.NewResponseController(w), time.Tick(pulse)
	_ = control.SetReadDeadline(time.Time{})

	comment := []byte(":\n\n")
	// The credential is checked before each event, so none that follows a revocation is sent.
	for text, sent, open := comment, time.Now(), r.Method == http.MethodGet; open; {
		if _, err := s.identify(r); err != nil {
			break
		}
		if text != nil {
			sent = time.Now()
			_ = control.SetWriteDeadline(sent.Add(graceTime))
			if _, err := w.Write(text); err != nil || control.Flush() != nil {
				break
			}
			_ = control.SetWriteDeadline(time.Time{})
		}
		select {
		case text, open = <-events:
		case <-ticks:
			if text = nil; time.Since(sent) >= heartbeat {
				text = comment
			}
		case <-r.Context().Done():
			open = false
		case <-s.closing.Done():
			open = false
		}
	}
	return nil
}
