package testapps

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// BadInput is something that a site may serve and that must cost only a clear reply.
type BadInput struct {
	Name, Path string
	// Tool is given the URL, and Then, if set, is called after it without arguments.
	Tool, Then string
	// Says is a regular expression for the reply.
	Says string
	Cost Cost
}

// Cost says what a BadInput takes.
type Cost uint8

// The costs.
const (
	Cheap Cost = iota
	Waits      // for a call's deadline, or a script's time limit
	Heavy      // seconds of work
)

// BadInputs lists what BadSite serves.
func BadInputs() []BadInput {
	const open, late = "browse_navigate", `deadline|timed out|script was stopped|script ran for`
	return []BadInput{
		{"a 2 GB page", "/huge", open, "", `limit of 32 MiB`, Cheap},
		{"a 2 GB script, sheet and image", "/huge-parts", open, "", `(?s)not moved to Chrome.*limit of 128 MiB`, Heavy},
		{"a 2 GB word", "/word", open, "", `limit of 32 MiB`, Heavy},
		{"a 2 GB page of bare tags", "/dense", open, "", `limit of a million tags`, Heavy},
		{"a compression bomb", "/bomb", open, "", `limit of 32 MiB`, Cheap},
		{"a compression bomb that a script fetches", "/fetches-bomb", open, "", `Refused`, Heavy},
		{"100,000 nested elements", "/nested", open, "", `The innermost`, Cheap},
		{"100,000 nested elements that a script makes", "/nests", open, "", `(?s)nested more than 2,048 deep.*The outermost`, Cheap},
		{"100,000 nested tables and flex boxes, drawn", "/nested-boxes", open, "browse_screenshot", `Page: "Boxes"`, Heavy},
		{"100,000 nested rules, selectors and functions", "/nested-style", open, "browse_screenshot", `Page: "Style"`, Cheap},
		{"100,000 nested elements, as Markdown", "/nested", "browse_navigate", "extract_markdown", `The innermost`, Heavy},
		{"formatting that is never closed", "/unclosed", open, "", `Reopened`, Heavy},
		{"a server that drips", "/drip", open, "", late, Waits},
		{"a server that never answers", "/silent", open, "", late, Waits},
		{"a redirect loop", "/loop", open, "", `redirects more than 20 times`, Cheap},
		{"a page that reloads itself", "/reloads", open, "", `Reloading|` + late, Waits},
		{"a frame that includes itself", "/itself", open, "", `Again`, Cheap},
		{"frames that multiply", "/frames", open, "", `too many frames`, Heavy},
		{"a catastrophic regular expression", "/regexp", open, "", late, Waits},
		{"one in a field's pattern", "/pattern", open, "", `Before|` + late, Waits},
		{"a malformed PDF", "/broken.pdf", "extract_pdf", "", `cannot be read as a PDF`, Cheap},
		{"malformed images", "/images", open, "browse_screenshot", `Page: "Images"`, Cheap},
	}
}

// bomb is the start of a gzip stream: 2 GB of spaces in 2 MB.
var bomb = sync.OnceValue(func() []byte {
	var blocks bytes.Buffer
	writer, _ := flate.NewWriter(&blocks, flate.DefaultCompression) // a valid level
	_, _ = writer.Write(bytes.Repeat([]byte(" "), 8<<20))           // to memory
	_ = writer.Flush()
	return append([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"), bytes.Repeat(blocks.Bytes(), 256)...)
})

// pngStart is the start of a picture of a size.
func pngStart(side uint32) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side)
	header = append(header, 8, 6, 0, 0, 0)
	header = binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header))
	return append(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), header...), "\x00\x00\x00\x09IDAT\x78\x9cbroken"...)
}

