package fault

import "context"

// The parameters with which a caller goes on past a refusal.
const (
	Force   = "force"
	Replace = "replace"
)

// HeldUp refuses a request that would succeed if it came again with a parameter, Force or Replace.
func HeldUp(goOnWith, code, format string, args ...any) error {
	return &Error{Kind: KindConflict, Code: code, Format: format, Args: args, GoOnWith: goOnWith}
}

type cautionKey struct{}

// WithCaution marks a caller who wants to hear of a surprising consequence before it happens.
func WithCaution(ctx context.Context) context.Context {
	return context.WithValue(ctx, cautionKey{}, true)
}

// Caution holds up something that is allowed, but only for a caller who has asked for that. For any
// other, such as a program, it is nil. The context must be the caller's own: that of a shared commit is not.
func Caution(caller context.Context, code, format string, args ...any) error {
	if caller.Value(cautionKey{}) == nil {
		return nil
	}
	return HeldUp(Force, code, format, args...)
}

// OfferToReplace is Caution for something that is about to be added beside its namesake. With Replace the
// caller has it take that one's place, and with Replace set to false it is added all the same.
func OfferToReplace(caller context.Context, code, format string, args ...any) error {
	if caller.Value(cautionKey{}) == nil {
		return nil
	}
	return HeldUp(Replace, code, format, args...)
}
