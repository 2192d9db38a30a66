package wraith

import (
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

// Version returns the version of Wraith that this program was built with.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "wraith" && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
