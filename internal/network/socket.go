package network

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/network/traffic"
	"wraith/internal/web/weburl"
)

const (
	// maxUnsent bounds what a page has written to a socket and the server has not yet taken.
	maxUnsent = 128 << 20
	// flushTime is how long that has to get out once the page has closed the socket, or has gone.
	flushTime = time.Second
)

// openSocket implements https://websockets.spec.whatwg.org/#concept-websocket-establish, up to the checks of the
// answer's key and protocol. Those and the frames are left to the page's process.
func (f *fetch) openSocket(ctx context.Context) (*Response, error) {
	if !weburl.IsHTTP(f.url) {
		return nil, engine.ErrInvalid.With("%s is not the URL of a WebSocket", f.where())
	}
	if err := f.checkMixedContent(); err != nil {
		return nil, err
	}
	header := f.socketHeader()
	record := f.client.Traffic.Begin(f.described(header))
	response, err := f.handshake(ctx, header)
	if err != nil {
		record.Fail(err.Error())
		return nil, err
	}
	record.Respond(response.Status, response.Header)
	return response, nil
}

func (f *fetch) socketHeader() http.Header {
	given := http.Header(f.Header)
	f.Method, f.Header, f.Referrer, f.Credentials, f.Cache = http.MethodGet, nil, "", "include", "no-store"
	header := f.wireHeader()
	for name := range header {
		if name == "Accept" || strings.HasPrefix(name, "Sec-") {
			delete(header, name)
		}
	}
	for name, values := range f.client.Traffic.ExtraHeader(f.origin) {
		header[name] = values
	}
	known := f.client.credentials.find(f.origin, func(protectionSpace) bool { return f.sameOrigin() })
	if login := cmp.Or(f.offered, known); login != nil {
		header.Set("Authorization", login.authorization())
	}
	header.Set("Origin", f.Origin)
	header.Set("Connection", "Upgrade")
	header.Set("Upgrade", "websocket")
	// Some servers know these only in the spelling of browsers.
	for _, name := range []string{"Sec-WebSocket-Key", "Sec-WebSocket-Version", "Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions"} {
		if value := given.Get(name); value != "" {
			header[name] = []string{value}
		}
	}
	return header
}

func (f *fetch) handshake(ctx context.Context, header http.Header) (*Response, error) {
	if route := f.client.Traffic.Route(f.Method, f.url.Href(true)); route != nil && route.Block {
		return nil, engine.ErrBlocked.With("%s is %s", f.where(), traffic.Blocked)
	}
	way, err := f.route(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := f.client.dialRoute(ctx, way)
	if err == nil && isTLS(f.url) {
		conn, _, err = f.client.Handshake(ctx, conn, net.JoinHostPort(way.host, way.port), []string{"http/1.1"})
	}
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	request := &http.Request{Method: f.Method, URL: wireURL(f.url), Header: header}
	limited := &io.LimitedReader{R: conn, N: maxHeaderBytes}
	incoming := bufio.NewReader(limited)
	var received *http.Response
	if err = request.Write(conn); err == nil {
		received, err = http.ReadResponse(incoming, request)
	}
	if err != nil {
		conn.Close()
		return nil, explain(ctx, request.URL.Host, err)
	}
	f.client.Cookies.receive(f.cookieAccess(), received.Header["Set-Cookie"]...)
	if received.StatusCode != http.StatusSwitchingProtocols || !strings.EqualFold(received.Header.Get("Upgrade"), "websocket") {
		conn.Close()
		return nil, engine.ErrConnection.With("%s answered %d, and opened no WebSocket", f.where(), received.StatusCode)
	}
	limited.N = math.MaxInt64
	response := &Response{public: way.public}
	response.URL, response.Type, response.Status = f.url.String(), "basic", received.StatusCode
	response.Header, response.Body = engine.Header{}, &socket{Reader: incoming, conn: conn}
	for name, values := range received.Header {
		if name == "Upgrade" || name == "Connection" || strings.HasPrefix(name, "Sec-Websocket-") {
			response.Header[name] = values
		}
	}
	return response, nil
}

// socket is the body of a WebSocket's response. Writing to it never waits. An empty write shuts the sending half.
type socket struct {
	io.Reader
	conn net.Conn

	mu                     sync.Mutex
	unsent                 []byte
	sending, ended, closed bool
}

func (s *socket) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unsent)+len(data) > maxUnsent {
		s.conn.Close()
		s.closed = true
	}
	if s.closed || s.ended {
		return 0, net.ErrClosed
	}
	s.ended = len(data) == 0
	if s.unsent = append(s.unsent, data...); !s.sending {
		s.sending = true
		go s.send()
	}
	return len(data), nil
}

func (s *socket) send() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.unsent) > 0 {
		data := s.unsent
		s.unsent = nil
		s.mu.Unlock()
		_, _ = s.conn.Write(data) // the reader learns of a broken connection
		s.mu.Lock()
	}
	if s.sending = false; s.closed {
		s.conn.Close()
	} else if halves, ok := s.conn.(interface{ CloseWrite() error }); ok && s.ended {
		_ = halves.CloseWrite() // Close follows
	}
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.sending {
		return s.conn.SetDeadline(time.Now().Add(flushTime))
	}
	return s.conn.Close()
}
