package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "wraith/internal/testkit"
)

func refused(t *testing.T, home *Home, stdin string, args ...string) string {
	t.Helper()
	output, err := home.Try(stdin, args...)
	if err == nil {
		t.Fatalf("wraith %v succeeded:\n%s", args, output)
	}
	return output
}

func TestVault(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	Has(t, home.Run(" pass word \r\n", "vault", "add", "Example.com/login", "--user", "ada"), `"ada" at https://example.com: password`)
	Has(t, refused(t, home, "", "vault", "add", "example.com", "--user", "ada"), "the password is empty")
	Has(t, refused(t, home, "x", "vault", "add", "example.com"), "--user")
	// UTF-16 with a byte order mark, as Windows tools save it.
	export := []byte{0xFF, 0xFE}
	for _, r := range "url,username,password\r\nshop.example,bö,pässword\r\nandroid://app,x,y\r\n" {
		export = append(export, byte(r), 0)
	}
	Has(t, home.Run(string(export), "vault", "import", "-"), "1 added", "line 3: it has no http or https URL")
	Has(t, refused(t, home, "url,username,password\nshop.example,b\xf6,x\n", "vault", "import", "-"), "not in UTF-8")
	listed := home.Run("", "vault", "list")
	Has(t, listed, `"bö" at https://shop.example`)
	Lacks(t, listed, "pass word", "pässword")

	home.Run("new passphrase\n", "vault", "passphrase")
	Has(t, refused(t, home, "", "vault", "list"), "wrong passphrase")
	home.Env = []string{"WRAITH_VAULT_PASSPHRASE=new passphrase"}
	path := filepath.Join(home.Dir, "vault", "vault")
	data, err := os.ReadFile(path)
	if data[len(data)/2] ^= 1; err != nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatal(err)
	}
	if got := home.Run("", "vault", "show", "example.com"); got != " pass word \n" {
		t.Errorf("the password is %q", got)
	}
	home.Run("", "vault", "remove", "example.com")
	Has(t, home.Run("", "vault", "audit"), "person: show password", `person: delete "ada"`)
	NoFileHas(t, home.Dir, "pass word", "example.com")
}

func TestAVaultNeedsAKey(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only D-Bus lets a test keep away from the real keyring")
	}
	home := NewHome(t)
	home.Env = []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home.Dir, "no-bus")}
	Has(t, refused(t, home, "word", "vault", "add", "example.com", "--user", "ada"), "nothing was stored", "WRAITH_VAULT_PASSPHRASE")
	Has(t, refused(t, home, "", "navigate", "about:blank", "--profile", "work"), "WRAITH_VAULT_PASSPHRASE")
}

func TestProfilesAndStorageState(t *testing.T) {
	t.Parallel()
	home, site := NewHome(t), NewSite(t, "")
	const cookie = "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tfor-the-server\n"
	Has(t, home.Run(cookie+"127.0.0.1\tFALSE\t/\tFALSE\t1\told\t1\n", "profile", "import", "work", "-"), "Loaded 1 cookie", "1 more had expired")
	Has(t, home.Run("", "navigate", site.URL+"/echo", "--profile", "work"), "cookie: sid=for-the-server")
	NoFileHas(t, home.Dir, "for-the-server")

	state := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(state, []byte(home.Run("", "profile", "export", "work")), 0o600); err != nil {
		t.Fatal(err)
	}
	home.Run("", "profile", "remove", "work")
	Has(t, refused(t, home, "", "profile", "export", "work"), "no profile")
	Has(t, home.Run("", "navigate", site.URL+"/echo", "--storage-state", state), "cookie: sid=for-the-server")
	stale := filepath.Join(t.TempDir(), "stale.txt")
	if err := os.WriteFile(stale, []byte("127.0.0.1\tFALSE\t/\tFALSE\t1\told\t1\n127.0.0.1\tFALSE\t/\tFALSE\t0\ta;b\t1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	Has(t, home.Run("", "navigate", site.URL, "--format", "json", "--storage-state", stale), "Loaded 0 cookies", "1 more had expired", "1 more were left out")
	Has(t, refused(t, home, "", "navigate", site.URL, "--storage-state", state+".missing"), "--storage-state", "no such file")
	Has(t, refused(t, home, "", "login", site.URL), "--profile NAME")
}
