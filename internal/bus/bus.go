// Package bus carries wake-ups between the parts of a server: a job is waiting, a cached row has
// changed. A message never holds the only copy of anything; the database does.
package bus

import (
	"slices"
	"sync"
)

// Bus delivers messages by topic. The zero value is ready for use.
type Bus struct {
	mu sync.RWMutex
	// Each slice is replaced, never changed, so that Publish can walk it without the lock.
	listeners map[string][]*func(string)
}

// Subscribe calls listen with each message of the topic until cancel is called. It runs on the
// publisher's goroutine, so it must not block.
func (b *Bus) Subscribe(topic string, listen func(message string)) (cancel func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.listeners == nil {
		b.listeners = map[string][]*func(string){}
	}
	b.listeners[topic] = append(slices.Clone(b.listeners[topic]), &listen)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.listeners[topic] = slices.DeleteFunc(slices.Clone(b.listeners[topic]), func(other *func(string)) bool {
			return other == &listen
		})
	}
}

// Wakeups returns a channel that holds one signal whenever any of the topics has had a message
// since the last was taken.
func (b *Bus) Wakeups(topics ...string) (wakeups <-chan struct{}, cancel func()) {
	signal := make(chan struct{}, 1)
	cancels := make([]func(), len(topics))
	for i, topic := range topics {
		cancels[i] = b.Subscribe(topic, func(string) {
			select {
			case signal <- struct{}{}:
			default:
			}
		})
	}
	return signal, func() {
		for _, cancel := range cancels {
			cancel()
		}
	}
}

// Publish returns once every listener has seen the message.
func (b *Bus) Publish(topic, message string) {
	b.mu.RLock()
	listeners := b.listeners[topic]
	b.mu.RUnlock()
	for _, listen := range listeners {
		(*listen)(message)
	}
}
