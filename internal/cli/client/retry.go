package client

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"podium/internal/text/fault"
)

// Retry repeats a call that is safe to repeat while it fails in a way that may pass: no connection,
// a busy server, a rate limit. It gives up after patience, and tells before each wait why it waits.
func Retry(ctx context.Context, patience time.Duration, call func() error, waiting func(cause error, wait time.Duration)) error {
	const firstWait, longestWait = 250 * time.Millisecond, 5 * time.Second
	deadline := time.Now().Add(patience)
	for backoff := firstWait; ; backoff = min(2*backoff, longestWait) {
		err := call()
		if err == nil || ctx.Err() != nil || !MayPass(err) {
			return err
		}
		wait := backoff
		if refusal := fault.As(err); refusal != nil {
			wait = max(wait, refusal.RetryAfter)
		}
		if time.Until(deadline) < wait {
			return err
		}
		waiting(err, wait)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}

// MayPass reports whether the same call could succeed later.
func MayPass(err error) bool {
	if refusal := fault.As(err); refusal != nil {
		return refusal.Kind == fault.KindUnavailable || refusal.Kind == fault.KindTooFast
	}
	if foreign, ok := errors.AsType[*statusError](err); ok {
		return foreign.status >= http.StatusInternalServerError || foreign.status == http.StatusTooManyRequests
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF)
}
