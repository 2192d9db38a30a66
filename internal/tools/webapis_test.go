package tools_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"

	. "wraith/internal/testkit"
)

func TestASocketReachesThePageInItsWorker(t *testing.T) {
	t.Parallel()
	heard := make(chan string, 3)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/socket" {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, `<button onclick="socket.send('ping')">Ask</button><script>
				const socket = new WebSocket('/socket'), answer = new Promise(resolve => { socket.onmessage = resolve })
				addEventListener('pagehide', () => socket.send('leaving'))</script>`)
			return
		}
		conn, err := websocket.Accept(w, request, nil)
		for err == nil {
			var data []byte
			if _, data, err = conn.Read(request.Context()); err == nil {
				heard <- string(data)
				_ = conn.Write(request.Context(), websocket.MessageBinary, make([]byte, 3<<20))
			}
		}
		close(heard)
	}))
	defer server.Close()
	c := Serve(t, "sevro")
	Has(t, c.Open(server.URL), "still open", "/socket")
	c.Click("Ask")
	Has(t, c.Call("browse_eval_js", Args{"code": "answer.then(event => event.data.size)"}), "3145728")
	c.Open("about:blank")
	if first, second := <-heard, <-heard; first != "ping" || second != "leaving" {
		t.Errorf("the server heard %q and %q", first, second)
	}
}

// socketSite serves a page, and hands each connection to /socket to talk. Its handshake is slow, so that actions wait
// the longest for an answer.
func socketSite(t *testing.T, page string, talk func(context.Context, *websocket.Conn)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/socket" {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, page)
			return
		}
		time.Sleep(900 * time.Millisecond)
		if conn, err := websocket.Accept(w, request, nil); err == nil {
			talk(request.Context(), conn)
			_ = conn.CloseNow()
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAnActionAwaitsASocketsAnswerButNoEndlessTalk(t *testing.T) {
	OnEngines(t, []string{"sevro", "cdp"}, func(t *testing.T, engine string) {
		url := socketSite(t, `<button onclick="socket.send('ask')">Ask</button><button onclick="socket.send('talk')">Talk</button><p id=o></p><script>
			const socket = new WebSocket('/socket')
			socket.onmessage = ({ data }) => data === 'talk' ? socket.send(data) : o.append('Answered')</script>`,
			func(ctx context.Context, conn *websocket.Conn) {
				for kind, data, err := conn.Read(ctx); err == nil; kind, data, err = conn.Read(ctx) {
					time.Sleep(150 * time.Millisecond)
					_ = conn.Write(ctx, kind, data)
				}
			})
		c := Serve(t, engine)
		c.Open(url)
		Has(t, c.Click("Ask"), "Answered")
		Lacks(t, c.Click("Talk"), "deadline")
	})
}

func TestAPageThatGoesAwayHangsUpWithoutAnAnswer(t *testing.T) {
	t.Parallel()
	heard := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if request.URL.Path == "/" {
			fmt.Fprint(w, `<script>const opened = new Promise(resolve => { new WebSocket('/socket').onopen = resolve })</script>`)
			return
		}
		raw := &keptConn{ResponseWriter: w}
		if conn, err := websocket.Accept(raw, request, nil); err == nil {
			frame := make([]byte, 8)
			_, _ = io.ReadFull(raw.conn, frame)
			// A close that waits for our answer gives up after five seconds.
			_ = raw.conn.SetDeadline(time.Now().Add(4 * time.Second))
			if _, err := raw.conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
				t.Errorf("after the frame came %v, want the end", err)
			}
			heard <- frame
			_ = conn.CloseNow()
		}
	}))
	defer server.Close()
	c := Serve(t, "sevro")
	c.Open(server.URL)
	c.Call("browse_eval_js", Args{"code": "opened.then(() => location.replace('/next'))"})
	if frame := <-heard; frame[0] != 0x88 {
		t.Errorf("the server heard %x, want a close frame", frame)
	}
}

// keptConn remembers the connection that is taken from it.
type keptConn struct {
	http.ResponseWriter
	conn net.Conn
}

func (k *keptConn) Hijack() (conn net.Conn, buffers *bufio.ReadWriter, err error) {
	k.conn, buffers, err = http.NewResponseController(k.ResponseWriter).Hijack()
	return k.conn, buffers, err
}

func TestDatabasesOutliveWorkersAndFollowAFallback(t *testing.T) {
	t.Parallel()
	c, site := Serve(t, "auto", NeedChrome(t)...), NewSite(t, `
-- index.html --
<p id=o>Visits</p><script>
const opening = indexedDB.open('visits')
opening.onupgradeneeded = () => opening.result.createObjectStore('all', { autoIncrement: true })
const counted = new Promise(resolve => { opening.onsuccess = () => {
  const transaction = opening.result.transaction('all', 'readwrite'), adding = transaction.objectStore('all').add(new Date())
  transaction.oncomplete = () => resolve('visit ' + adding.result)
} })</script>`)
	visit := func(tool, url, want string) {
		t.Helper()
		c.Call(tool, Args{"url": url})
		Has(t, c.Call("browse_eval_js", Args{"code": "counted"}), want)
	}
	visit("browse_navigate", site.URL, "visit 1")
	visit("browse_navigate", site.Other, "visit 1")
	visit("browse_navigate", site.URL, "visit 2")
	visit("browse_navigate_cdp", site.URL+"/?chrome", "visit 3")
	visit("browse_navigate", site.Other, "visit 2")
	visit("browse_navigate", site.URL, "visit 4")
	Has(t, c.Call("browse_engine_status", nil), "engine: sevro")
}
