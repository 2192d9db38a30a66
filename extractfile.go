package wraith

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"wraith/internal/engine"
	"wraith/internal/extract"
	"wraith/internal/host"
	"wraith/internal/network"
)

// ExtractFile replies with the main content of a saved HTML page, a feed or a PDF as Markdown. It makes
// no request and runs no script.
func (b *Browser) ExtractFile(ctx context.Context, file io.Reader, budget Budget) (Reply, error) {
	data, err := readFile(file)
	if err != nil {
		return Reply{}, err
	}
	if len(data) == 0 {
		return Reply{}, ErrInvalid.With("the file is empty: save the page again")
	}
	article := extract.FeedIn("", data)
	if extract.IsPDF(data) {
		article, err = extract.PDF("", data)
	} else if article == nil {
		var view *engine.View
		if view, err = b.viewOf(ctx, data, "text/html", ""); err == nil {
			article = extract.Main(view)
		}
	}
	if err != nil {
		return Reply{}, err
	}
	return budget.cut(passagesOf(article, ""), "wraith extract")
}

func readFile(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, ErrLimit.With("the file is larger than %d MB, which is the most that is read", maxFileBytes>>20)
	}
	return data, err
}

// viewOf reads HTML without a request or a script. Without a URL its relative links stay as written.
func (b *Browser) viewOf(ctx context.Context, html []byte, contentType, url string) (*engine.View, error) {
	h, err := b.newHost()
	if err != nil {
		return nil, err
	}
	defer h.Close()
	native, err := newNative(offline{h}, b.settings)
	if err != nil {
		return nil, err
	}
	defer native.Close()
	ctx, cancel := context.WithTimeout(ctx, b.timeout(ctx))
	defer cancel()
	outcome, err := native.Navigate(ctx, engine.FirstTab, madeUp(cmp.Or(url, "about:blank"), contentType, html))
	if err == nil && outcome.TimedOut {
		err = ErrTimeout.With("the file was not read in %v: raise --timeout", b.timeout(ctx))
	}
	if err != nil {
		return nil, err
	}
	return native.Snapshot(ctx, engine.FirstTab)
}

// madeUp returns a navigation to a document that no server sent.
func madeUp(url, contentType string, body []byte) engine.Navigation {
	return engine.Navigation{URL: url, Response: &engine.Response{
		URL: url, Status: http.StatusOK, Type: "basic", Header: engine.Header{"Content-Type": {contentType}}, Body: network.NewMemoryBody(body),
	}}
}

// offline is a host that refuses every request.
type offline struct{ *host.Host }

func (offline) Fetch(context.Context, *engine.Request) (*engine.Response, error) {
	return nil, ErrBlocked.With("a file makes no request")
}
