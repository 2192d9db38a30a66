// Package fileapi is https://w3c.github.io/FileAPI/ (blobs, files, their URLs and their reader) and the entry list that
// forms and FormData share, with its encodings. It may import engine, dom, eventloop and the packages of web formats.
package fileapi

import (
	"strings"
)

// Blob is immutable bytes with a MIME type. Blobs may share their bytes.
type Blob struct {
	Bytes []byte
	Type  string
	// Wrapper belongs to the bindings.
	Wrapper any
}

// NewBlob keeps data, which must not change afterwards.
func NewBlob(data []byte, mimeType string) *Blob {
	if strings.ContainsFunc(mimeType, func(c rune) bool { return c < ' ' || c > '~' }) {
		mimeType = ""
	}
	return &Blob{Bytes: data, Type: strings.ToLower(mimeType)}
}

// Size returns the number of bytes.
func (b *Blob) Size() int { return len(b.Bytes) }

// Slice implements https://w3c.github.io/FileAPI/#slice-blob. A negative offset counts from the end.
func (b *Blob) Slice(start, end int64, mimeType string) *Blob {
	size := int64(len(b.Bytes))
	position := func(offset int64) int64 {
		if offset < 0 {
			return max(size+offset, 0)
		}
		return min(offset, size)
	}
	start = position(start)
	return NewBlob(b.Bytes[start:max(start, position(end))], mimeType)
}

// File is a Blob with a name.
type File struct {
	Blob
	Name         string
	LastModified int64 // in milliseconds since 1970
}

// NewFile keeps data, which must not change afterwards.
func NewFile(data []byte, name, mimeType string, lastModified int64) *File {
	return &File{Blob: *NewBlob(data, mimeType), Name: name, LastModified: lastModified}
}

// FileList is the files of an input element or a DataTransfer.
type FileList struct{ Files []*File }

// Length returns the number of files.
func (l *FileList) Length() int { return len(l.Files) }

// Item returns a file, or nil past the end.
func (l *FileList) Item(index int) *File {
	if index < 0 || index >= len(l.Files) {
		return nil
	}
	return l.Files[index]
}
