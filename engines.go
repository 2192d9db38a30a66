package wraith

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"wraith/internal/engine"
	"wraith/internal/engine/inproc"
	"wraith/internal/host"
	"wraith/internal/network"
)

const (
	engineAuto   = "auto"
	engineNative = "native"
	engineSevro  = "sevro"
	engineChrome = "cdp"
)

// Engines returns the names of the engines in this build.
func Engines() []string {
	names := []string{engineAuto, engineNative}
	if hasSevro {
		names = append(names, engineSevro)
	}
	if hasChrome {
		names = append(names, engineChrome)
	}
	return names
}

// ParseEngine returns the usual name of an engine in this build. The empty name is "auto".
func ParseEngine(name string) (string, error) {
	usual := strings.ToLower(strings.TrimSpace(name))
	switch usual {
	case "":
		usual = engineAuto
	case "native-js":
		usual = engineSevro
	case "chrome":
		usual = engineChrome
	}
	valid := strings.Join(Engines(), ", ")
	switch {
	case slices.Contains(Engines(), usual):
		return usual, nil
	case usual == engineSevro || usual == engineChrome:
		return "", ErrUnsupported.With("the %s engine is not in this build, which has the tag no%[1]s. Valid engines: %s", usual, valid)
	}
	return "", ErrInvalid.With("Unknown engine: '%s'. Valid engines: %s", name, valid)
}

func (b *Browser) newHost() (*host.Host, error) {
	o := b.options
	h, err := host.New(host.Config{
		Network: network.Config{
			MayForward: b.checkForward,
			AllowHosts: o.AllowHosts, AllowPrivate: o.AllowPrivate,
			CAFile: o.CAFile, InsecureHosts: o.InsecureHosts, NoCache: o.NoCache, NoLoopback: o.NoLoopback,
			Proxy: o.Proxy, FallbackProxies: o.FallbackProxies, ProxyFromEnvironment: true, ConnectionsPerHost: o.ConnectionsPerHost,
		},
		Secrets:     &b.secrets,
		DownloadDir: b.folders.downloads,
		CodeDir:     filepath.Join(b.cacheDir, "bytecode"),
	})
	if err == nil {
		h.Network().Identify(b.settings)
	}
	return h, err
}

// newEngine returns an engine by its usual name. It does nothing costly until its first call.
func (b *Browser) newEngine(name string, h *host.Host, settings engine.Settings) (_ engine.Engine, err error) {
	g := &guard{secrets: &b.secrets, stealth: settings.Stealth}
	switch {
	case name == engineChrome:
		g.Engine, err = b.chrome.newEngine(h, settings)
	case name == engineNative || !hasSevro:
		g.Engine, err = newNative(h, settings)
	default:
		g.Engine = b.builtIn.newSevro(h, settings)
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func newNative(h engine.Host, settings engine.Settings) (engine.Engine, error) {
	return inproc.New(inproc.Config{Host: h, Settings: settings}), nil
}

// Capability is something that only some engines have.
type Capability string

// The capabilities that calls depend on.
const (
	JavaScript  Capability = "JavaScript"
	Layout      Capability = "layout"
	Screenshots Capability = "screenshots"
)

func (c Capability) in(has engine.Capabilities) bool {
	switch c {
	case JavaScript:
		return has.JavaScript
	case Layout:
		return has.Layout
	}
	return has.Screenshots != engine.NoScreenshots
}

// require fails unless the engine has a capability, and then names the engines that have.
func (c *call) require(needed Capability) error {
	if needed.in(c.engine.Capabilities()) {
		return nil
	}
	var able []string
	for _, name := range Engines()[1:] {
		if other, err := c.browser.newEngine(name, c.host, c.browser.settings); err == nil {
			if needed.in(other.Capabilities()) {
				able = append(able, name)
			}
			_ = other.Close() // it never started
		}
	}
	advice := "no engine of this build has that"
	if able != nil {
		advice = "use " + strings.Join(able, " or ") + ", as --engine or as a new session's engine_type"
	}
	if slices.Contains(able, engineChrome) {
		advice += ", or open the page with browse_navigate_cdp"
	}
	return ErrUnsupported.With("%s%s not available in %s engine: %s", strings.ToUpper(string(needed[:1])), needed[1:], c.engine.Name(), advice)
}

// Status describes the session's engine and what it can do.
func (s *Session) Status(ctx context.Context) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		has := c.engine.Capabilities()
		lines := []string{
			"session: " + s.name,
			fmt.Sprintf("engine: %s (chosen: %s)", c.engine.Name(), s.choice),
			fmt.Sprint("javascript: ", has.JavaScript),
			fmt.Sprint("layout: ", has.Layout),
			"screenshots: " + [...]string{"none", "viewport", "full page"}[has.Screenshots],
			fmt.Sprint("cookies: ", has.Cookies),
			fmt.Sprint("stealth: ", has.Stealth),
			"engines in this build: " + strings.Join(Engines(), ", "),
		}
		if where, err := s.browser.chrome.locate(); err != nil {
			c.notify("Chrome is not available: %v", err)
		} else {
			lines = append(lines, "chrome: "+where)
		}
		return Reply{Body: strings.Join(lines, "\n")}, nil
	})
}
