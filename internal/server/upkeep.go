package server

import (
	"context"
	"maps"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
)

// A pace says when a server does its upkeep.
type pace struct {
	// idle is how long it must have had no request before it consolidates.
	idle time.Duration
	// round is how often it consolidates though little has come, and how long a scope may rest before its caches go.
	round time.Duration
	// patience, if set, replaces the time that each request is allowed.
	patience time.Duration
	// stall, if set, replaces [stallTime].
	stall time.Duration
}

var usualPace = pace{idle: 2 * time.Second, round: 10 * time.Minute}

// maxTracked bounds the scopes whose use, or whose last pass, is noted.
const maxTracked = 4096

// upkeep knows when the server is idle, and which scopes are.
type upkeep struct {
	mu      sync.Mutex
	running int
	lastUse time.Time
	yield   context.CancelFunc // stops the pass that is running
	used    map[string]bool    // the scopes of this round
	passes  cache[string, Pass]
}

func (u *upkeep) begin() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.running++; u.yield != nil {
		u.yield()
	}
}

func (u *upkeep) end() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.running--
	u.lastUse = time.Now()
}

func (u *upkeep) requests() int {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.running
}

func (u *upkeep) use(scopes ...cortext.Scope) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.used == nil {
		u.used = map[string]bool{}
	}
	for _, scope := range scopes {
		if len(u.used) < maxTracked {
			u.used[scope.String()] = true
		}
	}
}

// whileIdle runs work if no request has run for a while, and cancels it when one comes.
func (u *upkeep) whileIdle(ctx context.Context, idle time.Duration, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	u.mu.Lock()
	isIdle := u.running == 0 && time.Since(u.lastUse) >= idle
	u.yield = cancel
	u.mu.Unlock()
	if isIdle {
		work(ctx)
	}
}

// keepConsolidated consolidates in idle moments: as soon as that is due, and otherwise once a round.
// A pass that gives way to a request goes on in the next such moment.
func (s *Server) keepConsolidated(ctx context.Context) {
	var next time.Time
	failed := false
	every(ctx, s.pace.idle/2, func() {
		s.upkeep.whileIdle(ctx, s.pace.idle, func(ctx context.Context) {
			if time.Now().Before(next) {
				if g, err := s.engine.Gauges(ctx, s.Scope); failed || err != nil || !g.Due() {
					return
				}
			}
			pass, err := s.engine.Consolidate(ctx, s.Scope, time.Time{})
			if ctx.Err() != nil {
				next = time.Time{}
				return
			}
			if next, failed = time.Now().Add(s.pace.round), err != nil; failed {
				s.Log.Printf("consolidate: %v", err)
			} else if _, known := s.upkeep.passes.get(s.Scope.String()); !known || didWork(pass) {
				s.upkeep.use(s.Scope) // it has filled the caches
				s.consolidated(s.Scope, pass)
			}
		})
	})
}

func didWork(c cortext.Consolidation) bool {
	return slices.ContainsFunc(c.Stages, func(s cortext.Stage) bool { return s.Count > 0 })
}

// keepLean drops the caches when a scope of the last round has rested for all of
// this one. Scopes share the index, so those still in use read their parts again.
func (s *Server) keepLean(ctx context.Context) {
	var before map[string]bool
	every(ctx, s.pace.round, func() {
		s.upkeep.mu.Lock()
		now := s.upkeep.used
		s.upkeep.used = nil
		s.upkeep.mu.Unlock()
		maps.DeleteFunc(before, func(scope string, _ bool) bool { return now[scope] })
		if len(before) > 0 {
			s.engine.Release()
			s.previews.clear()
			s.agents.clear()
			debug.FreeOSMemory()
		}
		before = now
	})
}

func every(ctx context.Context, interval time.Duration, do func()) {
	for ticks := time.Tick(interval); ; do() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// A Pass is a consolidation that this server has run. Who may not read all that it covered is told only when.
type Pass struct {
	Time        time.Time       `json:"time"`
	Done        bool            `json:"done"`
	Stages      []cortext.Stage `json:"stages,omitempty"`
	Corrections *int            `json:"corrections,omitempty"`
}

func (s *Server) consolidated(scope cortext.Scope, c cortext.Consolidation) {
	s.upkeep.passes.put(scope.String(), Pass{time.Now(), c.Done, c.Stages, new(len(c.Edges))}, cacheBytes/maxTracked)
	s.events.publish("consolidated", func(listening cortext.Scope) *Event {
		if scope.Covers(listening) {
			return &Event{Scope: listening.String()}
		}
		return within(scope, Event{})(listening)
	})
}

// Gauges is the reply of /v1/gauges.
type Gauges struct {
	cortext.Gauges
	Last *Pass `json:"last_consolidation,omitempty"`
}

func (s *Server) gauges(w *response, r *http.Request, c *caller) error {
	scope, err := c.scopeIn(r, c.home())
	if err != nil {
		return err
	}
	var reply Gauges
	if reply.Gauges, err = s.engine.Gauges(r.Context(), scope); err != nil {
		return err
	}
	for _, covered := range slices.AppendSeq([]string{memory.Root}, memory.Lineage(scope.String())) {
		if pass, ok := s.upkeep.passes.get(covered); ok && (reply.Last == nil || pass.Time.After(reply.Last.Time)) {
			if reply.Last = &pass; !c.Scope.Covers(cortext.ScopeOf(covered)) {
				pass.Stages, pass.Corrections = nil, nil
			}
		}
	}
	return w.json(reply)
}
