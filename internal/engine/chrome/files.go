package chrome

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"

	"wraith/internal/engine"
	"wraith/internal/engine/chrome/devtools"
)

// download is a file that Chrome is receiving.
type download struct {
	tab       *tab
	url, name string
	began     time.Time
}

// expectDownload waits a moment for a download, which Chrome announces after its request has ended.
func (v *visit) expectDownload() { v.downloadDue = time.Now().Add(beginLimit) }

// downloadAsked waits for the download of a link with that attribute, of which Chrome says nothing until the server answers.
func (t *tab) downloadAsked() {
	if !t.lastDownload.After(t.began) { // a quick one is announced first
		t.downloadDue = time.Now().Add(requestLimit)
	}
}

func (v *visit) downloadBegan(event *browser.EventDownloadWillBegin) {
	if f := v.frames[event.FrameID]; f != nil {
		v.downloads[event.GUID] = &download{f.tab, event.URL, event.SuggestedFilename, time.Now()}
		v.downloadDue, v.lastDownload = time.Time{}, time.Now()
		f.incoming.status = 0
		if f.stage == expected {
			f.enter(resting)
		}
	}
}

func (v *visit) downloadProgressed(event *browser.EventDownloadProgress) {
	d := v.downloads[event.GUID]
	switch {
	case d == nil:
	case event.State == "completed":
		go func() {
			v.keepDownload(d, filepath.Join(v.dir, "downloads", filepath.Base(event.GUID)))
			v.locked(func() { delete(v.downloads, event.GUID) })
		}()
	case event.State == "canceled":
		delete(v.downloads, event.GUID)
		d.tab.report(engine.Event{Kind: engine.RequestFailed, URL: d.url, Text: "the download did not finish"})
	case event.ReceivedBytes > maxDownload:
		devtools.Send(v.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: event.GUID, BrowserContextID: v.context})
	}
}

const maxDownload = 2 << 30

func (v *visit) keepDownload(d *download, path string) {
	file, err := os.Open(path)
	if err != nil {
		v.host.Report(engine.Event{Kind: engine.RequestFailed, Tab: d.tab.id, URL: d.url, Text: "Chrome saved the download where Wraith cannot read it"})
		return
	}
	defer os.Remove(path)
	defer file.Close()
	v.host.SaveDownload(d.tab.id, d.url, d.name, file)
}

func (t *tab) upload(ctx context.Context, target element, files []engine.File) error {
	var isInput bool
	if err := target.call(ctx, &isInput, "isFileInput"); err != nil {
		return err
	}
	paths, err := t.writeUploads(files)
	if err != nil {
		return err
	}
	if isInput {
		input, err := target.start("nodeOf", false, target.local).object(ctx)
		if err != nil {
			return err
		}
		return devtools.Do(ctx, target.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: input.ObjectID})
	}

	if err := t.click(ctx, target, engine.Action{}); err != nil {
		return err
	}
	due := time.Now().Add(beginLimit)
	if err := t.await(ctx, func() (bool, time.Time) { return t.chooser != nil || time.Now().After(due), due }); err != nil {
		return err
	}
	open, d := t.takeChooser()
	switch {
	case d == nil:
		t.reportNotTaken()
		return nil
	case len(files) > 1 && !open.multiple:
		return engine.ErrRefused.With("the file chooser takes one file: upload them one at a time")
	}
	return devtools.Do(ctx, d.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: open.input})
}

// dropFiles makes the drag's events by script. Chrome would open the file of a real drop that a page leaves alone.
func (t *tab) dropFiles(ctx context.Context, target element, files []engine.File) error {
	paths, err := t.writeUploads(files)
	if err != nil {
		return err
	}
	carrier, err := target.start("newFileCarrier", false).object(ctx)
	if err == nil {
		err = devtools.Do(ctx, target.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: carrier.ObjectID})
	}
	var taken bool
	if err == nil {
		err = target.call(ctx, &taken, "dropFiles", carrier.ObjectID)
	}
	if err == nil && !taken {
		t.reportNotTaken()
	}
	return err
}

func (t *tab) reportNotTaken() { t.locked(func() { t.report(engine.Event{Kind: engine.NotTaken}) }) }

// writeUploads puts files where Chrome can read them, which it does only when the page sends them.
func (v *visit) writeUploads(files []engine.File) ([]string, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		dir, err := os.MkdirTemp(v.dir, "upload-")
		if err != nil {
			return nil, err
		}
		paths[i] = filepath.Join(dir, filepath.Base(file.Name))
		if err := os.WriteFile(paths[i], file.Data, 0o600); err != nil {
			return nil, err
		}
		if err := os.Chtimes(paths[i], time.Time{}, file.Modified); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
