// Package bus carries wake-ups between the parts of a server, and between nodes: a job is waiting, a
// cached row has changed. A message never holds the only copy of anything, and may come twice.
package bus

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"podium/internal/store/db"
)

// MissedTopic gets a message when this node may have missed any others. Whoever keeps something in
// memory must then look at the database again.
const MissedTopic = "bus/missed"

// Bus delivers messages by topic. The zero value serves one process.
type Bus struct {
	// eval is nil unless the site has a Redis.
	eval func(script, key string, args []any) (int64, error)
	// relay is nil where no other node can share the database.
	relay   *relay
	cutOff  atomic.Bool
	stop    context.CancelFunc
	running sync.WaitGroup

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
	woken := make(chan struct{}, 1)
	var cancels []func()
	for _, topic := range slices.Concat(topics, []string{MissedTopic}) {
		cancels = append(cancels, b.Subscribe(topic, func(string) { signal(woken) }))
	}
	return woken, func() {
		for _, cancel := range cancels {
			cancel()
		}
	}
}

// Announce sends a message to every node once the transaction in ctx, if any, has committed. This
// node's listeners have it before the commit returns.
func (b *Bus) Announce(ctx context.Context, topic, message string) {
	if !db.InTx(ctx) {
		b.Publish(topic, message)
		return
	}
	db.AfterCommit(ctx, func() { b.deliver(topic, message) })
	if b.relay != nil {
		db.Gather(ctx, b, envelope{topic, message}, b.relay.store)
	}
}

// Publish sends a message that belongs to no transaction. Other nodes may never get it.
func (b *Bus) Publish(topic, message string) {
	b.deliver(topic, message)
	if b.relay == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), queryPatience)
	defer cancel()
	if err := b.relay.store(ctx, []envelope{{topic, message}}); err != nil {
		slog.Warn("a message did not reach the other nodes", "topic", topic, "error", err)
	}
}

func (b *Bus) deliver(topic, message string) {
	b.mu.RLock()
	listeners := b.listeners[topic]
	b.mu.RUnlock()
	for _, listen := range listeners {
		(*listen)(message)
	}
}
