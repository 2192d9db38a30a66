// Package domapi declares the interfaces of https://dom.spec.whatwg.org and https://w3c.github.io/uievents, and custom
// elements. It imports idl, js, dom, html, ascii and css/selector, and knows nothing of windows.
package domapi
