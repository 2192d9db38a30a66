package cli_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "wraith/internal/testkit"
)

func TestHomesOfEarlierReleasesOpen(t *testing.T) {
	t.Parallel()
	archives, _ := filepath.Glob("testdata/homes/*.zip")
	if len(archives) == 0 {
		t.Fatal("there is no stored home")
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) { checkStoredHome(t, path) })
	}
}

func checkStoredHome(t *testing.T, path string) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	home := NewHome(t)
	if err := os.CopyFS(home.Dir, archive); err != nil {
		t.Fatal(err)
	}
	// What is stored names this origin. As a proxy, the site stands in for it on whatever port it has.
	const shop = "http://shop.example"
	site := NewSite(t, `
-- hang --
HTTP 200
Content-Type: text/html

<p>Read after the crawl was resumed.
-- form --
HTTP 200
Content-Type: text/html

<input aria-label=Customer><button onclick="document.body.append('Thank you, ' + document.querySelector('input').value)">Order</button>`)
	home.Env = append(home.Env, "WRAITH_PROXY="+site.URL, "WRAITH_ALLOW_HOST=shop.example")

	Has(t, home.Run("", "vault", "list"), `"bot" at https://api.example.com: token`, "password, totp", "approved for https://sso.example.com")
	Has(t, home.Run("", "vault", "show", "example.com"), "pass wörd")
	Has(t, home.Run("", "vault", "audit"), `store totp "ada"`, "show password")

	Has(t, home.Run("", "crawl", shop+"/"), "resuming", "before the crawl was stopped", "after the crawl was resumed")
	Lacks(t, strings.Join(site.Requests(), "\n")+"\n", "GET "+shop+"/\n")

	Has(t, home.Run("", "script", "list"), `"greet" runs at shop.example/cart*`)
	Has(t, home.Run("", "run", "greet", "--arg", "name=Bo"), "Hello, Bo")

	c := home.Serve("sevro", "--profile", "work")
	Has(t, c.Call("cache_search", Args{"query": "keeper", "tag": "coast"}), shop+"/article")
	c.Call("cache_purge", Args{"all": true})
	Has(t, c.Call("cache_get", Args{"url": shop + "/article"}), "trims the wick") // it is pinned
	Has(t, c.Call("swarm_dedup_check", Args{"url": "https://shop.example/a"}), "first")

	Has(t, c.Open(shop+"/echo"), "sid=kept-cookie")
	Has(t, c.Call("browse_eval_js", Args{"code": `
		const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result))
		const shelf = await result(indexedDB.open('shelf'))
		const book = await result(shelf.transaction('books').objectStore('books').index('title').get('Kept record'))
		;[localStorage.note, shelf.version, book.when.toISOString(), ...book.tags, ...book.bytes].join()`}),
		"kept item,2,1970-01-01T00:00:00.000Z,a,1,2")

	c.Call("workflow_replay", Args{"name": "order"})
	c.See("Thank you, Ada")
}
