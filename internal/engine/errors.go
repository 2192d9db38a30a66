package engine

import "fmt"

// Cause is a kind of failure, for errors.Is. It survives a process boundary.
type Cause string

// The causes of failure.
const (
	ErrInvalid     Cause = "invalid argument"
	ErrUnsupported Cause = "not supported by this engine"
	ErrGone        Cause = "the element is gone"
	ErrRefused     Cause = "a person could not do that"
	ErrDialogOpen  Cause = "a dialog is open"
	ErrScript      Cause = "the script threw"
	ErrCrashed     Cause = "the page's process ended"
	ErrLimit       Cause = "a limit was reached"
	ErrTimeout     Cause = "timed out"
	ErrDNS         Cause = "the name was not found"
	ErrConnection  Cause = "the connection failed"
	ErrTLS         Cause = "TLS failed"
	ErrBlocked     Cause = "blocked by policy"
)

func (c Cause) Error() string { return string(c) }

// With returns an error of this cause. The message stands alone: it names the cause and the next step.
func (c Cause) With(format string, args ...any) error {
	return &Error{Cause: c, Message: fmt.Sprintf(format, args...)}
}

// Error is a failure with a Cause.
type Error struct {
	Cause   Cause
	Message string
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// CheckLinkScheme fails for a scheme, such as mailto, whose links a browser hands to another program.
func CheckLinkScheme(scheme string) error {
	switch scheme {
	case "http", "https", "data", "blob", "about", "javascript":
		return nil
	}
	return ErrBlocked.With("%s: links are for another program, and are not opened", scheme)
}
