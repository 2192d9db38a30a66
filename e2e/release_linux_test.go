package e2e

import (
	"bytes"
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"flag"
	"image/png"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"wraith/internal/testapps"
	"wraith/internal/testkit"
)

var binaryFlag = flag.String("binary", "", "the binary that TestBinaryRunsInAnEmptyRoot tries, in place of one built from this checkout")

func TestBinaryRunsInAnEmptyRoot(t *testing.T) {
	t.Parallel()
	path := *binaryFlag
	if path == "" {
		path = testkit.Binary(t)
	}
	root := t.TempDir()
	program, err := os.ReadFile(path)
	testapps.Must(t, cmp.Or(err, os.WriteFile(filepath.Join(root, "wraith"), program, 0o700)))
	command := exec.Command("/wraith", "serve", "--engine", "sevro", "--allow-host", "127.0.0.1")
	command.Dir, command.Env, command.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Chroot: root}
	if os.Geteuid() != 0 {
		command.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		command.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	a := agent{testkit.Connect(t, command), t}

	a.Call("browse_emulate", testkit.Args{"time_zone": "Asia/Tokyo"})
	testkit.Has(t, a.Open(serveSites(t)+"/react/"), "0 left")
	a.fill("New todo", "Rope")
	testkit.Has(t, a.click("button", "Add"), `checkbox "Rope"`)
	// In a font with Arial's metrics, an M is 0.833 em wide.
	testkit.Has(t, a.Call("browse_eval_js", testkit.Args{"code": `document.body.innerHTML = '<span style="font: 100px Arial">MMM</span>';
		[new Date(0).getHours(), Math.round(document.body.firstChild.getBoundingClientRect().width)]`}), "[9,250]")
	reply, err := a.Try(t.Context(), "browse_screenshot", nil)
	testapps.Must(t, err)
	if _, err := png.Decode(bytes.NewReader(reply.Image)); err != nil {
		t.Errorf("%s: %v", reply.Text, err)
	}

	// No public authority signs for loopback. But only a binary that holds a root can try its key on a certificate.
	publicRoot := pkix.Name{Country: []string{"US"}, Organization: []string{"Internet Security Research Group"}, CommonName: "ISRG Root X2"}
	testkit.Has(t, a.Refused("browse_navigate", testkit.Args{"url": serveAsIssuedBy(t, publicRoot)}),
		"not from a trusted authority", "ECDSA verification failure", `candidate authority certificate "ISRG Root X2"`)
	testkit.Has(t, a.Refused("browse_navigate", testkit.Args{"url": serveAsIssuedBy(t, pkix.Name{CommonName: "Nobody"})}),
		"not from a trusted authority; ")
}

// serveAsIssuedBy serves TLS on loopback with a certificate that names an issuer, and is signed with its own key.
func serveAsIssuedBy(t *testing.T, issuer pkix.Name) string {
	key, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	testapps.Must(t, err)
	leaf := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, leaf, &x509.Certificate{Subject: issuer}, key.Public(), key)
	testapps.Must(t, err)
	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}
