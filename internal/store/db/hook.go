package db

import "context"

// Hook holds what must happen in the same transaction as some change, in packages that the changing
// one does not know. The site adds them before it serves. The zero Hook does nothing.
type Hook[T any] struct {
	followers []func(context.Context, T) error
}

// Add has followers called after those that were added before.
func (h *Hook[T]) Add(followers ...func(context.Context, T) error) {
	h.followers = append(h.followers, followers...)
}

// Run calls each follower, up to the first that fails.
func (h *Hook[T]) Run(ctx context.Context, subject T) error {
	for _, follow := range h.followers {
		if err := follow(ctx, subject); err != nil {
			return err
		}
	}
	return nil
}
