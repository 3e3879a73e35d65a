package bus

// No field or method of Bus names a type of the Redis library: every package that could reach one
// would compile its hundreds of promoted methods again.

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"podium/internal/text/fault"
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

// useRedis exchanges hints with the other nodes until ctx ends.
func (b *Bus) useRedis(ctx context.Context, address string) error {
	options, err := redis.ParseURL(address)
	if err != nil {
		// The parser's message could quote the password.
		return fault.Invalid("invalid_redis", "The Redis URL is malformed. Write it as redis://:password@host:6379, or with rediss:// for TLS.")
	}
	options.DialTimeout, options.ReadTimeout, options.MaxRetries, options.DialerRetries = redisPatience, redisPatience, -1, 1
	options.ContextTimeoutEnabled = true
	client, node := redis.NewClient(options), rand.Text()
	b.eval = func(script, key string, args []any) (int64, error) {
		return redis.NewScript(script).Run(ctx, client, []string{key}, args...).Int64()
	}
	b.running.Go(func() { sendHints(ctx, client, node, b.relay.stored) })
	b.running.Go(func() {
		defer client.Close()
		takeHints(ctx, client, node, b.relay.hint)
	})
	return nil
}

// Eval runs a Lua script on one key of Redis. It returns 0 if the site has no Redis, or that is away.
func (b *Bus) Eval(script, key string, args ...any) (result int64) {
	if b.eval != nil {
		result, _ = b.eval(script, key, args)
	}
	return result
}

func sendHints(ctx context.Context, client *redis.Client, node string, stored <-chan struct{}) {
	// The first hint is only to find out whether Redis is there.
	for failing := false; ; {
		err := client.Publish(ctx, hintChannel, node).Err()
		if err != nil && !failing && !errors.Is(err, context.Canceled) {
			slog.Warn("Redis cannot be reached; until it can, other nodes follow within a second and each has its own rate limits", "error", err)
		} else if err == nil && failing {
			slog.Info("Redis can be reached again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-stored:
		}
	}
}

func takeHints(ctx context.Context, client *redis.Client, node string, poll chan struct{}) {
	subscription := client.Subscribe(ctx, hintChannel)
	defer subscription.Close()
	for hints := subscription.Channel(); ; {
		select {
		case <-ctx.Done():
			return
		case hint := <-hints:
			if hint.Payload != node {
				signal(poll)
			}
		}
	}
}