// BadSite serves the BadInputs, and a sound page at every other path.
func BadSite(w http.ResponseWriter, r *http.Request) {
	write := func(text string) bool {
		_, err := io.WriteString(w, text)
		return err == nil
	}
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/huge", "/dense", "/word":
		item := map[string]string{"/huge": "<p>" + strings.Repeat("Yet another sentence of the same page. ", 50) + "</p>\n", "/dense": "<p>x", "/word": "x"}[r.URL.Path]
		w.Header().Set("Content-Type", cmp.Or(r.URL.RawQuery, "text/html"))
		chunk := strings.Repeat(item, 1<<20/len(item))
		for i := 0; i < 2048 && write(chunk); i++ {
		}
	case "/huge-parts":
		write(`<title>Parts</title><link rel=stylesheet href=/huge?text/css><script src=/huge?text/javascript></script><img src=/huge?image/png>`)
	case "/bomb":
		w.Header().Set("Content-Encoding", "gzip")
		write(string(bomb()))
	case "/fetches-bomb":
		write(`<p id=o></p><script>fetch('/bomb').then(r => r.text()).then(() => o.textContent = 'Read', () => o.textContent = 'Refused')</script>`)
	case "/nested":
		write(strings.Repeat("<div><b>", 50_000) + "The innermost")
	case "/nests":
		write(`<title>Nests</title><body><script>const outer = document.createElement('div')
			let inner = outer
			for (let i = 0; i < 17; i++) for (inner.append(outer.cloneNode(true)); inner.firstChild;) inner = inner.firstChild
			document.body.append('The outermost', outer)</script>`)
	case "/nested-boxes":
		write("<title>Boxes</title>" + strings.Repeat("<table><td><div style=display:flex><div style=float:left>x", 17_000))
	case "/nested-style":
		deep := func(open, close string) string {
			return strings.Repeat(open, 100_000) + "p" + strings.Repeat(close, 100_000)
		}
		write("<title>Style</title><style>" + deep("p{", "}") + deep(":is(", ")") + "{top:0}p{width:" + deep("calc(", ")") + "}</style><p>Styled")
	case "/unclosed": // Each paragraph reopens all that the first left open.
		write("<p>")
		for i := range 200 {
			fmt.Fprintf(w, "<b id=%d>", i)
		}
		write(strings.Repeat("<p>Reopened", 200_000))
	case "/reloads":
		write("<p>Reloading<script>location.reload()</script>")
	case "/pattern":
		write(`<style>:invalid { display: none }</style><p>Before<input pattern="(a+)+" value=` + strings.Repeat("a", 64) + `!>`)
	case "/drip":
		for write("<p>Drip") && http.NewResponseController(w).Flush() == nil {
			time.Sleep(100 * time.Millisecond)
		}
	case "/silent":
		<-r.Context().Done()
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/itself":
		write("<p>Again<iframe src=/itself></iframe>")
	case "/frames":
		fmt.Fprintf(w, "<p>Again<iframe src=/frames?%sa></iframe><iframe src=/frames?%[1]sb></iframe>", r.URL.RawQuery)
	case "/regexp":
		write(`<p>Before<script>/^(a+)+$/.test('a'.repeat(64) + '!')</script>`)
	case "/broken.pdf":
		w.Header().Set("Content-Type", "application/pdf")
		write("%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 1 0 R/Kids[1 0 R]/Count 999999999>>endobj\nxref\n0 999999999\ntrailer<</Root 1 0 R/Prev 9>>\nstartxref\n9\n%%EOF")
	case "/images":
		write(`<title>Images</title><p>Look<img src=/cut.png><img src=/vast.png><img src="data:image/svg+xml,<svg width='1e9'><use id='a' href='%23a'/><path d='M"><img src=/>`)
	case "/cut.png", "/vast.png":
		w.Header().Set("Content-Type", "image/png")
		write(string(pngStart(map[bool]uint32{true: 60_000, false: 100}[r.URL.Path == "/vast.png"])))
	default:
		fmt.Fprintf(w, `<!doctype html><title>Sound</title><link rel=stylesheet href="data:text/css,li{color:red}"><h1>Page %s</h1><ul id=list></ul><script>
			for (let i = 0; i < 20; i++) list.appendChild(document.createElement('li')).innerHTML = '<button onclick="this.remove()">Item ' + i + '</button>'
			localStorage.visits = +(localStorage.visits ?? 0) + 1; document.cookie = 'last=' + location.pathname; setInterval(() => {}, 60000)
			fetch('/robots.txt').then(response => response.text()).then(() => list.after('Built'))</script>`, r.URL.EscapedPath())
	}
}

// OnFullDisk returns a command line that runs another with no room in its WRAITH_HOME. It takes a user namespace.
func OnFullDisk(command ...string) []string {
	const fill = `mkdir -p "$WRAITH_HOME" && mount -t tmpfs -o size=64k none "$WRAITH_HOME" && { head -c 1M /dev/zero >"$WRAITH_HOME/filler" 2>/dev/null; exec "$@"; }`
	return append([]string{"unshare", "-rm", "sh", "-c", fill, "sh"}, command...)
}
