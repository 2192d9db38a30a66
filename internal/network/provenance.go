package network

import (
	"context"
	"sync"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

// provenance remembers where documents came from, which decides what they may reach.
type provenance struct {
	mu sync.Mutex
	// origins says whether an origin ever came from a public address. That sticks, so a name that
	// later resolves inwards gains nothing.
	origins map[string]bool
	// tabs says whether a tab has loaded a public document since the agent last sent it somewhere. It
	// stands in for documents with an opaque origin.
	tabs      map[engine.TabID]bool
	anyPublic bool
	// opened holds the local origins that the agent itself opened.
	opened map[string]bool
}

// isPublic reports whether a request comes from a public page.
func (p *provenance) isPublic(request *engine.Request) bool {
	if request.Origin == "" {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if public, known := p.origins[request.Origin]; known {
		return public
	}
	if request.Origin != weburl.OpaqueOrigin {
		return true
	}
	if public, known := p.tabs[request.Tab]; known {
		return public
	}
	return p.anyPublic
}

func (p *provenance) wasOpened(origin string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.opened[origin]
}

// checkReach refuses a hop from a public page, or after a public redirect, to an address that is not
// public. The top window may go back to an origin that the agent opened, as sign-in flows need.
func (f *fetch) checkReach(public bool) error {
	if public || !f.fromPublic || f.topLevel() && f.client.provenance.wasOpened(f.origin) {
		return nil
	}
	return errPublicToPrivate(f.url.Host())
}

// noteDocument records where a hop of a navigation leads.
func (f *fetch) noteDocument(public bool) {
	if !f.navigates() {
		return
	}
	p := &f.client.provenance
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.origins == nil {
		p.origins, p.tabs, p.opened = map[string]bool{}, map[engine.TabID]bool{}, map[string]bool{}
	}
	p.origins[f.origin] = p.origins[f.origin] || public
	p.anyPublic = p.anyPublic || public
	if f.byAgent() && !f.fromPublic {
		p.tabs[f.Tab] = public
		p.opened[f.origin] = p.opened[f.origin] || !public
	} else if public || f.fromPublic {
		p.tabs[f.Tab] = true
	}
}

func (f *fetch) route(ctx context.Context) (route, error) {
	host, port := endpoint(f.url)
	way, err := f.client.dialer.route(ctx, host, port, isTLS(f.url))
	if err != nil {
		return route{}, err
	}
	return way, f.checkReach(way.public)
}
