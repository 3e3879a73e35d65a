package route

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Refusal returns what the caller is told of an error, and sets the headers that go with it.
// Podium's own failures are logged, and the caller learns their kind and that trying again is safe.
func (c *Call) Refusal(err error) *fault.Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fault.TooLarge("too_large", "The upload is larger than the limit of %d KiB.", tooLarge.Limit>>10)
	}
	refusal := fault.As(err)
	if refusal == nil {
		if !errors.Is(err, context.Canceled) {
			slog.Error("a request failed", "route", c.Request.Pattern, "error", err)
		}
		refusal = fault.As(explain(err))
	}
	wait := refusal.RetryAfter
	if refusal.Kind == fault.KindUnavailable {
		wait = cmp.Or(wait, 2*time.Second)
	}
	if wait > 0 {
		c.Writer.Header().Set("Retry-After", strconv.Itoa(fault.Seconds(wait)))
	}
	c.refused = refusal.Kind.Status()
	return refusal
}

var errStorageAway = fault.Unavailable("storage_away",
	"The server cannot reach its database or its file store just now. Try again in a moment.")

func explain(failure error) error {
	switch {
	case errors.Is(failure, syscall.ENOSPC), errors.Is(failure, syscall.EDQUOT), db.IsFull(failure):
		return fault.Unavailable("disk_full",
			"The server's disk is full, so this was not stored. Tell the organisers, and try again once there is room.")
	case db.IsAway(failure):
		return errStorageAway
	}
	return fault.Unavailable("server_error", "The server could not finish the request. Try again; its log has the cause.")
}
