package traffic

import "testing"

func TestBodiesAreAlikeOnlyInGeneratedValues(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"q":"galaxy24"}`, `{"q":"iphone15"}`, false},
		{`{"order":1234567890}`, `{"order":1234567891}`, false},
		{`day=2027-01-04`, `day=2027-01-05`, false},
		{`{"at":1799073479313,"r":0.12345678901234}`, `{"at":1799073479900,"r":0.9876543210987}`, true},
		{`at=2027-01-04T14%3A00%3A00.120Z`, `at=2027-01-04T14%3A00%3A01.005Z`, true},
		{`{"key":"0b9c1a52-7a0e-4d0c-9d55-3c1f7e6f2a11"}`, `{"key":"f3e2d1c0-1b2a-4c3d-8e4f-5a6b7c8d9e0f"}`, true},
	} {
		if got := alike(c.a, c.b); got != c.want {
			t.Errorf("alike(%s, %s) = %v", c.a, c.b, got)
		}
	}
}
