package fileapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/web/csp"
)

// Respond is the "blob" case of https://fetch.spec.whatwg.org/#scheme-fetch. The blob may be nil.
func (b *Blob) Respond(request *engine.Request) (*engine.Response, error) {
	if b == nil {
		return nil, errors.New("the blob URL is unknown or was revoked")
	}
	if request.Method != "" && request.Method != http.MethodGet {
		return nil, errors.New("a blob URL answers only GET")
	}
	if err := csp.Check(request.Sources, request.URL, false); err != nil {
		return nil, err
	}
	data := b.Bytes
	response := &engine.Response{URL: request.URL, Status: 200, StatusText: "OK", Type: "basic", Header: engine.Header{"Content-Type": {b.Type}}}
	if wanted, ok := request.Header["Range"]; ok {
		start, end, ok := byteRange(wanted[0], len(data))
		if !ok {
			return nil, errors.New("the range is not in the blob")
		}
		response.Status, response.StatusText = 206, "Partial Content"
		response.Header["Content-Range"] = []string{fmt.Sprintf("bytes %d-%d/%d", start, end-1, len(data))}
		data = data[start:end]
	}
	response.Header["Content-Length"] = []string{strconv.Itoa(len(data))}
	response.Body = io.NopCloser(bytes.NewReader(data))
	return response, nil
}

// byteRange reads https://fetch.spec.whatwg.org/#simple-range-header-value. The end is exclusive.
func byteRange(value string, size int) (start, end int, ok bool) {
	unit, offsets, _ := strings.Cut(value, "=")
	firstText, lastText, hasDash := strings.Cut(offsets, "-")
	firstText, lastText = strings.Trim(firstText, " \t"), strings.Trim(lastText, " \t")
	first, firstErr := strconv.ParseUint(firstText, 10, 62)
	last, lastErr := strconv.ParseUint(lastText, 10, 62)
	switch {
	case strings.TrimRight(unit, " \t") != "bytes" || !hasDash:
	case firstText == "" && lastErr == nil:
		return max(size-int(last), 0), size, true
	case firstErr == nil && lastText == "":
		return int(first), size, int(first) < size
	case firstErr == nil && lastErr == nil:
		return int(first), min(int(last)+1, size), int(first) < size && first <= last
	}
	return 0, 0, false
}
