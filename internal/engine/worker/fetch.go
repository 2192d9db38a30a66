package worker

import (
	"io"
	"net/http"
	"slices"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const maxOpenRequests = 10_000

func (r *remote) startFetch(id uint64, request *engine.Request) {
	err := r.checkRequest(request)
	var flow *outflow
	if err == nil {
		if flow = r.openOutflow(id); flow == nil {
			err = engine.ErrLimit.With("the page has more than %d requests open", maxOpenRequests)
		}
	}
	if err != nil {
		r.process.post(r.head(reply, id), failureOf(err))
		return
	}
	go r.fetch(id, flow, request)
}

func (r *remote) fetch(id uint64, flow *outflow, request *engine.Request) {
	to := r.head(reply, id)
	response, err := r.engine.host.Fetch(flow.ctx, request)
	if err != nil {
		r.closeOutflow(id)
		r.process.post(to, failureOf(err))
		return
	}
	if sent := *response; r.grant(flow, request, response) {
		r.process.post(to, failure{}, sent, piece{})
		return
	}
	if socket, ok := response.Body.(io.Writer); ok {
		flow.socket.Store(&socket)
	}
	first := firstPiece(response)
	if r.process.post(to, failure{}, *response, first); first.Last {
		r.closeOutflow(id)
	} else {
		r.pump(id, flow, response)
	}
}

// grant adds what a response entitles the remote to. It holds back a top-level document for Commit, and says so.
func (r *remote) grant(flow *outflow, request *engine.Request, response *engine.Response) (held bool) {
	isDocument := request.Mode == "navigate" && !response.Downloaded &&
		response.Status != http.StatusNoContent && response.Status != http.StatusResetContent
	return locked(r, func() bool {
		if i, found := slices.BinarySearch(r.claims.codeKeys, response.CodeKey); !found && response.CodeKey != "" {
			r.claims.codeKeys = slices.Insert(r.claims.codeKeys, i, response.CodeKey)
		}
		switch {
		case !isDocument:
		case !isTopLevel(request):
			r.claims.origins[weburl.OriginOf(response.URL)] = true
		case flow.ctx.Err() != nil:
			response.Body.Close()
			return true
		default:
			flow.held = response
			return true
		}
		return false
	})
}

func (r *remote) pump(id uint64, flow *outflow, response *engine.Response) {
	flow.pump(r.process.link, r.head(bodyPiece, id), response)
	r.closeOutflow(id)
}

// openOutflow returns nil if the remote is gone, has too many, or has used the ID before.
func (r *remote) openOutflow(id uint64) *outflow {
	return locked(r, func() *outflow {
		if r.outflows == nil || r.outflows[id] != nil || len(r.outflows) >= maxOpenRequests {
			return nil
		}
		r.outflows[id] = newOutflow()
		return r.outflows[id]
	})
}

func (r *remote) outflow(id uint64) *outflow {
	return locked(r, func() *outflow { return r.outflows[id] })
}

func (r *remote) closeOutflow(id uint64) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.dropOutflow(id)
}

func (r *remote) dropOutflow(id uint64) {
	if flow := r.outflows[id]; flow != nil {
		delete(r.outflows, id)
		if flow.cancel(); flow.held != nil {
			flow.held.Body.Close()
		}
	}
}

func (r *remote) dropOutflows() {
	for id := range r.outflows {
		r.dropOutflow(id)
	}
	r.outflows = nil
}
