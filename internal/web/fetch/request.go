package fetch

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"wraith/internal/web/dom"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/httprules"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/urlencoded"
	"wraith/internal/web/weburl"
)

const clientReferrer = "about:client"

// Request is https://fetch.spec.whatwg.org/#request-class.
type Request struct {
	URL                                string
	Method                             string
	Mode, Credentials, Cache, Redirect string
	Referrer, ReferrerPolicy           string
	Integrity                          string
	Keepalive                          bool
	Headers                            *Headers `js:"-"`
	Body                               *Body    `js:"-"`
	// Signal is the one that the request follows, or nil.
	Signal *dom.AbortSignal `js:"-"`

	blob *fileapi.Blob // of a blob: URL, which may be revoked before the request is sent
}

// RequestInit is the dictionary of that name. Its enumerations have been checked, and are empty when not given.
type RequestInit struct {
	// Given says that it has any member at all.
	Given                                       bool
	Method, Referrer, ReferrerPolicy, Integrity *string
	Mode, Credentials, Cache, Redirect, Duplex  string
	Keepalive                                   *bool
	Headers                                     []urlencoded.Pair // nil when not given
	Body                                        *Body
}

// NormalizeMethod implements https://fetch.spec.whatwg.org/#concept-method-normalize.
func NormalizeMethod(method string) string {
	if upper := strings.ToUpper(method); slices.Contains([]string{"DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"}, upper) {
		return upper
	}
	return method
}

// RequestFor returns the request that fetch(url) sends.
func (c *Client) RequestFor(url *weburl.URL) *Request {
	r := &Request{
		URL: url.String(), Method: "GET", Mode: "cors", Credentials: "same-origin", Cache: "default", Redirect: "follow",
		Referrer: clientReferrer, Headers: &Headers{Guard: RequestGuard},
	}
	if url.Scheme() == "blob" {
		r.blob = c.FindBlob(r.URL)
	}
	return r
}

// ParseRequest returns the request for a URL as a script gives it.
func (c *Client) ParseRequest(text string) (*Request, error) {
	url, err := c.ParseURL(text)
	if err != nil {
		return nil, typeError("Failed to parse URL from %s", text)
	}
	if url.Username() != "" || url.Password() != "" {
		return nil, typeError("Request cannot be constructed from a URL that includes credentials.")
	}
	return c.RequestFor(url), nil
}

// NewRequest implements https://fetch.spec.whatwg.org/#dom-request.
func (c *Client) NewRequest(input *Request, init *RequestInit) (*Request, error) {
	r := *input
	if init.Given {
		r.Referrer, r.ReferrerPolicy = clientReferrer, ""
	}
	if err := c.setReferrer(&r, init.Referrer); err != nil {
		return nil, err
	}
	r.ReferrerPolicy, r.Integrity = *cmp.Or(init.ReferrerPolicy, &r.ReferrerPolicy), *cmp.Or(init.Integrity, &r.Integrity)
	r.Mode, r.Credentials = cmp.Or(init.Mode, r.Mode), cmp.Or(init.Credentials, r.Credentials)
	r.Cache, r.Redirect = cmp.Or(init.Cache, r.Cache), cmp.Or(init.Redirect, r.Redirect)
	r.Keepalive, r.Method = *cmp.Or(init.Keepalive, &r.Keepalive), NormalizeMethod(*cmp.Or(init.Method, &r.Method))
	switch {
	case r.Mode == "navigate":
		return nil, typeError("Cannot construct a Request whose mode is 'navigate'.")
	case r.Cache == "only-if-cached" && r.Mode != "same-origin":
		return nil, typeError("'only-if-cached' can be set only with 'same-origin' mode.")
	case !mimetype.IsToken(r.Method) || httprules.IsForbiddenMethod(r.Method):
		return nil, typeError("'%s' is not a supported HTTP method.", r.Method)
	case r.Mode == "no-cors" && !httprules.IsSafelistedMethod(r.Method):
		return nil, typeError("'%s' is unsupported in no-cors mode.", r.Method)
	}
	if r.Headers = (&Headers{Guard: RequestGuard}); r.Mode == "no-cors" {
		r.Headers.Guard = NoCORSGuard
	}
	pairs := init.Headers
	if pairs == nil {
		pairs = input.Headers.Sorted()
	}
	if err := r.Headers.Fill(pairs); err != nil {
		return nil, err
	}
	return &r, r.setBody(init)
}

func (c *Client) setReferrer(r *Request, referrer *string) error {
	if referrer == nil {
		return nil
	}
	if r.Referrer = ""; *referrer == "" {
		return nil
	}
	url, err := c.ParseURL(*referrer)
	if err != nil {
		return typeError("Referrer '%s' is not a valid URL.", *referrer)
	}
	if r.Referrer = clientReferrer; weburl.Origin(url) == c.Origin {
		r.Referrer = url.String()
	}
	return nil
}

func (r *Request) setBody(init *RequestInit) (err error) {
	body := init.Body
	switch {
	case cmp.Or(body, r.Body) != nil && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		return typeError("Request with GET/HEAD method cannot have body.")
	case body == nil:
		r.Body, err = r.Body.take()
		return err
	case body.Stream != nil && (init.Duplex == "" || r.Keepalive || r.Mode == "no-cors"):
		return typeError("A request whose body is a stream needs the member 'duplex', and cannot be keepalive or no-cors.")
	}
	r.Body = body
	return cmp.Or(body.unusable(), r.Headers.DefaultContentType(body.ContentType))
}

// Clone implements https://fetch.spec.whatwg.org/#dom-request-clone.
func (r *Request) Clone() (*Request, error) {
	twin := *r
	var err error
	twin.Headers = r.Headers.clone()
	twin.Body, err = r.Body.clone()
	return &twin, err
}

// Content returns the request's headers and body.
func (r *Request) Content() (*Headers, *Body) { return r.Headers, r.Body }

// Signals lists the signal that the request follows, if there is one.
func (r *Request) Signals() []*dom.AbortSignal {
	if r.Signal == nil {
		return nil
	}
	return []*dom.AbortSignal{r.Signal}
}
