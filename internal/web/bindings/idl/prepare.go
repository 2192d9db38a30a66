package idl

// commonClasses are those that nearly every page's scripts touch.
var commonClasses = [...]string{"HTMLDivElement", "HTMLDocument", "Text", "Event"}

// prepare builds their tables on another core, while a process makes its first realm.
func prepare() {
	for _, name := range commonClasses {
		if class := linked.byName[name]; class != nil {
			class.built()
		}
	}
}

// UseWait installs the common classes, in time that a window would spend waiting for its scripts.
func (r *Realm) UseWait() {
	for _, name := range commonClasses {
		if class := linked.byName[name]; class != nil && r.Document != nil {
			r.install(class)
		}
	}
}
