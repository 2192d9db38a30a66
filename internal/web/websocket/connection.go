package websocket

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	wire "github.com/coder/websocket"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/fetch"
)

const (
	maxMessageBytes = 128 << 20
	// maxUndelivered is how many messages are read ahead of the page.
	maxUndelivered = 64
	// farewellTime is how long a page that goes away waits for a nearby server to see its socket closed.
	farewellTime = 250 * time.Millisecond
	// forgetTime follows that: Node counts a socket for a turn of its loop after it has answered, and nothing tells when that ends.
	forgetTime = 15 * time.Millisecond
)

// outgoing is a message, or the end.
type outgoing struct {
	message Message
	closure *Closure
}

// outbox passes what the page sends to the goroutine that writes it.
type outbox struct {
	mu    sync.Mutex
	items []outgoing
	wake  chan struct{}
}

func (o *outbox) add(item outgoing) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.items = append(o.items, item)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) take() (items []outgoing) {
	o.mu.Lock()
	defer o.mu.Unlock()
	items, o.items = o.items, nil
	return items
}

// connection is the part of a Socket that runs off the loop.
type connection struct {
	socket  *Socket
	client  *fetch.Client
	request engine.Request
	receive func(*Socket, Message)
	// lifetime outlasts the page, so that what it sent last still goes out.
	lifetime context.Context
	nearby   bool
	stream   stream
}

// stream is the connection under the frames.
type stream struct {
	io.ReadWriteCloser
	leaving atomic.Bool // the page has gone, and each write is one control frame
}

// Write hangs up right after the close frame of a page that has gone, as Chrome does.
func (s *stream) Write(data []byte) (int, error) {
	const closeFrame = 0x88
	n, err := s.ReadWriteCloser.Write(data)
	if err == nil && s.leaving.Load() && n > 0 && data[0] == closeFrame {
		_, err = s.ReadWriteCloser.Write(nil)
	}
	return n, err
}

// awaitEnd keeps the next page from asking for anything while the server still counts this one's socket. A development
// server would send there what is meant for the next page. Chrome avoids that only by being slower to start a page.
func (c *connection) awaitEnd() {
	select {
	case <-c.lifetime.Done():
		time.Sleep(forgetTime)
	case <-time.After(farewellTime):
	}
}

// RoundTrip has the host make the handshake.
func (c *connection) RoundTrip(asked *http.Request) (*http.Response, error) {
	c.request.Header = engine.Header(asked.Header)
	answer, err := c.client.Send(c.lifetime, &c.request)
	if err != nil {
		return nil, err
	}
	response := &http.Response{StatusCode: answer.Status, Header: http.Header(answer.Header), Body: answer.Body}
	if body, ok := answer.Body.(io.ReadWriteCloser); ok {
		c.stream.ReadWriteCloser, response.Body = body, &c.stream
	}
	return response, nil
}

func (c *connection) run(ctx context.Context, protocols []string) {
	var end context.CancelFunc
	c.lifetime, end = context.WithCancel(context.Background())
	defer end()
	s, keep := c.socket, context.AfterFunc(ctx, end)
	defer s.cancel()
	began := time.Now()
	// The library makes the key and checks the answer. The URL that counts is the request's.
	conn, response, err := wire.Dial(ctx, "ws://host", &wire.DialOptions{HTTPClient: &http.Client{Transport: c}, Subprotocols: protocols})
	if err == nil {
		defer func() { _ = conn.CloseNow() }() // it may have closed already
	}
	if !keep() || err != nil || len(protocols) > 0 && conn.Subprotocol() == "" {
		s.pending.Done(func() { s.end(&Closure{Code: uint16(wire.StatusAbnormalClosure)}, true) })
		return
	}
	answerTime := engine.AnswerTime(time.Since(began))
	s.pending.Queue(func() {
		if s.answerTime = answerTime; c.nearby {
			s.pending.Dropped = c.awaitEnd
		}
		if s.pending.SetHold(eventloop.Never); s.State == Connecting {
			s.State, s.Protocol, s.Extensions = Open, conn.Subprotocol(), response.Header.Get("Sec-WebSocket-Extensions")
			dom.Fire(s, "open")
		}
	})
	go c.write(ctx, conn)
	closure := &Closure{Code: uint16(wire.StatusAbnormalClosure)}
	if closed, ok := errors.AsType[wire.CloseError](c.read(ctx, conn)); ok {
		closure = &Closure{WasClean: true, Code: uint16(closed.Code), Reason: closed.Reason}
	}
	s.pending.Done(func() { s.end(closure, false) })
}

func (c *connection) read(ctx context.Context, conn *wire.Conn) error {
	conn.SetReadLimit(maxMessageBytes)
	for undelivered := make(chan struct{}, maxUndelivered); ; {
		kind, data, err := conn.Read(c.lifetime)
		if err == nil && kind == wire.MessageText && !utf8.Valid(data) {
			err = errors.New("a text message is not UTF-8")
		}
		if err != nil {
			return err
		}
		select {
		case undelivered <- struct{}{}:
		case <-ctx.Done():
			continue
		}
		c.socket.pending.Queue(func() {
			if <-undelivered; c.socket.State == Open {
				c.socket.pending.Answered()
				c.receive(c.socket, Message{data, kind == wire.MessageBinary})
			}
		})
	}
}

// write leaves it to the reader to learn of a failure.
func (c *connection) write(ctx context.Context, conn *wire.Conn) {
	for s := c.socket; ; {
		select {
		case <-s.outbox.wake:
		case <-ctx.Done():
			s.outbox.add(outgoing{closure: &Closure{Code: uint16(wire.StatusGoingAway)}})
		}
		for _, item := range s.outbox.take() {
			if item.closure != nil {
				c.stream.leaving.Store(ctx.Err() != nil)
				_ = conn.Close(wire.StatusCode(item.closure.Code), item.closure.Reason)
				return
			}
			kind := wire.MessageText
			if item.message.Binary {
				kind = wire.MessageBinary
			}
			if conn.Write(c.lifetime, kind, item.message.Data) == nil {
				s.pending.Queue(func() { s.BufferedAmount -= len(item.message.Data) })
			}
		}
	}
}
