package setting

import (
	"context"

	"podium/internal/store/bus"
	"podium/internal/store/db"
)

// Secret is a key of the site's own, which is made at its first use and is the same on every node.
type Secret struct {
	store  *Store[[]byte]
	create func() ([]byte, error)
}

// NewSecret returns the secret of a name. The name is stored, so it never changes.
func NewSecret(database *db.DB, messages *bus.Bus, name string, create func() ([]byte, error)) Secret {
	return Secret{New[[]byte](database, messages, name), create}
}

// Get returns the secret, usually without a query.
func (s Secret) Get(ctx context.Context) ([]byte, error) {
	if secret, err := s.store.Get(ctx, ""); secret != nil || err != nil {
		return secret, err
	}
	made, err := s.create()
	if err != nil {
		return nil, err
	}
	return s.store.Update(ctx, "", func(secret *[]byte) error {
		if *secret == nil {
			*secret = made
		}
		return nil
	})
}
