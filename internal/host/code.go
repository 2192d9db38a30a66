package host

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"wraith/internal/engine"
	"wraith/internal/network"
	"wraith/internal/secret"
	"wraith/internal/web/weburl"
)

const (
	// minCachedSource is the size below which compiling costs no more than reading a file.
	minCachedSource = 1 << 10
	maxCodeBytes    = 64 << 20
	maxCodeFolder   = 256 << 20
	// maxPendingCode bounds what waits to be written.
	maxPendingCode = 128 << 20
	// sweepInterval is how much is written between two looks at the folder's size.
	sweepInterval = maxCodeFolder / 8
	codeSuffix    = ".code"
)

// codeCache keeps bytecode on disk, a file per key. QuickJS loads bytecode unchecked, so a file ends
// with a checksum of its key and contents, and the key binds it to one site and one build.
type codeCache struct {
	path string

	mu           sync.Mutex
	pending      map[string][]byte
	pendingBytes int
	writers      sync.WaitGroup

	sweeping   sync.Mutex
	untilSweep int
}

// build tells this executable from every other, development builds included. It is empty if unknown.
var build = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat("/proc/self/exe") // the running file, even after an upgrade replaced it
	if err != nil {
		if info, err = os.Stat(path); err != nil {
			return ""
		}
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
})

// assignKey sets the CodeKey of a script that may be cached, for which it receives the whole body.
func (c *codeCache) assignKey(request *engine.Request, response *network.Response, secrets *secret.Set) error {
	site := weburl.Site(request.TopOrigin)
	if c.path == "" || response.Private || response.Status != http.StatusOK || site == weburl.OpaqueOrigin ||
		!strings.HasPrefix(response.URL, "http") || build() == "" {
		return nil
	}
	source, err := response.Buffer()
	if err != nil || len(source) < minCachedSource || !secrets.Empty() && (secrets.In(response.URL) || secrets.In(string(source))) {
		return err
	}
	// The URL counts because bytecode holds it, and the type because it gives the charset.
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q%q%q", build(), site, response.URL, response.Header["Content-Type"])
	hash.Write(source)
	response.CodeKey = hex.EncodeToString(hash.Sum(nil))
	return nil
}

// file hashes the key once more, since an engine may add what else decides its bytecode.
func (c *codeCache) file(key string) string {
	name := sha256.Sum256([]byte(key))
	return filepath.Join(c.path, hex.EncodeToString(name[:20])+codeSuffix)
}

func checksum(key string, code []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, code)
}

// Code implements engine.Host.
func (h *Host) Code(key string) []byte {
	c := h.code
	if c.path == "" {
		return nil
	}
	c.mu.Lock()
	code := c.pending[key]
	c.mu.Unlock()
	if code != nil {
		return code
	}
	path := c.file(key)
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end <= 0 || binary.LittleEndian.Uint32(data[end:]) != checksum(key, data[:end]) {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst the file is swept early
	return data[:end]
}

// SaveCode implements engine.Host. It keeps code, and writes it in the background.
func (h *Host) SaveCode(key string, code []byte) {
	c := h.code
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.path == "" || len(code) == 0 || len(code) > maxCodeBytes || c.pendingBytes+len(code) > maxPendingCode || c.pending[key] != nil {
		return
	}
	if c.pending == nil {
		c.pending = map[string][]byte{}
	}
	c.pending[key], c.pendingBytes = code, c.pendingBytes+len(code)
	c.writers.Go(func() {
		if c.write(key, code) == nil { // a cache that cannot be written only costs time
			c.sweepIfDue(len(code))
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, key)
		c.pendingBytes -= len(code)
	})
}

func (c *codeCache) flush() { c.writers.Wait() }

func (c *codeCache) write(key string, code []byte) error {
	if err := os.MkdirAll(c.path, 0o700); err != nil {
		return err
	}
	// A file that is read or left half written fails its checksum.
	return os.WriteFile(c.file(key), binary.LittleEndian.AppendUint32(slices.Clip(code), checksum(key, code)), 0o600)
}

func (c *codeCache) sweepIfDue(written int) {
	c.sweeping.Lock()
	defer c.sweeping.Unlock()
	if c.untilSweep -= written; c.untilSweep < 0 {
		c.untilSweep = sweepInterval
		sweep(c.path, maxCodeFolder-sweepInterval)
	}
}

// sweep removes the files that were used longest ago, until the rest fit in limit.
func sweep(folder string, limit int64) {
	entries, _ := os.ReadDir(folder) // what could be listed is swept
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), codeSuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit < 0 {
			os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
