package fetch

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/httprules"
	"wraith/internal/web/weburl"
)

const (
	// keepaliveBytes and keepaliveTime bound a request that outlives its document.
	keepaliveBytes = 64 << 10
	keepaliveTime  = 30 * time.Second
)

var errNetwork = typeError("Failed to fetch")

// Environment is the document or worker that makes requests.
type Environment interface {
	ParseURL(text string) (*weburl.URL, error)
	FindBlob(url string) *fileapi.Blob
	// Prepare fills in who asks. It is called on the loop, and Send from any goroutine.
	Prepare(request *engine.Request)
	Send(ctx context.Context, request *engine.Request) (*engine.Response, error)
}

// Client is https://fetch.spec.whatwg.org/#concept-request-client.
type Client struct {
	Environment
	Scope  *eventloop.Scope
	Origin string
}

// Controller aborts a fetch.
type Controller struct {
	respond func(*Response, error) // nil once called
	body    *Body
	cancel  context.CancelFunc
	pending *eventloop.Pending
}

// Abort ends the fetch. What has not been delivered of it fails with reason.
func (c *Controller) Abort(reason error) {
	c.cancel()
	c.answer(nil, reason)
	c.body.feed.abort(reason)
}

// Background lets the page settle while the response goes on coming.
func (c *Controller) Background() { c.pending.SetHold(eventloop.Never) }

func (c *Controller) answer(response *Response, err error) {
	if respond := c.respond; respond != nil {
		c.respond = nil
		respond(response, err)
	}
}

// Fetch sends a request, and calls respond in a task when the head of the response has come.
func (c *Client) Fetch(request *Request, respond func(*Response, error)) *Controller {
	ctx, cancel := context.WithCancel(c.Scope.Context())
	if request.Keepalive {
		cancel()
		ctx, cancel = context.WithTimeout(context.Background(), keepaliveTime)
	}
	controller := &Controller{respond: respond, body: newFeed(), cancel: cancel}
	feed := controller.body.feed
	feed.wanted, feed.stop = make(chan struct{}, 1), cancel
	request.Body.Consume(func(body []byte, err error) {
		pending := c.Scope.Begin(shortURL(request.URL), eventloop.Briefly)
		controller.pending = pending
		if err != nil || request.Keepalive && len(body) > keepaliveBytes {
			cancel()
			pending.Done(func() { controller.answer(nil, errNetwork) })
			return
		}
		send := c.sender(request, body)
		go func() {
			defer cancel()
			answer, err := send(ctx)
			if err != nil {
				pending.Done(func() { controller.answer(nil, errNetwork) })
				return
			}
			defer answer.Body.Close()
			pending.Queue(func() { controller.deliver(request, responseFrom(answer)) })
			err = feed.pump(ctx, answer.Body, pending)
			pending.Done(func() { feed.finish(err) })
		}()
	})
	return controller
}

func (c *Controller) deliver(request *Request, response *Response) {
	if response.Status != 0 && request.Method != http.MethodHead && !httprules.HasNullBody(response.Status) {
		response.Body = c.body
	}
	c.answer(response, nil)
}

// shortURL is how a reply names a request that stays open.
func shortURL(url string) string {
	if strings.HasPrefix(url, "http") {
		return url
	}
	return ""
}

// FetchNow blocks the loop until the whole response has come, or timeout, unless zero, has passed.
func (c *Client) FetchNow(request *Request, timeout time.Duration) (response *Response, data []byte, err error) {
	ctx := c.Scope.Context()
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var body []byte
	request.Body.Consume(func(data []byte, _ error) { body = data })
	send := c.sender(request, body)
	c.Scope.Loop.Block(func() {
		var answer *engine.Response
		if answer, err = send(ctx); err == nil {
			defer answer.Body.Close()
			response = responseFrom(answer)
			data, err = io.ReadAll(answer.Body)
		}
	})
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return response, data, err
}

// sender prepares a request, and returns what sends it from any goroutine.
func (c *Client) sender(r *Request, body []byte) func(context.Context) (*engine.Response, error) {
	request := &engine.Request{
		URL: r.URL, Method: r.Method, Header: r.Headers.wire(), Body: body, Mode: r.Mode,
		Credentials: r.Credentials, Redirect: r.Redirect, Cache: strings.TrimPrefix(r.Cache, "default"),
		Integrity: r.Integrity, ReferrerPolicy: r.ReferrerPolicy,
	}
	c.Prepare(request)
	if r.Referrer != clientReferrer {
		request.Referrer = r.Referrer
	}
	blob := r.blob
	return func(ctx context.Context) (*engine.Response, error) {
		if strings.HasPrefix(request.URL, "blob:") {
			return blob.Respond(request)
		}
		return c.Send(ctx, request)
	}
}

// SendBeacon implements https://w3c.github.io/beacon/#sec-sendBeacon-method.
func (c *Client) SendBeacon(text string, body *Body) (bool, error) {
	url, err := c.ParseURL(text)
	if err != nil || !weburl.IsHTTP(url) || body != nil && body.Stream != nil {
		return false, typeError("A beacon needs an HTTP(S) URL, and a body that is not a stream.")
	}
	request := c.RequestFor(url)
	request.Method, request.Mode, request.Credentials, request.Keepalive, request.Body = "POST", "no-cors", "include", true, body
	if body != nil {
		if len(body.next.data) > keepaliveBytes {
			return false, nil
		}
		if body.ContentType != "" && !safeWithoutCORS("content-type", body.ContentType) {
			request.Mode = "cors"
		}
		err = request.Headers.DefaultContentType(body.ContentType)
	}
	c.Fetch(request, func(*Response, error) {})
	return true, err
}
