// Package websocket is the API of https://websockets.spec.whatwg.org/. The host opens the connection, and the frames
// are read and written here. It may import fetch and the packages below it.
package websocket

import (
	"context"
	"slices"
	"time"

	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/fetch"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/weburl"
)

// The states of a Socket.
const (
	Connecting = iota
	Open
	Closing
	Closed
)

// Closure is the Event.Data of a CloseEvent.
type Closure struct {
	WasClean bool
	Code     uint16
	Reason   string `idl:"usv"`
}

// Message is text or bytes.
type Message struct {
	Data   []byte
	Binary bool
}

// Socket is a WebSocket.
type Socket struct {
	dom.Listeners
	URL, Origin          string
	State                int
	Protocol, Extensions string
	BufferedAmount       int
	BinaryType           string

	pending    *eventloop.Pending
	cancel     context.CancelFunc
	outbox     outbox
	answerTime time.Duration
}

// New implements https://websockets.spec.whatwg.org/#dom-websocket-websocket. It calls receive in a task.
func New(client *fetch.Client, address string, protocols []string, receive func(*Socket, Message)) (*Socket, error) {
	url, err := client.ParseURL(address)
	if err != nil || weburl.HasFragment(url) || !slices.Contains([]string{"ws", "wss", "http", "https"}, url.Scheme()) {
		return nil, dom.Throw("SyntaxError", "'%s' is not a ws, wss, http or https URL without a fragment.", address)
	}
	for i, protocol := range protocols {
		if !mimetype.IsToken(protocol) || slices.Contains(protocols[:i], protocol) {
			return nil, dom.Throw("SyntaxError", "The subprotocol '%s' is invalid or repeated.", protocol)
		}
	}
	if weburl.IsHTTP(url) {
		url.SetProtocol("ws" + url.Scheme()[len("http"):])
	}
	ctx, cancel := context.WithCancel(client.Scope.Context())
	s := &Socket{URL: url.String(), Origin: weburl.Origin(url), BinaryType: "blob", cancel: cancel}
	s.outbox.wake = make(chan struct{}, 1)
	s.pending = client.Scope.Begin(s.URL, eventloop.Briefly)
	c := &connection{socket: s, client: client, receive: receive}
	c.nearby = url.Scheme() == "ws" || weburl.IsLoopback(url.Hostname()) // public sites use wss
	c.request.URL, c.request.Mode = "http"+s.URL[len("ws"):], "websocket"
	client.Prepare(&c.request)
	go c.run(ctx, protocols)
	return s, nil
}

// Send implements https://websockets.spec.whatwg.org/#dom-websocket-send. The data must not change afterwards.
func (s *Socket) Send(message Message) error {
	if s.State == Connecting {
		return dom.Throw("InvalidStateError", "Still in CONNECTING state.")
	}
	if s.BufferedAmount += len(message.Data); s.State == Open {
		s.outbox.add(outgoing{message: message})
		s.pending.AwaitAnswer(s.answerTime)
	}
	return nil
}

// Close implements https://websockets.spec.whatwg.org/#dom-websocket-close.
func (s *Socket) Close(code *uint16, reason string) error {
	if code != nil && *code != 1000 && (*code < 3000 || *code > 4999) {
		return dom.Throw("InvalidAccessError", "The close code must be either 1000, or between 3000 and 4999.")
	}
	if len(reason) > 123 {
		return dom.Throw("SyntaxError", "The close reason must not be greater than 123 UTF-8 bytes.")
	}
	closure := &Closure{Code: 1005, Reason: reason}
	if code != nil {
		closure.Code = *code
	} else if reason != "" {
		closure.Code = 1000
	}
	switch s.State {
	case Connecting:
		s.cancel()
	case Open:
		s.outbox.add(outgoing{closure: closure})
		s.pending.AwaitAnswer(s.answerTime)
	}
	s.State = max(s.State, Closing)
	return nil
}

// end implements https://websockets.spec.whatwg.org/#closeWebSocket.
func (s *Socket) end(closure *Closure, failed bool) {
	if s.State = Closed; failed {
		dom.Fire(s, "error")
	}
	dom.Dispatch(s, &dom.Event{Type: "close", Interface: "CloseEvent", Trusted: true, Data: closure})
}
