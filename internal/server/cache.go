package server

import "sync"

const cacheBytes = 32 << 20

// A cache holds what can be made again, and starts afresh when it is full.
type cache[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
	bytes  int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.values[key]
	return value, ok
}

func (c *cache[K, V]) put(key K, value V, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += bytes; c.values == nil || c.bytes > cacheBytes {
		c.values, c.bytes = map[K]V{}, bytes
	}
	c.values[key] = value
}

func (c *cache[K, V]) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values = nil
}
