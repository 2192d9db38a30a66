package html

import (
	"cmp"
	"slices"

	"wraith/internal/web/dom"
	"wraith/internal/web/textcodec"
	"wraith/internal/web/webvtt"
)

// https://html.spec.whatwg.org/multipage/media.html#timed-text-tracks

// Cue is a cue, with the track that it is in, if any.
type Cue struct {
	dom.Listeners
	webvtt.Cue
	Track *TextTrack
}

// CueList is a TextTrackCueList.
type CueList struct {
	cues []*Cue
	// Wrapper belongs to the bindings.
	Wrapper any
}

// The values of a track element's readyState.
const (
	trackNotLoaded = iota
	trackLoading
	trackLoaded
	trackFailed
)

// TextTrack is the track of a <track>, or one that a script added. Nothing plays, so no cue is ever active.
type TextTrack struct {
	dom.Listeners
	// Element is the <track>. That of a track which a script added is in no tree, and only holds its attributes.
	Element      *dom.Node
	Mode         string
	ReadyState   int
	Cues, Active CueList

	list       *TextTrackList
	generation int
}

// TextTrackList is the tracks of a media element.
type TextTrackList struct {
	dom.Listeners
	media                *dom.Node
	added                []*TextTrack // by addTextTrack
	changeDue, selectDue bool
}

// TrackEvent is, as a pointer, the Event.Data of a TrackEvent.
type TrackEvent struct {
	Track *TextTrack `idl:"nullable"`
}

// TrackOf returns the track of a <track>.
func TrackOf(element *dom.Node) *TextTrack {
	track := stateFor[TextTrack](element)
	track.Element, track.Mode = element, cmp.Or(track.Mode, "disabled")
	return track
}

// TrackKind is the kind of a <track>.
func TrackKind(element *dom.Node) string {
	if kind, present := element.LookupAttr("kind"); present {
		return cmp.Or(Keyword(kind, "subtitles", "captions", "descriptions", "chapters"), "metadata")
	}
	return "subtitles"
}

// TextTracks returns the list of a media element's tracks.
func (m *Media) TextTracks() *TextTrackList {
	if m.tracks == nil {
		m.tracks = &TextTrackList{media: m.element}
	}
	return m.tracks
}

// All returns the tracks, those of elements first.
func (l *TextTrackList) All() (tracks []*TextTrack) {
	for _, element := range ChildrenNamed(l.media, "track").Nodes() {
		tracks = append(tracks, TrackOf(element))
	}
	return append(tracks, l.added...)
}

// Add is addTextTrack.
func (l *TextTrackList) Add(kind, label, language string) *TextTrack {
	element := l.media.Document().NewElement(dom.HTML, "track")
	element.AppendAttrs([]dom.Attr{{Name: "kind", Value: kind}, {Name: "label", Value: label}, {Name: "srclang", Value: language}})
	track := TrackOf(element)
	track.Mode, track.ReadyState, track.list = "hidden", trackLoaded, l
	l.added = append(l.added, track)
	l.announce("addtrack", track)
	return track
}

func (l *TextTrackList) announce(eventType string, track *TextTrack) {
	queueTask(l.media, func() {
		dom.Dispatch(l, &dom.Event{Type: eventType, Interface: "TrackEvent", Trusted: true, Data: &TrackEvent{track}})
	})
}

// once queues steps, unless the flag says that they are queued already.
func (l *TextTrackList) once(due *bool, steps func()) {
	if !*due {
		*due = true
		queueTask(l.media, func() {
			*due = false
			steps()
		})
	}
}

// https://html.spec.whatwg.org/multipage/media.html#honor-user-preferences-for-automatic-text-track-selection
func (l *TextTrackList) enableDefaults() {
	showing := slices.ContainsFunc(l.All(), func(track *TextTrack) bool { return track.Mode == "showing" })
	for _, track := range l.All() {
		switch kind := TrackKind(track.Element); {
		case !track.Element.HasAttr("default") || track.Mode != "disabled" || track.generation > 0:
		case kind == "metadata" || kind == "chapters":
			track.SetMode("hidden")
		case !showing:
			track.SetMode("showing")
			showing = true
		}
	}
}

