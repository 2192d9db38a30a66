// Package xhr is https://xhr.spec.whatwg.org/. It may import fetch and the packages below it.
package xhr

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/fetch"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/httprules"
	"wraith/internal/web/mimetype"
)

// The states of a Request.
const (
	Unsent = iota
	Opened
	HeadersReceived
	Loading
	Done
)

const progressInterval = 50 * time.Millisecond

// Upload is an XMLHttpRequestUpload.
type Upload struct{ dom.Listeners }

// Request is an XMLHttpRequest.
type Request struct {
	dom.Listeners
	Upload          *Upload
	State           int
	Timeout         uint32 // in milliseconds
	WithCredentials bool
	ResponseType    string
	Response        *fetch.Response
	// Object is the bindings' result for a response type other than text, once they have made it.
	Object any

	client      *fetch.Client
	inWindow    bool
	request     *fetch.Request
	synchronous bool
	override    *mimetype.Type
	sending     *sending // set while the standard's send() flag is
	received    []byte
}

// sending is one call of send. What is still queued for an earlier one finds that it is no longer the current.
type sending struct {
	controller   *fetch.Controller
	started      time.Time
	timer        *eventloop.Timer
	lastProgress time.Time
	reported     int // bytes, at lastProgress
	uploading    bool
	uploadSize   int
}

// New returns an unsent request.
func New(client *fetch.Client, inWindow bool) *Request {
	return &Request{Upload: &Upload{}, Response: fetch.ErrorResponse(), client: client, inWindow: inWindow}
}

func invalidState(message string) error { return dom.Throw("InvalidStateError", "%s", message) }

func errSynchronous() error {
	return dom.Throw("InvalidAccessError", "A synchronous request from a document cannot have a timeout or a response type.")
}

// Open implements https://xhr.spec.whatwg.org/#the-open()-method.
func (x *Request) Open(method, address string, async bool, username, password *string) error {
	if !mimetype.IsToken(method) {
		return dom.Throw("SyntaxError", "'%s' is not a valid HTTP method.", method)
	}
	if httprules.IsForbiddenMethod(method) {
		return dom.Throw("SecurityError", "'%s' HTTP method is unsupported.", method)
	}
	url, err := x.client.ParseURL(address)
	if err != nil {
		return dom.Throw("SyntaxError", "Invalid URL")
	}
	if username != nil {
		url.SetUsername(*username)
	}
	if password != nil {
		url.SetPassword(*password)
	}
	if !async && x.inWindow && (x.Timeout != 0 || x.ResponseType != "") {
		return errSynchronous()
	}
	x.stop()
	x.request, x.synchronous = x.client.RequestFor(url), !async
	x.request.Method = fetch.NormalizeMethod(method)
	x.Response, x.received, x.Object = fetch.ErrorResponse(), nil, nil
	if x.State != Opened {
		x.enter(Opened)
	}
	return nil
}

func (x *Request) enter(state int) {
	x.State = state
	dom.Fire(x, "readystatechange")
}

// stop ends the fetch, without events.
func (x *Request) stop() {
	s := x.sending
	if x.sending = nil; s != nil && s.controller != nil {
		s.timer.Stop()
		s.controller.Abort(context.Canceled)
	}
}

func (x *Request) mustBeOpened() error {
	if x.State != Opened || x.sending != nil {
		return invalidState("The object's state must be OPENED.")
	}
	return nil
}

// SetRequestHeader adds a value to the request's header.
func (x *Request) SetRequestHeader(name, value string) error {
	if err := x.mustBeOpened(); err != nil {
		return err
	}
	var invalid *dom.Exception
	if errors.As(x.request.Headers.Append(name, value), &invalid) {
		return dom.Throw("SyntaxError", "%s", invalid.Message)
	}
	return nil
}

// SetTimeout sets the time limit, which counts from send even if that is past.
func (x *Request) SetTimeout(milliseconds uint32) error {
	if x.synchronous && x.inWindow {
		return errSynchronous()
	}
	x.Timeout = milliseconds
	x.armTimer()
	return nil
}

func (x *Request) armTimer() {
	s, scope := x.sending, x.client.Scope
	if s == nil || s.controller == nil {
		return
	}
	if s.timer.Stop(); x.Timeout > 0 {
		left := time.Duration(x.Timeout)*time.Millisecond - scope.Loop.Now().Sub(s.started)
		s.timer = scope.SetTimer(left, false, func() { x.fail("timeout") })
	}
}

// SetWithCredentials says whether a request to another origin carries cookies.
func (x *Request) SetWithCredentials(include bool) error {
	if x.State > Opened || x.sending != nil {
		return invalidState("The value may only be set if the object's state is UNSENT or OPENED.")
	}
	x.WithCredentials = include
	return nil
}

