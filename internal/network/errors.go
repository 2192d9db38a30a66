package network

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"

	"wraith/internal/engine"
)

// wsaConnectionRefused is what Windows gives for ECONNREFUSED.
const wsaConnectionRefused = syscall.Errno(10061)

// explain turns a failure to talk to a peer into an error that names the cause and the next step.
func explain(ctx context.Context, peer string, err error) error {
	if known, ok := errors.AsType[*engine.Error](err); ok {
		return known
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return context.Canceled
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return engine.ErrDNS.With("DNS has no address for %s; check the URL", peer)
		}
		return engine.ErrDNS.With("the DNS lookup of %s failed (%s); check the network connection", peer, dns.Err)
	}
	network, _ := errors.AsType[net.Error](err)
	switch {
	case ctx.Err() != nil, network != nil && network.Timeout():
		return engine.ErrTimeout.With("timed out waiting for %s; check that the server is up, or try again", peer)
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, wsaConnectionRefused):
		return engine.ErrConnection.With("connection refused by %s; check that the server is running on that port", peer)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return engine.ErrConnection.With("%s closed the connection before its reply was complete; try again", peer)
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = operation.Err
	}
	return engine.ErrConnection.With("the connection to %s failed: %s", peer, strings.TrimPrefix(err.Error(), "net/http: "))
}

// explainHandshake is explain for a failed TLS handshake.
func explainHandshake(ctx context.Context, host string, err error) error {
	if ctx.Err() != nil {
		return explain(ctx, host, err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return engine.ErrTLS.With("%s does not speak TLS on that port; try http://", host)
	}
	if unknown, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		// It says more if a trusted authority has the issuer's name, as after a CA was made anew.
		hint := strings.TrimPrefix(unknown.Error(), x509.UnknownAuthorityError{}.Error())
		return engine.ErrTLS.With("the TLS certificate of %s is not from a trusted authority%s; trust that with --ca-file, or skip the check with --insecure-host %s", host, hint, host)
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return engine.ErrTLS.With("the TLS certificate of %s is not valid (%s); --insecure-host %s skips the check",
			host, strings.TrimPrefix(invalid.Err.Error(), "x509: "), host)
	}
	return engine.ErrTLS.With("the TLS handshake with %s failed: %v", host, err)
}
