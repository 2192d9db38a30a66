package network

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"sync"

	"golang.org/x/crypto/x509roots/fallback/bundle"

	"wraith/internal/engine"
	"wraith/internal/web/textcodec"
)

// machineRoots are the system's roots or, in a bare container that has none, Mozilla's.
var machineRoots = sync.OnceValue(func() *x509.CertPool {
	pool, err := x509.SystemCertPool()
	if err == nil && !pool.Equal(x509.NewCertPool()) {
		return pool
	}
	return bundledRoots()
})

func bundledRoots() *x509.CertPool {
	pool := x509.NewCertPool()
	for root := range bundle.Roots() {
		if certificate, err := x509.ParseCertificate(root.Certificate); err == nil {
			pool.AddCertWithConstraint(certificate, root.Constraint)
		}
	}
	return pool
}

// trustedRoots checks the CA file at once, and leaves the machine's roots to the first TLS connection.
func trustedRoots(caFile string) (func() *x509.CertPool, error) {
	if caFile == "" {
		return machineRoots, nil
	}
	data, err := os.ReadFile(caFile)
	if err != nil {
		return nil, engine.ErrInvalid.With("--ca-file: %v", err)
	}
	if !addCertificates(x509.NewCertPool(), data) {
		return nil, engine.ErrInvalid.With("--ca-file: %s holds no certificate in PEM or DER form", caFile)
	}
	return sync.OnceValue(func() *x509.CertPool {
		pool := machineRoots().Clone()
		addCertificates(pool, data)
		return pool
	}), nil
}

func addCertificates(pool *x509.CertPool, data []byte) bool {
	if certificate, err := x509.ParseCertificate(data); err == nil {
		pool.AddCert(certificate)
		return true
	}
	return pool.AppendCertsFromPEM([]byte(textcodec.Decode(data)))
}

// HasOwnTrust reports whether the TLS settings differ from the machine's for "host:port".
func (c *Client) HasOwnTrust(address string) bool {
	host, port, _ := net.SplitHostPort(address)
	return c.hasCAFile || c.insecureHosts.has(host, port)
}

func (c *Client) tlsConfig(address string) *tls.Config {
	host, port, _ := net.SplitHostPort(address)
	config := &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12}
	if c.insecureHosts.has(host, port) {
		config.InsecureSkipVerify = true
	} else {
		config.RootCAs = c.roots()
	}
	return config
}