// Send implements https://xhr.spec.whatwg.org/#the-send()-method. isText says that the body was a string or a
// document, which is sent as UTF-8 whatever the header claims.
func (x *Request) Send(body *fetch.Body, isText bool) error {
	if err := x.mustBeOpened(); err != nil {
		return err
	}
	request, s := x.request, &sending{started: x.client.Scope.Loop.Now()}
	if x.WithCredentials {
		request.Credentials = "include"
	}
	if body != nil && request.Method != http.MethodGet && request.Method != http.MethodHead {
		body.Consume(func(data []byte, _ error) { request.Body, s.uploadSize = fetch.BytesBody(data, ""), len(data) })
		s.uploading = len(x.Upload.All()) > 0
		if err := x.setContentType(body.ContentType, isText); err != nil {
			return err
		}
	}
	if x.sending = s; x.synchronous {
		return x.sendNow()
	}
	fileapi.FireProgress(x, "loadstart", 0, 0)
	if s.uploading && x.sending == s {
		fileapi.FireProgress(x.Upload, "loadstart", 0, s.uploadSize)
	}
	if x.sending == s {
		s.controller = x.client.Fetch(request, func(response *fetch.Response, err error) { x.respond(s, response, err) })
		x.armTimer()
	}
	return nil
}

func (x *Request) setContentType(implied string, isText bool) error {
	headers := x.request.Headers
	given, ok := mimetype.Parse(headers.Value("content-type"))
	if charset := given.Get("charset"); ok && isText && charset != "" && !strings.EqualFold(charset, "UTF-8") {
		given.Set("charset", "UTF-8")
		return headers.Set("content-type", given.String())
	}
	return headers.DefaultContentType(implied)
}

func (x *Request) sendNow() error {
	response, data, err := x.client.FetchNow(x.request, time.Duration(x.Timeout)*time.Millisecond)
	if err == nil {
		x.Response, x.received = response, data
		x.finish()
		return nil
	}
	x.State, x.sending = Done, nil
	if errors.Is(err, context.DeadlineExceeded) {
		return dom.Throw("TimeoutError", "The request for '%s' timed out.", x.request.URL)
	}
	return dom.Throw("NetworkError", "Failed to load '%s'.", x.request.URL)
}

func (x *Request) respond(s *sending, response *fetch.Response, err error) {
	// The host does not tell how far an upload is, so it counts as sent when the answer comes.
	if err == nil && s.uploading && x.sending == s {
		s.uploading = false
		for _, eventType := range []string{"progress", "load", "loadend"} {
			fileapi.FireProgress(x.Upload, eventType, s.uploadSize, s.uploadSize)
		}
	}
	done := func(err error) {
		if x.sending == s && err != nil {
			x.fail("error")
		} else if x.sending == s {
			x.finish()
		}
	}
	if err != nil || x.sending != s {
		done(err)
		return
	}
	x.Response = response
	if x.enter(HeadersReceived); response.Body == nil {
		done(nil)
		return
	}
	response.Body.Each(func(data []byte) { x.receive(s, data) }, done)
}

func (x *Request) receive(s *sending, data []byte) {
	if x.sending != s {
		return
	}
	x.received = append(x.received, data...)
	if time.Since(s.lastProgress) >= progressInterval {
		s.lastProgress, s.reported = time.Now(), len(x.received)
		if x.enter(Loading); x.sending == s {
			fileapi.FireProgress(x, "progress", len(x.received), x.length())
		}
	}
}

// length is the size that the response announces, unless a content coding makes that another than the body's.
func (x *Request) length() int {
	length, _ := strconv.Atoi(x.Response.Headers.Value("content-length"))
	if x.Response.Headers.Value("content-encoding") != "" {
		return 0
	}
	return length
}

// finish implements https://xhr.spec.whatwg.org/#handle-response-end-of-body.
func (x *Request) finish() {
	s, loaded, total := x.sending, len(x.received), x.length()
	if !x.synchronous && (loaded == 0 || loaded > s.reported) {
		if fileapi.FireProgress(x, "progress", loaded, total); x.sending != s {
			return
		}
	}
	s.timer.Stop()
	x.sending = nil
	x.enter(Done)
	fileapi.FireProgress(x, "load", loaded, total)
	fileapi.FireProgress(x, "loadend", loaded, total)
}

// fail implements https://xhr.spec.whatwg.org/#request-error-steps.
func (x *Request) fail(eventType string) {
	uploading := x.sending.uploading
	x.stop()
	x.Response, x.received = fetch.ErrorResponse(), nil
	x.enter(Done)
	if uploading {
		fileapi.FireProgress(x.Upload, eventType, 0, 0)
		fileapi.FireProgress(x.Upload, "loadend", 0, 0)
	}
	fileapi.FireProgress(x, eventType, 0, 0)
	fileapi.FireProgress(x, "loadend", 0, 0)
}

// Abort implements https://xhr.spec.whatwg.org/#the-abort()-method.
func (x *Request) Abort() {
	if x.sending != nil {
		x.fail("abort")
	}
	if x.State == Done {
		x.State, x.Response, x.received, x.Object = Unsent, fetch.ErrorResponse(), nil, nil
	}
}
