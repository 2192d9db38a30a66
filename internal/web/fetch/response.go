package fetch

import (
	"cmp"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/httprules"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/urlencoded"
	"wraith/internal/web/weburl"
)

// Response is https://fetch.spec.whatwg.org/#response-class.
type Response struct {
	Type, URL  string
	Redirected bool
	Status     int
	StatusText string
	Headers    *Headers `js:"-"`
	Body       *Body    `js:"-"`
}

// NewResponse implements https://fetch.spec.whatwg.org/#initialize-a-response.
func NewResponse(body *Body, status int, statusText string, headers []urlencoded.Pair) (*Response, error) {
	r := &Response{Type: "default", Status: status, StatusText: statusText, Headers: &Headers{Guard: ResponseGuard}, Body: body}
	if status < 200 || status > 599 {
		return nil, dom.Throw("RangeError", "The status provided (%d) is outside the range [200, 599].", status)
	}
	if strings.ContainsFunc(statusText, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f || c > 0xff }) {
		return nil, typeError("Invalid statusText")
	}
	if err := r.Headers.Fill(headers); err != nil || body == nil {
		return r, err
	}
	if httprules.HasNullBody(status) {
		return nil, typeError("Response with null body status cannot have body")
	}
	return r, cmp.Or(body.unusable(), r.Headers.DefaultContentType(body.ContentType))
}

// ErrorResponse is Response.error.
func ErrorResponse() *Response { return &Response{Type: "error", Headers: &Headers{Guard: Immutable}} }

// Redirect is Response.redirect.
func (c *Client) Redirect(text string, status int) (*Response, error) {
	url, err := c.ParseURL(text)
	if err != nil {
		return nil, typeError("Failed to parse URL from %s", text)
	}
	if !httprules.IsRedirect(status) {
		return nil, dom.Throw("RangeError", "Invalid status code")
	}
	return &Response{Type: "default", Status: status, Headers: headersFrom(engine.Header{"Location": {url.String()}})}, nil
}

// responseFrom filters what the host answered. The caller gives it its body.
func responseFrom(answer *engine.Response) *Response {
	r := ErrorResponse()
	if r.Type = cmp.Or(answer.Type, "basic"); r.Type != "opaque" {
		r.URL = weburl.WithoutFragment(answer.URL)
	}
	if !strings.HasPrefix(r.Type, "opaque") {
		r.Redirected, r.Status = answer.Redirected, answer.Status
		r.StatusText, r.Headers = textcodec.IsomorphicDecode(answer.StatusText), headersFrom(answer.Header)
	}
	return r
}

// OK reports whether the status is one of success.
func (r *Response) OK() bool { return r.Status >= 200 && r.Status <= 299 }

// Clone implements https://fetch.spec.whatwg.org/#dom-response-clone.
func (r *Response) Clone() (*Response, error) {
	body, err := r.Body.clone()
	return &Response{r.Type, r.URL, r.Redirected, r.Status, r.StatusText, r.Headers.clone(), body}, err
}

// Content returns the response's headers and body.
func (r *Response) Content() (*Headers, *Body) { return r.Headers, r.Body }
