package mcp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cortext/cortext/internal/lines"
)

// A pipes is the stdio transport. Unlike the SDK's own, it outlives a line that
// is no message, and answers the requests that came before its input ended.
type pipes struct {
	in       io.Reader
	messages chan jsonrpc.Message
	err      error // why messages was closed
	stop     context.CancelFunc

	mu       sync.Mutex
	out      io.Writer
	waiting  map[jsonrpc.ID]bool
	answered chan struct{}
}

func newPipes(in io.Reader, out io.Writer) *pipes {
	return &pipes{in: in, out: out, messages: make(chan jsonrpc.Message), waiting: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
}

func (p *pipes) Connect(ctx context.Context) (sdk.Connection, error) {
	ctx, p.stop = context.WithCancel(ctx)
	go func() {
		defer close(p.messages)
		if p.err = p.pump(ctx); p.err == nil {
			p.drain(ctx)
			p.err = io.EOF
		}
	}()
	return p, nil
}

// pump passes on the messages of the input until that ends.
func (p *pipes) pump(ctx context.Context) error {
	for batch, err := range lines.Batches(ctx, p.in, maxRequestBytes) {
		if err != nil {
			return err
		}
		for _, line := range batch {
			message, err := jsonrpc.DecodeMessage(line.Text)
			if line.Err != nil || err != nil {
				const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"line %d is not a JSON-RPC message of at most %d bytes"}}`
				if err := p.send(fmt.Appendf(nil, refusal, jsonrpc.CodeParseError, line.Number, maxRequestBytes)); err != nil {
					return err
				}
				continue
			}
			// A subscription is answered only when it ends.
			if r, ok := message.(*jsonrpc.Request); ok && r.IsCall() && !strings.HasPrefix(r.Method, "subscriptions/") {
				p.mu.Lock()
				p.waiting[r.ID] = true
				p.mu.Unlock()
			}
			select {
			case p.messages <- message:
			case <-ctx.Done():
				return nil
			}
		}
	}
	return nil
}

// drain waits until each request has its answer, or none has come for longer than one can take.
func (p *pipes) drain(ctx context.Context) {
	for {
		p.mu.Lock()
		left := len(p.waiting)
		p.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-p.answered:
		case <-time.After(2 * patience):
			return
		case <-ctx.Done():
			return
		}
	}
}

func (p *pipes) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-p.messages:
		if !open {
			return nil, p.err
		}
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *pipes) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = p.send(line)
	}
	if r, ok := message.(*jsonrpc.Response); ok {
		p.mu.Lock()
		delete(p.waiting, r.ID)
		p.mu.Unlock()
		select {
		case p.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (p *pipes) send(line []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.out.Write(append(line, '\n'))
	return err
}

func (p *pipes) Close() error {
	p.stop()
	return nil
}

func (p *pipes) SessionID() string { return "" }
