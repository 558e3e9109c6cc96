package server

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"
)

// The text format is written here because Prometheus's client libraries work at
// start-up, for which every hook would wait.

// buckets are the upper bounds of the histogram, in seconds.
var buckets = [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30}

// metrics count requests by route. No label comes from a request.
type metrics struct{ routes []*tally }

type tally struct {
	route string

	mu       sync.Mutex
	byStatus map[int]int64
	within   [len(buckets)]int64
	count    int64
	seconds  float64
}

func (m *metrics) add(route string) *tally {
	t := &tally{route: route, byStatus: map[int]int64{}}
	m.routes = append(m.routes, t)
	return t
}

func (t *tally) note(status int, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byStatus[status]++
	t.count++
	t.seconds += took.Seconds()
	for i, bound := range buckets {
		if took.Seconds() <= bound {
			t.within[i]++
		}
	}
}

func (t *tally) write(counters, histograms *bytes.Buffer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.count == 0 {
		return
	}
	for _, status := range slices.Sorted(maps.Keys(t.byStatus)) {
		fmt.Fprintf(counters, "cortext_requests_total{route=%q,status=\"%d\"} %d\n", t.route, status, t.byStatus[status])
	}
	for i, bound := range buckets {
		fmt.Fprintf(histograms, "cortext_request_seconds_bucket{route=%q,le=\"%g\"} %d\n", t.route, bound, t.within[i])
	}
	fmt.Fprintf(histograms, "cortext_request_seconds_bucket{route=%q,le=\"+Inf\"} %d\n", t.route, t.count)
	fmt.Fprintf(histograms, "cortext_request_seconds_sum{route=%q} %g\n", t.route, t.seconds)
	fmt.Fprintf(histograms, "cortext_request_seconds_count{route=%q} %d\n", t.route, t.count)
}

func (s *Server) scrape(w *response, r *http.Request, c *caller) error {
	if !c.Scope.Covers(s.Scope) {
		return refuse(forbidden, "the metrics cover the whole server, and this key is confined to %q", c.Scope)
	}
	g, err := s.engine.Gauges(r.Context(), s.Scope)
	if err != nil {
		return err
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)

	var out, histograms bytes.Buffer
	describe := func(name, kind, help string) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	gauge := func(name, help string, value any) {
		describe(name, "gauge", help)
		fmt.Fprintln(&out, name, value)
	}
	gauge("cortext_backlog_memories", "Memories that wait for consolidation.", g.Backlog)
	if s.Backups != nil {
		newest, failures := s.Backups()
		gauge("cortext_backup_newest_seconds", "Unix time of the newest scheduled backup, or 0.", newest)
		gauge("cortext_backup_failures", "Attempts to back up that have failed in a row.", failures)
	}
	gauge("go_goroutines", "Goroutines that exist.", runtime.NumGoroutine())
	gauge("go_memstats_heap_alloc_bytes", "Bytes of the heap in use, caches included.", heap.HeapAlloc)
	describe("cortext_requests_total", "counter", "Requests answered.")
	for _, t := range s.metrics.routes {
		t.write(&out, &histograms)
	}
	describe("cortext_request_seconds", "histogram", "Time taken to answer.")
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, err = w.Write(append(out.Bytes(), histograms.Bytes()...))
	return err
}
