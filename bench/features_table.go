package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	library "wraith"
)

const (
	tablePage = `<table><tr><th>Berth<th>Vessel<th>Fee{{range .N}}<tr><td>{{.}}<td><a href="/berths/{{.}}">Vessel {{.}}</a>
		<td><button id="pay{{.}}" onclick="this.replaceWith('Paid {{.}}')">Pay</button>{{end}}</table>`
	articlePage = `<nav><a href="/">Home</a></nav><article>{{range .N}}<h2>Berth {{.}}</h2><p>Vessels moor at <b>berth {{.}}</b>, which is
		dredged, lit and <a href="/berths/{{.}}">watched</a> all year, and pay by the day.{{end}}</article>`
	formPage = `<form method="post" action="/submit">{{range .N}}<p><label for="f{{.}}">Field {{.}}</label>
		<input id="f{{.}}" name="f{{.}}" required>{{end}}</form>`
	bellPage = `<p id="count">0</p><button onclick="count.textContent = ++count.textContent < {{.N}} ? count.textContent : 'All rung'">Ring</button>`
	ringBell = `browse_navigate("{{.URL}}"); for (let i = 0; i < {{.N}}; i++) browse_click("button"); dom_get_text("#count")`

	uncut    = `"max_tokens": 100000000`
	berthURL = `"url": "{{.URL}}/berths/{{.I}}"`
)

var whole = library.Budget{MaxTokens: library.Whole}

type reply = fmt.Stringer

// text is a reply that the library gives as a string.
type text string

func (t text) String() string { return string(t) }

func (t *trial) berth(n int) string { return fmt.Sprint(t.URL, "/berths/", n) }

func once(tool, arguments string, same func(*trial) (reply, error)) step {
	return step{tool: tool, arguments: arguments, library: same}
}

func each(tool, arguments string, same func(*trial) (reply, error)) step {
	return step{tool: tool, arguments: arguments, library: same, each: true}
}

func only(tool, arguments string, same func(*trial) (reply, error)) []step {
	return []step{once(tool, arguments, same)}
}

func click(selector string) step {
	return once("browse_click", fmt.Sprintf(`{"selector": %q}`, selector), func(t *trial) (reply, error) {
		return t.session.Click(t.ctx, library.CSS(t.expand(selector)))
	})
}

// evaluate runs the body of a function in which n is the input's size and list an empty element.
func evaluate(body string) []step {
	code := `((n, list) => { ` + body + ` })({{.N}}, document.body.appendChild(document.createElement("ul")))`
	return only("browse_eval_js", fmt.Sprintf(`{"code": %q}`, code), func(t *trial) (reply, error) {
		return t.session.Evaluate(t.ctx, t.expand(code), 0)
	})
}

var (
	createSession = once("browse_session_create", `{"name": "{{.Name}}"}`, func(t *trial) (_ reply, err error) {
		t.session, err = t.browser.NewSession(library.SessionOptions{Name: t.Name})
		return text(""), err
	})
	switchSession = once("browse_session_switch", `{"name": "{{.Name}}"}`, func(*trial) (reply, error) { return text(""), nil })
	closeSession  = once("browse_session_close", `{"name": "{{.Name}}"}`, func(t *trial) (reply, error) { return text(""), t.session.Close() })

	openPage  = once("browse_navigate", `{"url": "{{.URL}}"}`, func(t *trial) (reply, error) { return t.session.Navigate(t.ctx, t.URL) })
	readWhole = once("browse_navigate", `{"url": "{{.URL}}", `+uncut+`}`, func(t *trial) (reply, error) {
		return t.session.NavigateWith(t.ctx, t.URL, library.NavigateOptions{MaxTokens: library.Whole})
	})
	openBerths = each("browse_navigate", `{`+berthURL+`}`, func(t *trial) (reply, error) { return t.session.Navigate(t.ctx, t.berth(t.I)) })
	awaitJob   = once("crawl_status", `{"wait_ms": 50000}`, func(t *trial) (reply, error) { return t.job.Status(t.ctx, 50*time.Second) })
	collectJob = once("swarm_collect", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.job.Collect(t.ctx, "", whole) })
)

// reading is the feature of opening a page of some shape and reading all of it.
func reading(shape string, size int, unit, page, shows string) feature {
	return feature{
		name: "navigate: " + shape, size: size, unit: unit, page: page, cold: true, shows: shows,
		steps: []step{readWhole}, command: []string{"navigate", "{{.URL}}"},
	}
}

