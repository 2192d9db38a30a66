package dom

import (
	"slices"
	"strings"

	"wraith/internal/web/ascii"
)

// TokenList is a DOMTokenList: a view of one attribute of an element.
type TokenList struct {
	Element *Node
	Name    string
	// Supported lists the supported tokens, or is nil if the attribute defines none.
	Supported []string
	// Wrapper belongs to the bindings.
	Wrapper any
}

// Value is DOMTokenList.value.
func (l *TokenList) Value() string { return l.Element.Attr(l.Name) }

// SetValue sets DOMTokenList.value.
func (l *TokenList) SetValue(value string) { l.Element.SetAttr(l.Name, value) }

// Tokens returns the tokens, each once.
func (l *TokenList) Tokens() []string { return orderedSet(ascii.Fields(l.Value())) }

// Contains is DOMTokenList.contains.
func (l *TokenList) Contains(token string) bool { return ascii.HasToken(l.Value(), token) }

// update implements https://dom.spec.whatwg.org/#concept-dtl-update.
func (l *TokenList) update(tokens []string) {
	if len(tokens) > 0 || l.Element.HasAttr(l.Name) {
		l.SetValue(strings.Join(orderedSet(tokens), " "))
	}
}

func checkTokens(tokens ...string) error {
	for _, token := range tokens {
		if token == "" {
			return Throw("SyntaxError", "A token must not be empty.")
		}
		if strings.ContainsAny(token, ascii.Whitespace) {
			return Throw("InvalidCharacterError", "The token '%s' contains white space.", token)
		}
	}
	return nil
}

// Add is DOMTokenList.add.
func (l *TokenList) Add(tokens ...string) error {
	err := checkTokens(tokens...)
	if err == nil {
		l.update(append(ascii.Fields(l.Value()), tokens...))
	}
	return err
}

// Remove is DOMTokenList.remove.
func (l *TokenList) Remove(tokens ...string) error {
	err := checkTokens(tokens...)
	if err == nil {
		l.update(slices.DeleteFunc(ascii.Fields(l.Value()), func(token string) bool { return slices.Contains(tokens, token) }))
	}
	return err
}

// Toggle is DOMTokenList.toggle; force may be nil.
func (l *TokenList) Toggle(token string, force *bool) (bool, error) {
	present := l.Contains(token)
	switch {
	case force != nil && *force == present:
		return present, checkTokens(token)
	case present:
		return false, l.Remove(token)
	}
	return true, l.Add(token)
}

// Replace is DOMTokenList.replace.
func (l *TokenList) Replace(token, replacement string) (bool, error) {
	if replacement == "" {
		return false, checkTokens(replacement)
	}
	if err := checkTokens(token, replacement); err != nil || !l.Contains(token) {
		return false, err
	}
	tokens := l.Tokens()
	tokens[slices.Index(tokens, token)] = replacement
	l.update(tokens)
	return true, nil
}

// Supports is DOMTokenList.supports.
func (l *TokenList) Supports(token string) (bool, error) {
	if l.Supported == nil {
		return false, Throw("TypeError", "The attribute '%s' has no supported tokens.", l.Name)
	}
	return slices.Contains(l.Supported, ascii.Lower(token)), nil
}
