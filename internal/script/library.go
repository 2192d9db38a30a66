package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wraith/internal/engine"
	"wraith/internal/usertext"
	"wraith/internal/web/weburl"
)

const (
	maxLoaded    = 200
	maxNameBytes = 64
	// A script is NAME.js, and its trigger, if any, one line in NAME.trigger.
	sourceSuffix, triggerSuffix = ".js", ".trigger"
)

// Script is a script with a name.
type Script struct {
	Name, Source string
	// Trigger is a URL pattern in which * stands for anything, or empty.
	Trigger string
	// Path is empty for a script that lasts only as long as the process.
	Path string
}

// setsOff reports whether a URL matches a trigger. That may leave out the scheme, and a URL's
// query and fragment count only if it needs them.
func setsOff(url, trigger string) bool {
	// Any site could put the rest of "*.shop.example/" in its own path or query.
	if site, _, hasPath := strings.Cut(withoutScheme(trigger), "/"); hasPath && strings.HasPrefix(site, "*.") {
		if host, _, _ := strings.Cut(withoutScheme(url), "/"); !weburl.MatchesWildcards(site, host) {
			return false
		}
	}
	withoutFragment, _, _ := strings.Cut(url, "#")
	bare, _, _ := strings.Cut(withoutFragment, "?")
	for _, form := range [...]string{url, withoutFragment, bare, strings.TrimSuffix(bare, "/")} {
		if trigger != "" && (weburl.MatchesWildcards(trigger, form) || weburl.MatchesWildcards(trigger, withoutScheme(form))) {
			return true
		}
	}
	return false
}

func withoutScheme(url string) string {
	return strings.TrimPrefix(strings.TrimPrefix(url, "https://"), "http://")
}

// Folder holds scripts as files that a person can edit.
type Folder string

// CheckName returns an error unless a name is safe as a file's on every system.
func CheckName(name string) error {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_ ", r)
	}
	if name == "" || len(name) > maxNameBytes || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unsafe) || !filepath.IsLocal(name) {
		return engine.ErrInvalid.With("%q is no name for a script: use up to %d letters, digits, spaces, - and _", name, maxNameBytes)
	}
	return nil
}

// ReadSource reads a script as an editor may have saved it.
func ReadSource(r io.Reader) (string, error) {
	source, err := usertext.Read(r, "the script", MaxSourceBytes)
	return string(source), err
}

func (f Folder) path(name, suffix string) string { return filepath.Join(string(f), name+suffix) }

// Get reads a script. Its error is fs.ErrNotExist if there is none.
func (f Folder) Get(name string) (Script, error) {
	s := Script{Name: name, Path: f.path(name, sourceSuffix)}
	if err := CheckName(name); err != nil {
		return s, err
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if s.Source, err = ReadSource(file); err != nil {
		return s, fmt.Errorf("%s: %w", s.Path, err)
	}
	s.Trigger, err = f.trigger(name)
	return s, err
}

func (f Folder) trigger(name string) (string, error) {
	trigger, err := os.ReadFile(f.path(name, triggerSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return strings.TrimSpace(string(trigger)), err
}

// Names lists the scripts.
func (f Folder) Names() ([]string, error) { return f.namesWith(sourceSuffix) }

func (f Folder) namesWith(suffix string) (names []string, err error) {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && CheckName(name) == nil {
			names = append(names, name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return names, err
}

// Free returns an error unless a script can be added under a name.
func (f Folder) Free(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if _, err := os.Lstat(f.path(name, sourceSuffix)); err == nil {
		return engine.ErrInvalid.With("%q exists, and is never overwritten: choose another name, or have a person run `wraith script remove`", name)
	}
	return nil
}

// Add stores a script under a name that is free, and returns its path.
func (f Folder) Add(s Script) (string, error) {
	if err := cmp.Or(f.Free(s.Name), checkSize(s.Source), os.MkdirAll(string(f), 0o700)); err != nil {
		return "", err
	}
	path := f.path(s.Name, sourceSuffix)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(s.Source)
	if err = errors.Join(err, file.Close()); err == nil && s.Trigger != "" {
		err = os.WriteFile(f.path(s.Name, triggerSuffix), []byte(s.Trigger+"\n"), 0o600)
	}
	if err != nil {
		return "", errors.Join(err, f.Remove(s.Name))
	}
	return path, nil
}

// Remove deletes a script and its trigger. Its error is fs.ErrNotExist if there is none.
func (f Folder) Remove(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(f.path(name, triggerSuffix)), os.Remove(f.path(name, sourceSuffix)))
}

// Library holds the scripts that a person installed, the workflows, and the scripts that were loaded into
// this process. It is safe for concurrent use.
type Library struct {
	Installed, Workflows Folder

	mu     sync.Mutex
	loaded map[string]Script
}

// NewLibrary returns the library that is stored under a data folder.
func NewLibrary(dataDir string) *Library {
	return &Library{
		Installed: Folder(filepath.Join(dataDir, "scripts")), Workflows: Folder(filepath.Join(dataDir, "workflows")),
		loaded: map[string]Script{},
	}
}

// Load keeps a script until the process ends, in place of one of that name that was loaded before.
func (l *Library) Load(s Script) error {
	if err := cmp.Or(l.Installed.Free(s.Name), checkSize(s.Source)); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, replaces := l.loaded[s.Name]; !replaces && len(l.loaded) >= maxLoaded {
		return engine.ErrLimit.With("%d scripts are loaded, which is the most: drop one with script_remove", maxLoaded)
	}
	l.loaded[s.Name] = s
	return nil
}

// Unload drops a loaded script.
func (l *Library) Unload(name string) error {
	s, err := l.Get(name)
	if err == nil && s.Path != "" {
		return engine.ErrBlocked.With("%q was installed by a person, who can remove it with `wraith script remove`", name)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.loaded, name)
	return err
}

// Get returns a loaded or an installed script.
func (l *Library) Get(name string) (Script, error) {
	l.mu.Lock()
	s, ok := l.loaded[name]
	l.mu.Unlock()
	if ok {
		return s, nil
	}
	s, err := l.Installed.Get(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = engine.ErrInvalid.With("there is no script %q: script_list shows those that there are", name)
	}
	return s, err
}

// All returns the loaded and the installed scripts by name, and why any could not be read.
func (l *Library) All() ([]Script, error) {
	names, err := l.Installed.Names()
	all, failures := l.loadedAnd(names)
	return all, errors.Join(err, failures)
}

// SetOffBy is All for the scripts whose trigger a URL matches. It reads no other's source.
func (l *Library) SetOffBy(url string) ([]Script, error) {
	names, err := l.Installed.namesWith(triggerSuffix)
	all, failures := l.loadedAnd(slices.DeleteFunc(names, func(name string) bool {
		trigger, err := l.Installed.trigger(name)
		return err == nil && !setsOff(url, trigger)
	}))
	return slices.DeleteFunc(all, func(s Script) bool { return !setsOff(url, s.Trigger) }), errors.Join(err, failures)
}

func (l *Library) loadedAnd(installed []string) (all []Script, failures error) {
	l.mu.Lock()
	all = slices.Collect(maps.Values(l.loaded))
	l.mu.Unlock()
	for _, name := range installed {
		if s, err := l.Installed.Get(name); err == nil {
			all = append(all, s)
		} else if !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	slices.SortFunc(all, func(a, b Script) int { return cmp.Compare(a.Name, b.Name) })
	return all, failures
}
