package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/network"
)

const (
	maxDownloadBytes = 2 << 30
	// A page can start downloads unasked, so a session's are bounded as a whole too.
	maxSessionDownloadBytes = 16 << 30
	maxSessionDownloads     = 5000

	maxNameBytes = 200
	defaultName  = "download"
)

// Download is a file that was saved.
type Download struct {
	URL, Path string
	Size      int64
}

type downloadFolder struct {
	path string

	mu    sync.Mutex
	saved []Download
	size  int64
}

// Downloads lists the session's downloads, in order.
func (h *Host) Downloads() []Download {
	h.downloads.mu.Lock()
	defer h.downloads.mu.Unlock()
	return slices.Clone(h.downloads.saved)
}

// Download implements engine.Host.
func (h *Host) Download(tab engine.TabID, name string, data []byte) {
	h.SaveDownload(tab, "", name, bytes.NewReader(data))
}

// SaveDownload saves what content holds, and reports the file or the failure.
func (h *Host) SaveDownload(tab engine.TabID, url, name string, content io.Reader) {
	if err := h.save(tab, url, name, content); err != nil {
		h.Report(engine.Event{Kind: engine.LoadFailed, Tab: tab, URL: cmp.Or(url, safeName(name)), Text: err.Error()})
	}
}

func (h *Host) saveResponse(request *engine.Request, response *network.Response) error {
	body := response.Body
	defer body.Close()
	response.SetLimit(maxDownloadBytes)
	response.Body, response.Downloaded = network.NewMemoryBody(nil), true
	url := response.URL
	if strings.HasPrefix(url, "data:") {
		url = ""
	}
	return h.save(request.Tab, url, suggestedName(request, response), body)
}

// save writes a download under a safe form of name that no other file has, and reports it. One that
// fails leaves no file.
func (h *Host) save(tab engine.TabID, url, name string, content io.Reader) error {
	folder := &h.downloads
	url, name, content = h.secrets.Hide(url), h.secrets.Hide(name), h.secrets.Reader(content)
	if folder.path == "" {
		return engine.ErrUnsupported.With("%s is a download, and there is no folder for downloads; set WRAITH_HOME", safeName(name))
	}
	folder.mu.Lock()
	full := len(folder.saved) >= maxSessionDownloads || folder.size >= maxSessionDownloadBytes
	folder.mu.Unlock()
	if full {
		return engine.ErrLimit.With("this session has downloaded its limit of %d files or %d GiB; use a new session",
			maxSessionDownloads, maxSessionDownloadBytes>>30)
	}
	saved, err := folder.write(safeName(name), content)
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError {
		return engine.ErrInvalid.With("the download could not be saved (%v); check WRAITH_HOME and its disk", err)
	} else if err != nil {
		return err
	}
	saved.URL = url
	folder.mu.Lock()
	folder.saved, folder.size = append(folder.saved, saved), folder.size+saved.Size
	folder.mu.Unlock()
	h.Report(engine.Event{Kind: engine.Downloaded, Tab: tab, URL: url, Text: saved.Path})
	return nil
}

func (d *downloadFolder) write(name string, content io.Reader) (Download, error) {
	file, err := d.create(name)
	if err != nil {
		return Download{}, err
	}
	size, err := io.Copy(file, io.LimitReader(content, maxDownloadBytes+1))
	if size > maxDownloadBytes {
		err = engine.ErrLimit.With("the download is larger than the limit of %d GiB", maxDownloadBytes>>30)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return Download{Path: file.Name(), Size: size}, err
}

// create makes a new file, numbering the name as browsers do when it is taken.
func (d *downloadFolder) create(name string) (*os.File, error) {
	folder, err := filepath.Abs(d.path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	stem, extension := splitExtension(name)
	path := func(n int) string {
		if n == 0 {
			return filepath.Join(folder, name)
		}
		return filepath.Join(folder, fmt.Sprintf("%s (%d)%s", stem, n, extension))
	}
	isFree := func(n int) bool {
		_, err := os.Lstat(path(n))
		return err != nil
	}
	// The folder outlives sessions, so a daily report's name may be taken thousands of times.
	beyond := 0
	for !isFree(beyond) {
		beyond = 2*beyond + 1
	}
	for n := sort.Search(beyond, isFree); ; n++ {
		file, err := os.OpenFile(path(n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

func splitExtension(name string) (stem, extension string) {
	if extension = filepath.Ext(name); len(extension) > 16 {
		return name, ""
	}
	stem = strings.TrimSuffix(name, extension)
	if inner, isArchive := strings.CutSuffix(stem, ".tar"); isArchive {
		return inner, ".tar" + extension
	}
	return stem, extension
}

// safeName turns a stranger's suggestion into the name of a plain, visible file on every system.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar || strings.ContainsRune("/\\:*?\"<>|`$", r) {
			return '_'
		}
		return r
	}, name)
	stem, extension := splitExtension(strings.TrimLeft(strings.TrimRight(name, ". "), ". -"))
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxNameBytes)], "")
	if stem == "" {
		stem = defaultName
	}
	device, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	switch strings.TrimRight(device, "0123456789 ") {
	case "CON", "PRN", "AUX", "NUL", "COM", "LPT":
		stem = "_" + stem
	}
	return stem + extension
}
