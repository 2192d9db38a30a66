package network

import (
	"container/list"
	"maps"
	"net/http"
	"slices"
	"sync"
)

const (
	maxCacheBytes = 32 << 20
	maxVariants   = 4
	// A long session visits ever new documents, and only those in its history are likely to be asked for again.
	maxCachedDocuments = 100
)

// cache is a private HTTP cache (RFC 9111) in memory. It drops what was used longest ago.
type cache struct {
	mu        sync.Mutex
	variants  map[cacheKey][]*list.Element
	recent    list.List // of *entry, the latest first
	size      int
	documents []cacheKey // the oldest first
}

type cacheKey struct {
	url         string
	credentials bool
}

func (c *cache) find(key cacheKey, request http.Header) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range c.variants[key] {
		if found := element.Value.(*entry); found.matches(request) {
			c.recent.MoveToFront(element)
			return found
		}
	}
	return nil
}

func (c *cache) put(fresh *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropIf(fresh.key, func(old *entry) bool { return maps.Equal(old.varied, fresh.varied) })
	if variants := c.variants[fresh.key]; len(variants) >= maxVariants {
		c.drop(variants[len(variants)-1])
	}
	if c.variants == nil {
		c.variants = map[cacheKey][]*list.Element{}
	}
	c.variants[fresh.key] = slices.Insert(c.variants[fresh.key], 0, c.recent.PushFront(fresh))
	for c.size += fresh.size(); c.size > maxCacheBytes; {
		c.drop(c.recent.Back())
	}
}

// putDocument is put for the response to a navigation.
func (c *cache) putDocument(fresh *entry) {
	c.put(fresh)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.documents = append(slices.DeleteFunc(c.documents, func(key cacheKey) bool { return key == fresh.key }), fresh.key)
	if len(c.documents) > maxCachedDocuments {
		c.dropIf(c.documents[0], func(*entry) bool { return true })
		c.documents = slices.Delete(c.documents, 0, 1)
	}
}

// remove forgets what a request would find, once the server has given a newer answer.
func (c *cache) remove(key cacheKey, request http.Header) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropIf(key, func(old *entry) bool { return old.matches(request) })
}

func (c *cache) invalidate(url string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, credentials := range [...]bool{false, true} {
		c.dropIf(cacheKey{url, credentials}, func(*entry) bool { return true })
	}
}

func (c *cache) dropIf(key cacheKey, stale func(*entry) bool) {
	for _, element := range slices.Clone(c.variants[key]) {
		if stale(element.Value.(*entry)) {
			c.drop(element)
		}
	}
}

func (c *cache) drop(element *list.Element) {
	old := c.recent.Remove(element).(*entry)
	c.size -= old.size()
	c.variants[old.key] = slices.DeleteFunc(c.variants[old.key], func(e *list.Element) bool { return e == element })
	if len(c.variants[old.key]) == 0 {
		delete(c.variants, old.key)
	}
}
