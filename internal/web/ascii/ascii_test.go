package ascii

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestBytesAgreeWithUnicodeWithinASCII(t *testing.T) {
	for i := range 256 {
		c, r, within := byte(i), rune(i), i <= unicode.MaxASCII
		got := []bool{IsDigit(c), IsHex(c), IsLower(c), IsUpper(c), IsAlpha(c), IsSpace(c)}
		want := []bool{
			unicode.IsDigit(r), unicode.Is(unicode.ASCII_Hex_Digit, r), within && unicode.IsLower(r), within && unicode.IsUpper(r),
			within && unicode.IsLetter(r), strings.ContainsRune(Whitespace, r),
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", r, got, want)
		}
		for j := range 256 {
			a, b := string([]byte{c}), string([]byte{byte(j)})
			if EqualFold(a, b) != (i == j || within && j <= unicode.MaxASCII && strings.EqualFold(a, b)) {
				t.Errorf("EqualFold(%q, %q) is wrong", a, b)
			}
		}
	}
}

func TestStringsKeepWhatIsNotASCII(t *testing.T) {
	got := []string{Lower("ÀB\u212a"), Upper("àbſ"), Trim("\f \u00a0a\v\n"), strings.Join(Fields(" a\u00a0b\tc "), "|")}
	if want := []string{"Àb\u212a", "àBſ", "\u00a0a\v", "a\u00a0b|c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for token, want := range map[string]bool{"ab": true, "b": true, "a": false, "ab b": false, "": false} {
		if HasToken("abc ab\tb", token) != want {
			t.Errorf("HasToken(%q) is %v", token, !want)
		}
	}
}