func trackMoved(element *dom.Node) {
	track := TrackOf(element)
	var list *TextTrackList
	if isMedia(element.Parent()) {
		list = MediaOf(element.Parent()).TextTracks()
	}
	if former := track.list; former != nil && former != list {
		former.announce("removetrack", track)
	}
	if list != nil && list != track.list {
		list.announce("addtrack", track)
		list.once(&list.selectDue, list.enableDefaults)
	}
	track.list = list
	track.load()
}

func trackAttributeChanged(element *dom.Node, change dom.AttrChange) {
	if track := TrackOf(element); change.Name == "src" && track.ReadyState != trackNotLoaded {
		for _, cue := range track.Cues.cues {
			cue.Track = nil
		}
		if track.Cues.cues = nil; track.ReadyState == trackLoading {
			queueTask(element, func() { dom.Fire(element, "error") })
		}
		track.ReadyState = trackNotLoaded
		track.load()
	}
}

// SetMode sets mode.
func (t *TextTrack) SetMode(mode string) {
	if t.Mode == mode {
		return
	}
	if t.Mode = mode; t.list != nil {
		list := t.list
		list.once(&list.changeDue, func() { dom.Fire(list, "change") })
	}
	t.load()
}

// load is https://html.spec.whatwg.org/multipage/media.html#start-the-track-processing-model. Only
// scripts can read cues, so without them nothing is fetched.
func (t *TextTrack) load() {
	if t.Mode == "disabled" || t.list == nil || t.ReadyState != trackNotLoaded || !stateOf(t.Element.Document()).scripting {
		return
	}
	t.generation++
	generation, media := t.generation, t.list.media
	finish := func(data []byte) {
		if t.generation != generation {
			return
		}
		cues, ok := webvtt.Parse(textcodec.Decode(data, utf8Name))
		for _, cue := range cues {
			t.AddCue(&Cue{Cue: cue})
		}
		if t.ReadyState = trackFailed; ok {
			t.ReadyState = trackLoaded
		}
		dom.Fire(t.Element, map[bool]string{true: "load", false: "error"}[ok])
	}
	awaitStableState(t.Element, func() {
		if t.generation != generation || hostOf(t.Element) == nil {
			return
		}
		t.ReadyState = trackLoading
		if url, err := ParseURL(t.Element.Document(), t.Element.Attr("src")); err != nil || t.Element.Attr("src") == "" {
			queueTask(t.Element, func() { finish(nil) })
		} else {
			hostOf(t.Element).LoadTrack(url, corsSetting(media.LookupAttr("crossorigin")), finish)
		}
	})
}

// All returns the cues in https://html.spec.whatwg.org/multipage/media.html#text-track-cue-order.
func (l *CueList) All() []*Cue {
	order := func(a, b *Cue) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) }
	if !slices.IsSortedFunc(l.cues, order) {
		slices.SortStableFunc(l.cues, order)
	}
	return l.cues
}

// AddCue is addCue.
func (t *TextTrack) AddCue(cue *Cue) {
	if cue.Track != nil {
		_ = cue.Track.RemoveCue(cue) // it is in its own track
	}
	cue.Track, t.Cues.cues = t, append(t.Cues.cues, cue)
}

// RemoveCue is removeCue.
func (t *TextTrack) RemoveCue(cue *Cue) error {
	if cue.Track != t {
		return dom.Throw("NotFoundError", "The cue is not in the track.")
	}
	cue.Track, t.Cues.cues = nil, slices.DeleteFunc(t.Cues.cues, func(each *Cue) bool { return each == cue })
	return nil
}
