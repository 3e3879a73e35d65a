package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"podium/internal/db"
	"podium/internal/fault"
)

const (
	hintChannel = "podium"
	// redisPatience is short, because everything goes on without Redis.
	redisPatience = 250 * time.Millisecond
)

func init() { redis.SetLogger(quiet{}) }

// quiet keeps the library from logging each attempt to reconnect.
type quiet struct{}

func (quiet) Printf(_ context.Context, format string, args ...any) {
	slog.Debug(fmt.Sprintf(format, args...))
}

// Open returns the bus of a node. If other nodes can share the database, messages reach them too,
// and with a redis:// URL they do so at once.
func Open(ctx context.Context, database *db.DB, redisURL string) (*Bus, error) {
	b := &Bus{}
	if !database.Shared() {
		if redisURL != "" {
			return nil, fault.Invalid("invalid_redis", "Redis joins several nodes, and they cannot share SQLite. Give --db too, or leave --redis out.")
		}
		return b, nil
	}
	b.relay = &relay{
		bus: b, db: database, hint: make(chan struct{}, 1), stored: make(chan struct{}, 1), own: map[int64]bool{}, nextPoll: make(chan struct{}),
	}
	if err := b.relay.start(ctx); err != nil {
		return nil, err
	}
	if redisURL != "" {
		options, err := redis.ParseURL(redisURL)
		if err != nil {
			// The parser's message could quote the password.
			return nil, fault.Invalid("invalid_redis", "The Redis URL is malformed. Write it as redis://:password@host:6379, or with rediss:// for TLS.")
		}
		options.DialTimeout, options.ReadTimeout, options.MaxRetries, options.DialerRetries = 4*redisPatience, redisPatience, -1, 1
		options.ContextTimeoutEnabled = true
		b.Redis = redis.NewClient(options)
	}
	ctx, b.stop = context.WithCancel(context.Background())
	b.running.Go(func() { b.relay.run(ctx) })
	if b.Redis != nil {
		node := rand.Text()
		b.running.Go(func() { b.sendHints(ctx, node) })
		b.running.Go(func() { b.takeHints(ctx, node) })
	}
	return b, nil
}

// Close stops listening to other nodes.
func (b *Bus) Close() (err error) {
	if b.relay == nil {
		return nil
	}
	b.stop()
	b.running.Wait()
	if b.Redis != nil {
		err = b.Redis.Close()
	}
	return err
}

func (b *Bus) sendHints(ctx context.Context, node string) {
	// The first hint is only to find out whether Redis is there.
	for failing := false; ; {
		err := b.Redis.Publish(ctx, hintChannel, node).Err()
		if err != nil && !failing && !errors.Is(err, context.Canceled) {
			slog.Warn("Redis cannot be reached; until it can, other nodes follow within a second and each has its own rate limits", "error", err)
		} else if err == nil && failing {
			slog.Info("Redis can be reached again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-b.relay.stored:
		}
	}
}

func (b *Bus) takeHints(ctx context.Context, node string) {
	subscription := b.Redis.Subscribe(ctx, hintChannel)
	defer subscription.Close()
	for hints := subscription.Channel(); ; {
		select {
		case <-ctx.Done():
			return
		case hint := <-hints:
			if hint.Payload != node {
				signal(b.relay.hint)
			}
		}
	}
}

// Shared reports whether there may be other nodes.
func (b *Bus) Shared() bool { return b.relay != nil }

// CutOff reports whether the last poll of the database failed.
func (b *Bus) CutOff() bool { return b.cutOff.Load() }

// CatchUp returns once this node has heard all that other nodes had committed when it was called.
// Callers share one query. If the database is away it gives up, within a second.
func (b *Bus) CatchUp(ctx context.Context) {
	if b.relay == nil || b.CutOff() {
		return
	}
	b.relay.mu.Lock()
	polled := b.relay.nextPoll
	b.relay.mu.Unlock()
	signal(b.relay.hint)
	select {
	case <-polled:
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
}
