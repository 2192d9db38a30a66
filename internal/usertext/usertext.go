// Package usertext reads the text that a person saved or piped in, whichever editor or shell wrote it. It imports only
// engine, for its errors.
package usertext

import (
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wraith/internal/engine"
)

// Read returns UTF-8, or UTF-16 with a byte order mark, as UTF-8 without one. Its errors call the text by a name such
// as "the script".
func Read(r io.Reader, name string, maxBytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)), int64(maxBytes)+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, engine.ErrInvalid.With("%s is not in UTF-8: save it again in that encoding", name)
	case len(text) > maxBytes:
		return nil, engine.ErrLimit.With("%s is larger than %d MiB, which is the most that is read", name, maxBytes>>20)
	}
	return text, err
}
