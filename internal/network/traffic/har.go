package traffic

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"wraith/internal/engine"
)

type object = map[string]any

// HAR writes exchanges in the format of http://www.softwareishard.com/blog/har-12-spec/. Every text goes through hide.
func HAR(exchanges []Exchange, version string, hide func(string) string) ([]byte, error) {
	entries := make([]object, len(exchanges))
	for i, e := range exchanges {
		wait := float64(e.Wait.Microseconds()) / 1000
		entries[i] = object{
			"startedDateTime": e.Began.UTC().Format("2006-01-02T15:04:05.000Z"), "time": wait,
			"request": harRequest(e, hide), "response": harResponse(e, hide),
			"cache": object{}, "timings": object{"send": 0, "wait": wait, "receive": 0}, "_resourceType": e.Kind,
		}
	}
	return json.MarshalIndent(object{"log": object{
		"version": "1.2", "creator": object{"name": "Wraith", "version": version}, "entries": entries,
	}}, "", " ")
}

func harRequest(e Exchange, hide func(string) string) object {
	var query url.Values
	if address, err := url.Parse(MaskURLs(hide(e.URL))); err == nil {
		query = address.Query()
	}
	request := object{
		"method": e.Method, "url": MaskURLs(hide(e.URL)), "httpVersion": "", "cookies": []object{},
		"headers": harPairs(e.Header, hide), "queryString": harPairs(engine.Header(query), hide), "headersSize": -1, "bodySize": len(e.Body),
	}
	if text, ok := Text(e.Header, e.Body); ok && text != "" {
		request["postData"] = object{"mimeType": e.Header.Get("Content-Type"), "text": hide(MaskRequestBody(text))}
	}
	return request
}

func harResponse(e Exchange, hide func(string) string) object {
	content := object{"size": len(e.ResponseBody), "mimeType": e.ResponseHeader.Get("Content-Type")}
	if text, ok := Text(e.ResponseHeader, e.ResponseBody); !ok {
		content["text"], content["encoding"] = e.ResponseBody, "base64"
	} else if e.ResponseBody != nil {
		content["text"] = e.MaskResponseBody(hide(text))
	}
	response := object{
		"status": e.Status, "statusText": http.StatusText(e.Status), "httpVersion": "", "cookies": []object{},
		"headers": harPairs(e.ResponseHeader, hide), "content": content, "redirectURL": MaskURLs(hide(e.ResponseHeader.Get("Location"))),
		"headersSize": -1, "bodySize": -1,
	}
	if e.Failure != "" {
		response["_error"] = MaskURLs(hide(e.Failure))
	}
	return response
}

func harPairs(fields engine.Header, hide func(string) string) []object {
	pairs := []object{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, value := range fields[name] {
			pairs = append(pairs, object{"name": name, "value": MaskURLs(hide(value))})
		}
	}
	return pairs
}
