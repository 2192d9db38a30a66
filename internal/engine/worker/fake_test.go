package worker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wraith/internal/engine"
	"wraith/internal/web/weburl"
)

const fakeRole = "fake"

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) == fakeRole {
		fmt.Println("what a program prints as it starts")
		becomeWorker(func(host engine.Host, _ engine.Settings, firstNode engine.NodeID) inner {
			return &fake{host: host.(proxyHost), firstNode: firstNode}
		})
	}
	os.Exit(m.Run())
}

// fake is an engine whose page is the text of a response, and whose scripts are commands. It can
// misbehave in ways that no real page can make a worker.
type fake struct {
	engine.Engine
	host      proxyHost
	firstNode engine.NodeID
	stuck     atomic.Bool
	origin    string
	view      *engine.View
	hoard     [][]byte
}

func (f *fake) Close() error { return nil }

func (f *fake) ScriptTime() time.Duration {
	if f.stuck.Load() {
		return time.Hour
	}
	return 0
}

func (f *fake) Snapshot(context.Context, engine.TabID) (*engine.View, error) {
	return cmp.Or(f.view, &engine.View{URL: "about:blank"}), nil
}

func (f *fake) Navigate(ctx context.Context, tab engine.TabID, to engine.Navigation) (engine.Outcome, error) {
	return engine.Outcome{}, f.load(ctx, tab, to, "")
}

func (f *fake) load(ctx context.Context, tab engine.TabID, to engine.Navigation, from string) (err error) {
	history, url := f.host.History(tab), to.URL
	if url == "" {
		history.Index += to.Traverse
		url = history.Entries[history.Index].URL
	}
	if to.Response == nil {
		request := &engine.Request{Tab: tab, URL: url, Mode: "navigate", Destination: "document", Origin: from}
		if to.Response, err = f.host.Fetch(ctx, request); err != nil || !f.host.Commit(tab, to, false) {
			return err
		}
	}
	if url = to.Response.URL; to.URL != "" {
		history.Entries = append(history.Entries[:min(history.Index+1, len(history.Entries))], engine.HistoryEntry{URL: url})
		history.Index = len(history.Entries) - 1
	}
	f.host.SetHistory(tab, history)
	body, err := io.ReadAll(to.Response.Body)
	f.origin, f.firstNode = weburl.OriginOf(url), f.firstNode+1
	f.view = &engine.View{URL: url, Styles: make([]engine.Style, 1), Nodes: []engine.Node{{ID: f.firstNode, End: 1, Text: string(body)}}}
	return err
}

func (f *fake) Evaluate(ctx context.Context, tab engine.TabID, code string) (engine.Outcome, error) {
	command, argument, _ := strings.Cut(code, " ")
	value, err := f.run(ctx, tab, command, argument)
	return engine.Outcome{Value: fmt.Sprint(value)}, err
}

func (f *fake) run(ctx context.Context, tab engine.TabID, command, argument string) (any, error) {
	fetch := func(request engine.Request) (string, error) {
		request.Tab = tab
		response, err := f.host.Fetch(ctx, &request)
		if err != nil {
			return "", err
		}
		body, err := io.ReadAll(response.Body)
		return string(body), err
	}
	switch command {
	case "pid":
		return os.Getpid(), nil
	case "env":
		return os.Getenv(argument), nil
	case "go":
		return "went", f.load(ctx, tab, engine.Navigation{URL: argument}, f.origin)
	case "go-later":
		time.AfterFunc(10*time.Millisecond, func() { _ = f.load(context.Background(), tab, engine.Navigation{URL: argument}, f.origin) })
	case "cookies":
		return f.host.DocumentCookie(argument, argument), nil
	case "storage":
		return f.host.Storage(engine.StorageArea{Origin: argument}), nil
	case "write":
		f.host.SetDocumentCookie(argument, argument, "by=page")
		f.host.ChangeStorage(engine.StorageArea{Origin: argument}, engine.StorageChange{StorageItem: engine.StorageItem{Key: "by", Value: "page"}})
	case "plant":
		f.host.SetHistory(tab, engine.History{Entries: []engine.HistoryEntry{{URL: argument}}})
		f.host.SaveCode(argument, []byte("code"))
		f.host.Report(engine.Event{Kind: engine.Downloaded, Tab: tab, Text: argument})
	case "fetch-as-itself":
		return fetch(engine.Request{URL: argument, Mode: "cors", Origin: weburl.OriginOf(argument), TopOrigin: weburl.OriginOf(argument)})
	case "fetch-as-agent":
		return fetch(engine.Request{URL: argument, Mode: "cors"})
	case "read-uncommitted":
		return fetch(engine.Request{URL: argument, Mode: "navigate", Destination: "document", Origin: f.origin})
	case "frame":
		return fetch(engine.Request{URL: argument, Mode: "navigate", Destination: "iframe", Origin: f.origin, TopOrigin: f.origin})
	case "fetch-and-wait":
		_, err := f.host.Fetch(ctx, &engine.Request{Tab: tab, URL: argument, Origin: f.origin})
		<-ctx.Done()
		return "", cmp.Or(err, ctx.Err())
	case "steal-node":
		f.view = &engine.View{Styles: make([]engine.Style, 1), Nodes: []engine.Node{{ID: 1, End: 1}}}
	case "garble":
		f.host.tell(tellEvent)
		time.Sleep(time.Hour)
	case "panic":
		panic("on purpose")
	case "eat":
		for {
			f.hoard = append(f.hoard, []byte(strings.Repeat("x", 1<<20)))
		}
	case "stick":
		f.stuck.Store(true)
		fallthrough
	case "hang":
		time.Sleep(time.Hour)
	}
	return "", nil
}
