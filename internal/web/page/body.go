package page

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/dom"
	"wraith/internal/web/eventloop"
	"wraith/internal/web/html"
	"wraith/internal/web/mimetype"
	"wraith/internal/web/textcodec"
)

// streamInterval is how long a document's bytes are gathered before they are parsed. Nearly every
// document arrives whole in that time; one that drips is shown as far as it has come.
const streamInterval = 500 * time.Millisecond

// Past these a document is cut short. Each tag may make two nodes, and the HTML standard on one page has 15 MB and
// some 600,000 tags.
const (
	maxDocumentBytes = 32 << 20
	maxDocumentTags  = 1_000_000
)

var errTooManyTags = &engine.Error{Cause: engine.ErrLimit, Message: "it has more than the limit of a million tags"}

// bodyStream hands a document's bytes to the loop, in as few pieces as it can.
type bodyStream struct {
	// deliver is called in a task, with all the bytes so far. err says why the body ended early.
	deliver func(data []byte, err error)
	ended   bool
	pending *eventloop.Pending

	mu    sync.Mutex
	data  []byte
	tags  int
	flush *time.Timer // nil while all of data was handed over
}

func streamBody(scope *eventloop.Scope, response *engine.Response, hold eventloop.Hold) *bodyStream {
	s := &bodyStream{pending: scope.Begin(response.URL, hold), data: make([]byte, 0, sizeHint(response))}
	closeBody := func() { _ = response.Body.Close() } // nothing was written that could be lost
	stop := context.AfterFunc(scope.Context(), closeBody)
	go func() {
		_, err := io.Copy(s, response.Body)
		if stop() {
			closeBody()
		}
		s.pending.Done(func() {
			s.ended = true
			s.deliver(s.take(), err)
		})
	}()
	return s
}

func (s *bodyStream) Write(chunk []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if room := maxDocumentBytes - len(s.data); len(chunk) > room {
		chunk, err = chunk[:room], engine.ErrLimit.With("it is larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	for s.tags += bytes.Count(chunk, []byte("<")); s.tags > maxDocumentTags; s.tags-- {
		chunk, err = chunk[:bytes.LastIndexByte(chunk, '<')], errTooManyTags
	}
	if s.data = append(s.data, chunk...); s.flush == nil {
		s.flush = time.AfterFunc(streamInterval, func() {
			s.pending.Queue(func() {
				if !s.ended {
					s.deliver(s.take(), nil)
				}
			})
		})
	}
	return len(chunk), err
}

func (s *bodyStream) take() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flush != nil {
		s.flush.Stop()
		s.flush = nil
	}
	return slices.Clip(s.data)
}

type documentKind uint8

const (
	unknownDocument documentKind = iota
	htmlDocument
	textDocument
	imageDocument
)

func kindOf(essence string) documentKind {
	has := func(part string) bool { return strings.Contains(essence, part) }
	switch {
	case essence == "text/html" || essence == "application/xhtml+xml" || essence == "image/svg+xml":
		return htmlDocument
	case has("image/"):
		return imageDocument
	case has("text/") || has("json") || has("/xml") || has("+xml") || has("javascript"):
		return textDocument
	}
	return unknownDocument
}

// receive parses the part of the document's bytes that is new.
func (w *Window) receive(data []byte, err error) {
	if w.stream == nil || !w.Active() {
		return
	}
	response, ended := w.response, w.stream.ended
	if err != nil && !errors.Is(err, context.Canceled) {
		w.Report(engine.Event{Kind: engine.CutShort, URL: response.URL, Text: "the document was cut short: " + err.Error()})
	}
	if data = data[w.received:]; !ended {
		// Neither byte is ever part of a multi-byte character, so no character is cut in two.
		data = data[:bytes.LastIndexAny(data, ">\n")+1]
	}
	first := w.received == 0 && !w.started
	w.received, w.started = w.received+len(data), true
	if ended {
		w.stream, w.response = nil, nil
	}
	essence, charset := mediaType(response)
	if first && essence != "" {
		w.Document.ContentType = essence
	}
	var text string
	if first && w.parsesAsXML(essence) {
		text, w.Document.Charset = html.DecodeXML(data, charset)
		w.Document.XML = true
		w.startParser(html.NewParser)
	} else if first {
		text, w.Document.Charset = html.Decode(data, charset, w.inheritedCharset())
		w.startDocument(kindOf(essence))
	} else {
		text = textcodec.Decode(data, w.Document.Charset)
	}
	switch {
	case w.parser != nil:
		w.feed(text, ended)
		return
	case w.plainText:
		w.Document.Body().FirstChild().Insert(w.Document.NewText(text), nil)
	}
	if ended && kindOf(essence) != htmlDocument && !w.Document.XML {
		w.finishParsing()
	}
}

// parsesAsXML leaves out XML data in a top frame, such as a feed, which reads better as its source.
func (w *Window) parsesAsXML(essence string) bool {
	return mimetype.Type{Essence: essence}.IsXML() && (w.Frame.Parent != nil || kindOf(essence) == htmlDocument)
}

func (w *Window) inheritedCharset() string {
	if parent := w.Frame.Parent; parent != nil && parent.Window.SameOrigin(w) {
		return parent.Window.Document.Charset
	}
	return ""
}

// startDocument readies the parser, or builds the markup around an image or a text.
// https://html.spec.whatwg.org/#read-text
func (w *Window) startDocument(kind documentKind) {
	if kind == htmlDocument {
		w.startParser(html.NewParser)
		return
	}
	doc := w.Document
	html.NewParser(doc, html.ParserHooks{}).Close()
	doc.Mode = dom.NoQuirks
	content := doc.NewElement(dom.HTML, "pre")
	if w.plainText = kind != imageDocument; !w.plainText {
		content = doc.NewElement(dom.HTML, "img")
		content.SetAttr("src", doc.URL.String())
		content.SetAttr("alt", "An image of type "+doc.ContentType)
	}
	doc.Body().Insert(content, nil)
}
