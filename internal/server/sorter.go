package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"time"
)

// A sorter accepts both TLS and plain connections on one port, so that a device
// which does not trust the server yet can be told how to.
type sorter struct {
	net.Listener
	sorted chan accepted
	closed context.Context
	close  context.CancelFunc
}

type accepted struct {
	net.Conn
	err error
}

func sortConnections(l net.Listener, secure *tls.Config) net.Listener {
	s := &sorter{Listener: l, sorted: make(chan accepted)}
	s.closed, s.close = context.WithCancel(context.Background())
	go func() {
		for s.closed.Err() == nil {
			if conn, err := l.Accept(); err != nil {
				s.hand(accepted{err: err}) // which waits for as long as the server backs off
			} else {
				go s.sort(conn, secure)
			}
		}
	}()
	return s
}

func (s *sorter) sort(conn net.Conn, secure *tls.Config) {
	const handshake = 0x16 // the first byte of TLS
	first := make([]byte, 1)
	_ = conn.SetReadDeadline(time.Now().Add(headerTime))
	if _, err := io.ReadFull(conn, first); err != nil {
		conn.Close()
		return
	}
	if conn = (peeked{conn, io.MultiReader(bytes.NewReader(first), conn)}); first[0] == handshake {
		conn = tls.Server(conn, secure)
	}
	s.hand(accepted{Conn: conn})
}

func (s *sorter) hand(a accepted) {
	select {
	case s.sorted <- a:
	case <-s.closed.Done():
		if a.Conn != nil {
			a.Close()
		}
	}
}

func (s *sorter) Accept() (net.Conn, error) {
	select {
	case a := <-s.sorted:
		return a.Conn, a.err
	case <-s.closed.Done():
		return nil, net.ErrClosed
	}
}

func (s *sorter) Close() error {
	s.close()
	return s.Listener.Close()
}

// A peeked connection gives back the byte that was read of it.
type peeked struct {
	net.Conn
	all io.Reader
}

func (p peeked) Read(buffer []byte) (int, error) { return p.all.Read(buffer) }
