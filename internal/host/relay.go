package host

import (
	"context"
	"net"
	"net/url"

	"wraith/internal/engine"
)

// Dial is network.Client.Dial, for an engine that speaks HTTP itself.
func (h *Host) Dial(ctx context.Context, address string, fromPublic bool) (conn net.Conn, public bool, err error) {
	return h.network.Dial(ctx, address, fromPublic)
}

// HasOwnTrust is network.Client.HasOwnTrust.
func (h *Host) HasOwnTrust(address string) bool { return h.network.HasOwnTrust(address) }

// Handshake is network.Client.Handshake.
func (h *Host) Handshake(ctx context.Context, conn net.Conn, address string, protocols []string) (secured net.Conn, chosen string, err error) {
	return h.network.Handshake(ctx, conn, address, protocols)
}

// OfferedLogin is network.Client.OfferedLogin.
func (h *Host) OfferedLogin(origin string) *url.Userinfo { return h.network.OfferedLogin(origin) }

// TryElsewhere is network.Client.TryElsewhere.
func (h *Host) TryElsewhere(address, method string, status int, header engine.Header) bool {
	return h.network.TryElsewhere(address, method, status, header)
}

// CheckRedirect is network.Client.CheckRedirect.
func (h *Host) CheckRedirect(from, to string, body []byte) error {
	return h.network.CheckRedirect(from, to, body)
}
