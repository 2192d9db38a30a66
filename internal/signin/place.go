package signin

import (
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
	"wraith/internal/web/weburl"
)

// Admits reports whether a page says in so many words that a user is in: "Signed in as…", or a greeting by name.
func Admits(page *snapshot.Page, user string) bool {
	const (
		isIn = "logged in as|signed in as|you are logged in|you are signed in|you re logged in|you re signed in|now logged in|now signed in|" +
			"successfully logged in|successfully signed in|logged in successfully|signed in successfully|login successful|angemeldet als"
		greeting = "welcome|hello|hi|willkommen|hallo|bienvenue|bonjour|bienvenido|bienvenida|hola"
	)
	local, _, _ := strings.Cut(user, "@")
	for line := range strings.Lines(page.Text(0)) {
		words := phraseOf(line)
		if words.has("not|no|cannot|t|sorry|unless|if|when|once|until|nicht") {
			continue
		}
		if words.has(isIn) && words.words() <= 12 {
			return true
		}
		for _, name := range [...]phrase{phraseOf(user), phraseOf(local)} {
			if name.words() > 0 && strings.HasSuffix(string(words), string(name)) && words.has(greeting) && words.words() <= name.words()+2 {
				return true
			}
		}
	}
	return false
}

// Place is where a field's value can go.
type Place struct {
	// Origin is that of its document, and Destinations are those that its form can be sent to.
	Origin       string
	Destinations []string
	// TakesToken says that it is a field of one line that is named for a token or a key.
	TakesToken bool
}

// Locate returns the place of a field of a capture.
func Locate(page *snapshot.Page, field snapshot.Element) (place Place) {
	indexOf := func(id engine.NodeID) int32 {
		return int32(slices.IndexFunc(page.Nodes, func(n engine.Node) bool { return n.ID == id && n.Kind == engine.ElementNode }))
	}
	at := indexOf(field.ID)
	if at < 0 {
		return Place{Origin: weburl.OpaqueOrigin}
	}
	document := page.Document(at)
	place.Origin = page.Attr(document, engine.OriginAttr)
	place.TakesToken = field.Tag == "input" && phraseOf(field.Name, page.Attr(at, "name"), page.Attr(at, "id")).has("token|key|secret|apikey")
	if field.Form == 0 {
		return place
	}
	base, _ := weburl.Parse(page.Nodes[document].Text, nil) // without one, a relative action leads nowhere
	add := func(action string) {
		switch url, err := weburl.Parse(action, base); {
		case action == "": // the document itself, whatever its base
		case err != nil:
			place.Destinations = append(place.Destinations, weburl.OpaqueOrigin)
		case url.Scheme() != "javascript":
			place.Destinations = append(place.Destinations, weburl.Origin(url))
		}
	}
	add(page.Attr(indexOf(field.Form), "action"))
	var overriding []engine.NodeID
	for i := document; i < page.Nodes[document].End; i++ {
		if page.Has(i, "formaction") {
			overriding = append(overriding, page.Nodes[i].ID)
		}
	}
	for _, button := range page.Elements(overriding) {
		if button.Form == field.Form {
			add(page.Attr(indexOf(button.ID), "formaction"))
		}
	}
	return place
}
