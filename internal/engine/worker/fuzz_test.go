package worker

import (
	"bytes"
	"context"
	"io"
	"net/netip"
	"testing"

	"wraith/internal/engine"
	"wraith/internal/host"
	"wraith/internal/network"
	"wraith/internal/snapshot"
)

// firstReply is where the sorts of reply begin, after those of the messages that a worker sends by itself.
const firstReply = 128

// checkReply checks that a reply which the host accepts crosses again unchanged, and that a view can be shown.
func checkReply(t *testing.T, like any, data []byte) {
	decoded, ok := decodeLike(like, data)
	if !ok {
		return
	}
	if again, ok := decodeLike(like, encode(decoded)); !ok || len(encode(again)) != len(encode(decoded)) {
		t.Fatalf("%+v crosses again as %+v", decoded, again)
	}
	if view, isView := decoded.(**engine.View); isView && *view != nil {
		checkTree(t, *view)
		_, _ = snapshot.Capture(*view, engine.FirstTab, new(snapshot.Refs)).Snapshot(snapshot.Window{})
	}
}

// No message of a worker harms its host, or reaches what belongs to an origin that it was not sent.
func FuzzMessage(f *testing.F) {
	const own, other = "https://own.test", "https://other.test"
	for sort, values := range map[kind][]any{
		askFetch:           {engine.Request{Tab: engine.FirstTab, URL: "data:,x", Origin: own}},
		askDocumentCookie:  {other, other},
		tellDocumentCookie: {other, other, "a=1"},
		askStorage:         {engine.StorageArea{Origin: other}},
		tellStorageChange:  {engine.StorageArea{Origin: own}, engine.StorageChange{Clear: true}},
		tellHistory:        {engine.FirstTab, engine.History{Entries: []engine.HistoryEntry{{URL: own}}}},
		askCommit:          {engine.FirstTab, engine.Navigation{URL: own}, uint64(1), true},
		tellEvent:          {engine.Event{Kind: engine.Navigated, Tab: engine.FirstTab}},
		tellDownload:       {engine.FirstTab, "name", tail("data")},
	} {
		var e encoder
		e.write(values...)
		f.Add(uint8(sort), append(e.data, e.tail...))
	}
	replies := samples()
	for i, pointer := range replies {
		f.Add(uint8(firstReply+i), encode(pointer))
	}
	f.Fuzz(func(t *testing.T, sort uint8, data []byte) {
		if sort >= firstReply {
			checkReply(t, replies[int(sort-firstReply)%len(replies)], data)
			return
		}
		// No host is allowed, and so no request leaves.
		h, err := host.New(host.Config{Network: network.Config{AllowHosts: []string{"none.invalid"}, Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, io.EOF }}})
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		area := engine.StorageArea{Origin: other}
		h.SetDocumentCookie(other, other, "a=private")
		h.ChangeStorage(area, engine.StorageChange{StorageItem: engine.StorageItem{Key: "a", Value: "private"}})

		var answers bytes.Buffer
		e := newEngine(&Pool{closed: true, role: "none"}, h, engine.DefaultSettings())
		e.end() // so that a move starts no worker
		r := &remote{
			engine: e, process: &process{link: newLink(nil, &answers, 0)}, outflows: map[uint64]*outflow{}, busy: true,
			claims: claims{origins: map[string]bool{own: true}, topOrigins: map[string]bool{own: true}, tabs: map[engine.TabID]bool{engine.FirstTab: true}},
		}
		e.tabs[engine.FirstTab] = &tab{remote: r}
		r.serve(&message{head: head{kind: kind(sort), id: 1}, decoder: decoder{data: data}})

		r.process.writing.Lock()
		defer r.process.writing.Unlock()
		leaked := bytes.Contains(answers.Bytes(), []byte("private")) && !bytes.Contains(data, []byte("private"))
		if leaked || h.DocumentCookie(other, other) != "a=private" || len(h.Storage(area)) != 1 || len(h.Databases(other)) != 0 {
			t.Fatal("the message reached another origin's data")
		}
	})
}
