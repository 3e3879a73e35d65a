// Package fault holds the refusals that a person may be shown. Any other error is Podium's own
// failure: it is logged, and the person is only told that something went wrong.
//
// It knows nothing of requests or of languages. A refusal keeps its English format and arguments
// apart, so that a page can look the format up in its catalogue.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Kind says what the caller can do about a refusal.
type Kind uint8

// The kinds of refusal. Each has a constructor of the same name without the prefix.
const (
	KindInvalid Kind = iota + 1
	KindSignedOut
	KindForbidden
	KindNotFound
	KindConflict
	KindTooLarge
	KindTooFast
	KindUnavailable
)

// Error is a refusal: what happened, to which thing, and what to do next.
type Error struct {
	Kind Kind
	// Code is the snake_case name that programs match on. It never changes once released.
	Code string
	// Format is a whole English sentence, and the key of its translation.
	Format string
	Args   []any
	// RetryAfter is set for KindTooFast.
	RetryAfter time.Duration
	// GoOnWith, if set, names the parameter that makes the same request succeed when it is true.
	GoOnWith string
}

func (e *Error) Error() string { return fmt.Sprintf(e.Format, e.Args...) }

// Invalid refuses input that is malformed or breaks a rule.
func Invalid(code, format string, args ...any) error {
	return &Error{Kind: KindInvalid, Code: code, Format: format, Args: args}
}

// SignedOut refuses a caller who has not proved who they are.
func SignedOut(code, format string, args ...any) error {
	return &Error{Kind: KindSignedOut, Code: code, Format: format, Args: args}
}

// Forbidden refuses a caller who may know of the thing, but may not do this to it.
func Forbidden(code, format string, args ...any) error {
	return &Error{Kind: KindForbidden, Code: code, Format: format, Args: args}
}

// NotFound answers for a thing that is absent, and in the same words for one that the caller may
// not know of.
func NotFound(code, format string, args ...any) error {
	return &Error{Kind: KindNotFound, Code: code, Format: format, Args: args}
}

// Conflict refuses a request that the present state does not allow.
func Conflict(code, format string, args ...any) error {
	return &Error{Kind: KindConflict, Code: code, Format: format, Args: args}
}

// TooLarge refuses input past a stated limit.
func TooLarge(code, format string, args ...any) error {
	return &Error{Kind: KindTooLarge, Code: code, Format: format, Args: args}
}

// TooFast refuses a request that would be accepted after the wait.
func TooFast(wait time.Duration, code, format string, args ...any) error {
	return &Error{Kind: KindTooFast, Code: code, Format: format, Args: args, RetryAfter: wait}
}

// Unavailable refuses a request that may succeed if it is repeated unchanged.
func Unavailable(code, format string, args ...any) error {
	return &Error{Kind: KindUnavailable, Code: code, Format: format, Args: args}
}

// As returns the refusal in err's chain, or nil if err is nil or Podium's own failure.
func As(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// Is reports whether err is a refusal of the given kind.
func Is(err error, kind Kind) bool {
	refusal := As(err)
	return refusal != nil && refusal.Kind == kind
}

// Code returns the code of the refusal in err's chain, or "" if there is none.
func Code(err error) string {
	if refusal := As(err); refusal != nil {
		return refusal.Code
	}
	return ""
}

// Seconds rounds a wait up to whole seconds, as people and Retry-After are told it.
func Seconds(wait time.Duration) int { return int((wait + time.Second - 1) / time.Second) }
