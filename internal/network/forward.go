package network

import (
	"net/url"

	"wraith/internal/web/weburl"
)

// CheckRedirect asks Config.MayForward about what a redirect takes along to another origin: the body, which HTTP 307
// and 308 keep, and the values that pass from one query into the next.
func (c *Client) CheckRedirect(from, to string, body []byte) error {
	if c.mayForward == nil {
		return nil
	}
	source, err := weburl.Parse(from, nil)
	if err != nil {
		return err
	}
	target, err := weburl.Parse(to, nil)
	if err != nil || weburl.Origin(source) == weburl.Origin(target) {
		return err
	}
	carried := string(body)
	before, _ := url.ParseQuery(source.Query()) // what parses is enough
	after, _ := url.ParseQuery(target.Query())
	for name := range after {
		if value := after.Get(name); value == before.Get(name) {
			carried += "\n" + value
		}
	}
	return c.mayForward(carried, weburl.Origin(target))
}