// features has a row for each feature, in the order of the groups in docs/tools.md.
func features() []feature {
	return []feature{
		reading("table", 200, "rows", tablePage, "Vessel {{.Last}}"),
		reading("deep tree", 50, "levels", `{{range .N}}<div>Level {{.}} {{end}}`, "Level {{.Last}}"),
		reading("long text", 10_000, "words", `<p>{{range .N}}word{{.}} {{end}}`, "word{{.Last}}"),
		reading("style rules", 200, "rules", `<style>{{range .N}}.c{{.}} b{display:block}{{end}}</style>{{range .N}}<p class="c{{.}}"><b>Line {{.}}</b>{{end}}`, "Line {{.Last}}"),
		reading("frames", 10, "frames", `{{range .N}}<iframe src="/berths/{{.}}"></iframe>{{end}}`, "fathom{{.Last}}"),
		{
			name: "navigate: history", size: 3, unit: "pages", page: "Start", shows: "Start",
			steps: []step{openBerths, each("browse_back", "", func(t *trial) (reply, error) { return t.session.Back(t.ctx) })},
		},
		{
			name: "read: snapshot", size: 200, unit: "rows", page: tablePage, shows: "Vessel {{.Last}}",
			steps: only("browse_snapshot", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.SnapshotOf(t.ctx, library.Element{}, whole) }),
		},
		{
			name: "read: find", size: 200, unit: "rows", page: tablePage, shows: "Vessel {{.Last}}",
			steps: only("browse_find", `{"text": "Vessel {{.Last}}"}`, func(t *trial) (reply, error) { return t.session.Find(t.ctx, t.expand("Vessel {{.Last}}"), 0) }),
		},
		{
			name: "read: console", size: 100, unit: "lines", page: "Log", shows: "line {{.Last}}",
			steps: append(evaluate(`for (let i = 0; i < n; i++) console.log("line", i, {i})`),
				once("browse_console", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.Console(t.ctx, "", whole) })),
		},
		{
			name: "eval: live lists", size: 500, unit: "nodes", page: "List", shows: "{{.N}} gone",
			steps: evaluate(`while (list.children.length < n) list.append(document.createElement("li"));
				const items = list.getElementsByTagName("li"); for (let i = 0; i < items.length; i++) items[i].id = "i" + i;
				let gone = 0; while (list.childNodes.length) document.querySelector("#i" + gone++).remove(); return gone + " gone"`),
		},
		{
			name: "eval: styles and boxes", size: 200, unit: "nodes", page: "List", shows: "{{.N}} read",
			steps: evaluate(`list.innerHTML = "<li>Berth".repeat(n); let read = 0;
				for (const item of list.children) { item.style.color = "red"; read += getComputedStyle(item).color == "rgb(255, 0, 0)" && item.offsetHeight > 0 }
				return read + " read"`),
		},
		{name: "act: click", size: 200, unit: "rows", page: tablePage, steps: []step{click("#pay{{.Last}}")}, shows: "Paid {{.Last}}"},
		{
			name: "act: fill a form", size: 10, unit: "fields", page: formPage, shows: "Received",
			steps: only("browse_fill_form", `{"submit": true, "fields": [{{range .N}}{{if .}},{{end}}{"selector": "#f{{.}}", "value": "Ada"}{{end}}]}`,
				func(t *trial) (reply, error) {
					fields := make([]library.Field, t.N)
					for i := range fields {
						fields[i] = library.Field{Element: library.CSS(fmt.Sprint("#f", i)), Value: "Ada"}
					}
					return t.session.FillForm(t.ctx, fields, true)
				}),
		},
		{
			name: "act: select", size: 500, unit: "options", page: `<select>{{range .N}}<option>Port {{.}}{{end}}</select>`, shows: `= "Port {{.Last}}"`,
			steps: only("browse_select", `{"selector": "select", "value": "Port {{.Last}}"}`, func(t *trial) (reply, error) {
				return t.session.Select(t.ctx, library.CSS("select"), t.expand("Port {{.Last}}"))
			}),
		},
		{
			name: "act: type", size: 100, unit: "keys", page: `<textarea oninput="count.value = value.length + ' keys'"></textarea><output id="count"></output>`, shows: "{{.N}} keys",
			steps: only("browse_type", `{"selector": "textarea", "text": "{{range .N}}a{{end}}"}`, func(t *trial) (reply, error) {
				return t.session.Type(t.ctx, library.CSS("textarea"), strings.Repeat("a", t.N))
			}),
		},
		{
			name: "act: upload", size: 2, unit: "MiB", shows: "Received {{.N}} MiB",
			page: `<form method="post" action="/submit" enctype="multipart/form-data"><input type="file" name="chart"><button>Send</button></form>`,
			steps: []step{once("browse_upload_file", `{"selector": "input", "file_path": "{{.Upload}}"}`, func(t *trial) (reply, error) {
				return t.session.Upload(t.ctx, library.CSS("input"), t.File)
			}), click("button")},
		},
		{
			name: "act: download", size: 2, unit: "MiB", page: `<a href="/chart.bin">Chart</a>`, shows: "chart",
			steps: []step{click("a"), once("browse_downloads", "", func(t *trial) (reply, error) { return t.session.Downloads(t.ctx) })},
		},
		{
			name: "dom: query", size: 100, unit: "rows", page: tablePage, shows: "Vessel {{.Last}}",
			steps: only("dom_query_selector", `{"selector": "td a", `+uncut+`}`, func(t *trial) (reply, error) { return t.session.Query(t.ctx, "td a", whole) }),
		},
		{
			name: "meta: tool search", size: 3, unit: "words", shows: "browse_drag",
			steps: only("tool_search", `{"query": "{{range .N}}drag {{end}}"}`, nil),
		},
		{
			name: "sessions: open", size: 1, unit: "session", shows: "fathom{{.Last}}",
			steps: []step{
				each("browse_session_create", `{"name": "{{.Name}}-{{.I}}"}`, func(t *trial) (reply, error) {
					_, err := t.browser.NewSession(library.SessionOptions{Name: fmt.Sprint(t.Name, "-", t.I)})
					return text(""), err
				}),
				each("browse_navigate", `{"session": "{{.Name}}-{{.I}}", `+berthURL+`}`, func(t *trial) (reply, error) {
					s, err := t.browser.Session(fmt.Sprint(t.Name, "-", t.I))
					if err != nil {
						return nil, err
					}
					return s.Navigate(t.ctx, t.berth(t.I))
				}),
			},
		},
		{
			name: "chrome: print a PDF", size: 20, unit: "sections", engine: "cdp", page: articlePage, shows: ".pdf",
			steps: only("browse_pdf", `{"path": "{{.File}}.pdf"}`, func(t *trial) (reply, error) { return t.session.SavePDF(t.ctx, t.File+".pdf") }),
		},
		{
			name: "visual: screenshot", size: 10, unit: "sections", page: articlePage, shows: "png",
			steps: only("browse_screenshot", `{"full_page": true, "path": "{{.File}}.png"}`, func(t *trial) (reply, error) {
				return t.session.SaveScreenshot(t.ctx, t.File+".png", library.ScreenshotOptions{FullPage: true})
			}),
			command: []string{"navigate", "{{.URL}}", "--format", "png"},
		},
		{
			name: "visual: scroll", size: 200, unit: "rows", page: tablePage, shows: "Scrolled",
			steps: only("browse_scroll_to", `{"selector": "#pay{{.Last}}"}`, func(t *trial) (reply, error) {
				return t.session.ScrollIntoView(t.ctx, library.CSS(t.expand("#pay{{.Last}}")))
			}),
		},
		{
			name: "tabs: open, list", size: 2, unit: "tabs", page: "Start", shows: "Berth {{.Last}}",
			steps: []step{
				each("browse_tab_new", `{`+berthURL+`}`, func(t *trial) (reply, error) { return t.session.NewTab(t.ctx, t.berth(t.I)) }),
				once("browse_tabs", "", func(t *trial) (reply, error) { return t.session.Tabs(t.ctx) }),
			},
		},
		{
			name: "page: emulate", size: 200, unit: "sections", shows: "Narrow",
			page: `<style>@media (width > 500px) { h1 { display: none } }</style><h1>Narrow</h1>` + articlePage,
			steps: only("browse_emulate", `{"width": 400, "height": 800}`, func(t *trial) (reply, error) {
				return t.session.Emulate(t.ctx, library.Emulation{Width: 400, Height: 800})
			}),
		},
		{
			name: "page: storage", size: 500, unit: "keys", page: "Store", shows: "value {{.Last}}",
			steps: append(evaluate(`for (let i = 0; i < n; i++) localStorage.setItem("key" + i, "value " + i)`),
				once("storage_get", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.StorageItems(t.ctx, library.Storage{}, nil, whole) })),
		},
		{
			name: "network: requests", size: 50, unit: "fetches", page: "API", shows: "/api/{{.Last}}",
			steps: append(evaluate(`return Promise.all(Array.from({length: n}, (_, i) => fetch("/api/" + i).then(r => r.json())))`),
				once("network_requests", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.Requests(t.ctx, library.RequestFilter{}, whole) })),
		},
		{
			name: "network: http_request", size: 2, unit: "MiB", shows: "200",
			steps: only("http_request", `{"url": "{{.URL}}/chart.bin", "out": "{{.File}}"}`, func(t *trial) (reply, error) {
				return t.session.Request(t.ctx, library.HTTPRequest{URL: t.URL + "/chart.bin", Out: t.File})
			}),
		},
		{
			name: "extract: article", size: 100, unit: "sections", page: articlePage, shows: "## Berth {{.Last}}",
			steps: only("browse_extract", `{`+uncut+`}`, func(t *trial) (reply, error) {
				return t.session.Extract(t.ctx, library.ExtractOptions{Budget: whole})
			}),
			command: []string{"extract", "{{.URL}}"},
		},
		{
			name: "extract: Markdown", size: 100, unit: "sections", page: articlePage, shows: "**berth {{.Last}}**",
			steps: only("extract_markdown", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.Markdown(t.ctx, library.Origin{}, whole) }),
		},
		{
			name: "extract: table", size: 200, unit: "rows", page: tablePage, shows: "Vessel {{.Last}}",
			steps: only("extract_tables", `{`+uncut+`}`, func(t *trial) (reply, error) {
				return t.session.Tables(t.ctx, library.Element{}, 0, library.Listing{Budget: whole})
			}),
		},
		{
			name: "extract: records", size: 200, unit: "rows", page: tablePage, shows: "Vessel {{.Last}}",
			steps: only("extract_structured", `{"item": "tr", "fields": {"vessel": "a"}, `+uncut+`}`, func(t *trial) (reply, error) {
				return t.session.Records(t.ctx, "tr", []library.Column{{Name: "vessel", Selector: "a"}}, library.Listing{Budget: whole})
			}),
		},
		{
			name: "extract: PDF", size: 5, unit: "pages", shows: "berth {{.Last}}",
			steps: only("extract_pdf", `{"url": "{{.URL}}/report.pdf", `+uncut+`}`, func(t *trial) (reply, error) {
				return t.session.ReadPDF(t.ctx, t.URL+"/report.pdf", whole)
			}),
			command: []string{"extract", "{{.URL}}/report.pdf"},
		},
		{
			name: "extract: feed", size: 200, unit: "items", shows: "Notice {{.Last}}",
			steps: only("extract_feed", `{"url": "{{.URL}}/feed", `+uncut+`}`, func(t *trial) (reply, error) { return t.session.Feed(t.ctx, t.URL+"/feed", whole) }),
		},
		{
			name: "extract: site map", size: 500, unit: "URLs", page: "Start", shows: "/berths/{{.Last}}",
			steps: only("site_map", `{"max_urls": 50000, `+uncut+`}`, func(t *trial) (reply, error) { return t.session.SiteMap(t.ctx, "", nil, 50_000, whole) }),
		},
		{
			name: "cache: search", size: 20, unit: "pages", before: []step{startCrawl, awaitJob}, shows: "Berth {{.Last}}",
			steps: only("cache_search", `{"query": "vessels fathom{{.Last}}"}`, func(t *trial) (reply, error) {
				return t.session.Cache().Search(t.ctx, library.CacheQuery{Text: t.expand("vessels fathom{{.Last}}")})
			}),
		},
		{
			name: "cache: page_diff", size: 100, unit: "sections", page: articlePage, shows: "Closed",
			before: evaluate(`document.querySelector("p").append(" Closed")`),
			steps:  only("page_diff", "", func(t *trial) (reply, error) { return t.session.Cache().Diff(t.ctx, "", library.Budget{}) }),
		},
		{
			name: "search", size: 5, unit: "results", shows: "Tides {{.Last}}",
			steps: only("browse_search", `{"query": "{{.N}}", "max_results": {{.N}}}`, func(t *trial) (reply, error) {
				return t.browser.Search(t.ctx, strconv.Itoa(t.N), t.N)
			}),
			command: []string{"search", "{{.N}}", "--max-results", "{{.N}}"},
		},
		{
			name: "crawl: a site", size: 20, unit: "pages", steps: []step{startCrawl, awaitJob, collectJob}, shows: "fathom{{.Last}}",
			command: []string{"crawl", "{{.URL}}/berths/0"},
		},
		{
			name: "crawl: fan out", size: 20, unit: "pages", shows: "fathom{{.Last}}",
			steps: []step{once("swarm_fan_out", `{"urls": [{{range .N}}{{if .}},{{end}}"{{$.URL}}/berths/{{.}}"{{end}}]}`, func(t *trial) (_ reply, err error) {
				t.job, err = t.session.FanOut(t.ctx, strings.Fields(t.expand("{{range .N}}{{$.URL}}/berths/{{.}} {{end}}")), 0, "")
				return text(""), err
			}), awaitJob, collectJob},
		},
		{
			name: "dedup: record, check", size: 3, unit: "URLs", shows: "already",
			steps: []step{
				each("swarm_dedup_record", `{`+berthURL+`}`, func(t *trial) (reply, error) { return t.browser.Ledger("").Record(t.ctx, t.berth(t.I), "") }),
				once("swarm_dedup_check", `{`+berthURL+`}`, func(t *trial) (reply, error) { return t.browser.Ledger("").Check(t.ctx, t.berth(t.I)) }),
			},
		},
		{
			name: "vault: store, log in", size: 2, unit: "entries", shows: "Logged in",
			page: `<form method="post" action="/submit"><input name="user"><input name="password" type="password"><button>Log in</button></form>`,
			steps: []step{
				each("browse_vault_store", `{"domain": "{{.URL}}", "identity": "user{{.I}}", "secret": "tide-table-{{.I}}"}`, func(t *trial) (reply, error) {
					done, err := t.browser.StoreSecret(library.Credential{Site: t.URL, User: fmt.Sprint("user", t.I)}, fmt.Sprint("tide-table-", t.I))
					return text(done), err
				}),
				once("browse_login", `{"user": "user0"}`, func(t *trial) (reply, error) { return t.session.Login(t.ctx, library.LoginOptions{User: "user0"}) }),
			},
		},
		{
			name: "cookies: save, load", size: 15, unit: "cookies", page: "Jar", shows: "c{{.Last}}",
			before: evaluate(`for (let i = 0; i < n; i++) document.cookie = "c" + i + "=crumb"`),
			steps: []step{
				once("cookie_save", `{"path": "{{.File}}.json"}`, func(t *trial) (reply, error) { return t.session.SaveCookies(t.ctx, t.File+".json") }),
				once("cookie_delete", `{"domain": "127.0.0.1"}`, func(t *trial) (reply, error) { return t.session.DeleteCookies(t.ctx, "127.0.0.1", "") }),
				once("cookie_load", `{"path": "{{.File}}.json"}`, func(t *trial) (reply, error) { return t.session.LoadCookies(t.ctx, t.File+".json") }),
				once("cookie_get", `{`+uncut+`}`, func(t *trial) (reply, error) { return t.session.Cookies(t.ctx, "", whole) }),
			},
		},
		{
			name: "identity: as Chrome", size: 200, unit: "rows", page: tablePage, cold: true, shows: "Vessel {{.Last}}",
			steps: []step{once("identity_profile", `{"name": "chrome"}`, func(t *trial) (reply, error) { return t.session.Identity(t.ctx, "chrome") }), readWhole},
		},
		{
			name: "scripts: run", size: 20, unit: "calls", page: bellPage, cold: true, shows: "All rung",
			steps: only("script_run", fmt.Sprintf(`{"source": %q}`, ringBell), nil), command: []string{"run", "-"}, stdin: ringBell,
		},
		{
			name: "workflows: replay", size: 3, unit: "steps", page: bellPage, shows: "All rung",
			before: []step{
				once("workflow_start_recording", `{"name": "{{.Name}}"}`, nil), each("browse_click", `{"selector": "button"}`, nil),
				once("dom_get_text", `{"selector": "#count"}`, nil), once("workflow_stop_recording", "", nil),
			},
			steps: only("workflow_replay", `{"name": "{{.Name}}"}`, nil),
		},
		{
			name: "agent: task", size: 3, unit: "turns", page: bellPage, cold: true, shows: "All rung",
			steps:   only("browse_task", `{"description": "Ring the bells", "url": "{{.URL}}"}`, nil),
			command: []string{"task", "Ring the bells", "--url", "{{.URL}}"},
		},
	}
}

var startCrawl = once("crawl_start", `{"url": "{{.URL}}/berths/0", "max_pages": {{.N}}}`, func(t *trial) (_ reply, err error) {
	t.job, err = t.session.StartCrawl(t.ctx, t.berth(0), library.CrawlOptions{MaxPages: t.N}, "")
	return text(""), err
})
