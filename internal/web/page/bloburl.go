package page

import (
	"sync"

	"wraith/internal/engine"
	"wraith/internal/web/fileapi"
	"wraith/internal/web/weburl"
)

// BlobURLs is https://w3c.github.io/FileAPI/#BlobURLStore. Any goroutine may use it.
type BlobURLs struct{ entries sync.Map }

type blobEntry struct {
	blob   *fileapi.Blob
	origin string
}

// Add makes url stand for a blob, for documents of an origin.
func (s *BlobURLs) Add(url, origin string, blob *fileapi.Blob) {
	s.entries.Store(url, blobEntry{blob, origin})
}

// Remove revokes a URL, if it is of that origin.
func (s *BlobURLs) Remove(url, origin string) {
	if s.Find(url, origin) != nil {
		s.entries.Delete(url)
	}
}

// Find returns the blob that a URL stands for in documents of an origin, or nil.
func (s *BlobURLs) Find(url, origin string) *fileapi.Blob {
	url = weburl.WithoutFragment(url)
	stored, _ := s.entries.Load(url)
	if entry, ok := stored.(blobEntry); ok && entry.origin == origin {
		return entry.blob
	}
	return nil
}

func (s *BlobURLs) respond(request *engine.Request) (*engine.Response, error) {
	return s.Find(request.URL, request.Origin).Respond(request)
}

// FindBlob returns the blob that a URL stands for in the window, or nil.
func (w *Window) FindBlob(url string) *fileapi.Blob { return w.Browser.Blobs.Find(url, w.Origin) }
