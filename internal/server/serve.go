package server

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"
)

// lingerTime lets a request that is on its way arrive, once the server takes no new connections.
const lingerTime = 250 * time.Millisecond

// Serve answers connections and does the upkeep until ctx ends. It then takes no
// more, and returns once every request that has begun is answered. With a
// configuration it speaks HTTPS.
func (s *Server) Serve(ctx context.Context, l net.Listener, secure *tls.Config) error {
	server := &http.Server{
		Handler: s, ErrorLog: s.Log,
		ReadHeaderTimeout: headerTime, IdleTimeout: shortTime, MaxHeaderBytes: maxHeaderBytes,
	}
	if secure != nil {
		secure = secure.Clone()
		secure.NextProtos = []string{"h2", "http/1.1"}
		l, s.encrypted = sortConnections(l, secure), true
	}
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() { s.keepLean(ctx) })
	if !s.ReadOnly {
		background.Go(func() { s.keepConsolidated(ctx) })
	}
	background.Go(func() {
		<-ctx.Done()
		s.beginClosing()
		l.Close()
		time.Sleep(lingerTime)
		if n := s.upkeep.requests(); n > 0 {
			s.Log.Printf("stopping once the running requests (%d) are answered; a second signal stops at once", n)
		}
		_ = server.Shutdown(context.Background()) // each request has its own deadline
	})
	if err := server.Serve(l); ctx.Err() == nil {
		return err
	}
	return nil
}
