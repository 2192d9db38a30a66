package network

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"wraith/internal/engine"
)

const (
	// maxBody bounds a body after decompression, unless Response.SetLimit says otherwise.
	maxBody = 128 << 20
	// maxKept bounds a body that is kept in memory for the cache or Response.Received.
	maxKept = 16 << 20
)

// MemoryBody is a body that is already whole in memory.
type MemoryBody struct {
	bytes.Reader
	data []byte
}

// NewMemoryBody returns a body that reads data, which must not change.
func NewMemoryBody(data []byte) *MemoryBody {
	body := &MemoryBody{data: data}
	body.Reset(data)
	return body
}

// Bytes returns what has not been read yet, which the caller must not change.
func (b *MemoryBody) Bytes() []byte { return b.data[len(b.data)-b.Len():] }

// Close does nothing.
func (*MemoryBody) Close() error { return nil }

// Buffer receives the whole body, which the response then reads from memory. The caller must not
// change the result.
func (r *Response) Buffer() ([]byte, error) {
	if memory, ok := r.Body.(*MemoryBody); ok {
		return memory.data, nil
	}
	stream := r.Body
	defer stream.Close()
	var data []byte
	var err error
	if received, ok := stream.(*streamBody); ok {
		data, err = received.readAll()
	} else {
		data, err = io.ReadAll(stream)
	}
	if err != nil {
		return nil, err
	}
	r.Body = NewMemoryBody(data)
	return data, nil
}

// SetLimit replaces the limit on the size of the body, for one that goes to a file. The body is then
// not kept for the cache.
func (r *Response) SetLimit(limit int64) {
	if stream, ok := r.Body.(*streamBody); ok {
		stream.limit, stream.keepers = limit, nil
	}
}

// Received has keep called with the body once it has been read to its end, unless it is very large.
// It must be called before the first Read.
func (r *Response) Received(keep func(body []byte)) {
	switch body := r.Body.(type) {
	case *MemoryBody:
		keep(body.data)
	case *streamBody:
		body.keepers = append(body.keepers, keep)
	}
}

// Peek returns up to n bytes from the start of the body, and leaves them to be read.
func (r *Response) Peek(n int) []byte {
	switch body := r.Body.(type) {
	case *MemoryBody:
		return body.data[:min(n, len(body.data))]
	case *streamBody:
		start := make([]byte, n)
		n, err := io.ReadFull(body.decoded, start)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = io.EOF
		}
		rest := body.decoded
		if err != nil {
			rest = failedReader{err}
		}
		body.decoded = io.MultiReader(bytes.NewReader(start[:n]), rest)
		return start[:n]
	}
	return nil
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// wireBody is a body as it comes off the connection, with its failures explained.
type wireBody struct {
	ctx    context.Context
	peer   string
	source io.Reader
}

func (w wireBody) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = explain(w.ctx, w.peer, err)
	}
	return n, err
}

// streamBody is a decoded body that is still arriving.
type streamBody struct {
	io.Closer
	ctx      context.Context
	decoded  io.Reader
	expected int64 // the Content-Length of a body without a coding, or -1
	limit    int64
	size     int64
	err      error
	// overflowed, if set, is told when the body passes its limit.
	overflowed func(reason string)

	// keepers get the whole body at its end, and share one copy.
	keepers []func(body []byte)
	kept    []byte
}

func (b *streamBody) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	n, err := b.decoded.Read(p)
	if b.size += int64(n); max(b.size, b.expected) > b.limit {
		n, err = 0, engine.ErrLimit.With("the response is larger than the limit of %d MiB", b.limit>>20)
		if b.overflowed != nil {
			b.overflowed(err.Error())
		}
	}
	if err != nil && errors.Is(b.ctx.Err(), context.Canceled) && !errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	b.err = err
	if max(b.size, b.expected) > maxKept {
		b.keepers, b.kept = nil, nil
	}
	if len(b.keepers) > 0 {
		if b.kept == nil && b.expected > 0 {
			b.kept = make([]byte, 0, b.expected)
		}
		b.kept = append(b.kept, p[:n]...)
		if errors.Is(err, io.EOF) {
			b.deliver(b.kept)
		}
	}
	return n, err
}

func (b *streamBody) deliver(body []byte) {
	for _, keep := range b.keepers {
		keep(body)
	}
	b.keepers, b.kept = nil, nil
}

var readBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// readAll reads the body into one slice that the keepers share.
func (b *streamBody) readAll() ([]byte, error) {
	keepers := b.keepers
	b.keepers = nil
	buffer := readBuffers.Get().(*[32 << 10]byte)
	defer readBuffers.Put(buffer)
	data := make([]byte, 0, min(max(b.expected, 0), maxKept))
	for {
		n, err := b.Read(buffer[:])
		data = append(data, buffer[:n]...)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	if len(data) <= maxKept {
		b.keepers = keepers
		b.deliver(data)
	}
	return data, nil
}

// discard closes a body that nobody will read. A short one is read first, which keeps the
// connection and lets the cache have it.
func (r *Response) discard() {
	if stream, ok := r.Body.(*streamBody); ok && stream.expected >= 0 && stream.expected <= 4<<10 {
		_, _ = stream.readAll() // a failure costs only the connection
	}
	r.Body.Close()
}
