// Package setting keeps small documents that people set in a page, by name, and serves them from
// memory. It does not know what they mean.
package setting

import (
	"context"

	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
)

// Store holds the documents of one type. One that was never set is the zero value.
type Store[T any] struct {
	db        *db.DB
	kind      string
	documents *cache.Cache[T]
}

// New returns the store of a kind of document. The kind is stored, so it never changes.
func New[T any](database *db.DB, messages *bus.Bus, kind string) *Store[T] {
	return &Store[T]{database, kind, cache.New[T](messages, "settings/"+kind, 2000)}
}

// Get returns a document, usually without a query. The key is empty for the site's own.
func (s *Store[T]) Get(ctx context.Context, key string) (T, error) {
	return s.documents.Get(ctx, key, func(ctx context.Context) (T, error) {
		var document db.JSON[T]
		_, err := s.db.Find(ctx, &document, "SELECT document FROM settings WHERE name = ?", s.kind+"/"+key)
		return document.V, err
	})
}

// Update stores what edit does to a document.
func (s *Store[T]) Update(ctx context.Context, key string, edit func(*T) error) (T, error) {
	var document db.JSON[T]
	err := s.db.Tx(ctx, func(ctx context.Context) error {
		name := s.kind + "/" + key
		if err := s.lock(ctx, name, &document); err != nil {
			return err
		}
		if err := edit(&document.V); err != nil {
			return err
		}
		s.documents.Forget(ctx, key)
		return s.db.Exec(ctx, "UPDATE settings SET document = ? WHERE name = ?", document, name)
	})
	return document.V, err
}

// lock reads a document under its row's lock. One that was never set gets a row first, so that two first changes take turns too.
func (s *Store[T]) lock(ctx context.Context, name string, document *db.JSON[T]) error {
	*document = db.JSON[T]{}
	query := "SELECT document FROM settings WHERE name = ?" + s.db.ForUpdate()
	if found, err := s.db.Find(ctx, document, query, name); found || err != nil {
		return err
	}
	if _, err := s.db.InsertNewRows(ctx, "settings (name, document)", [][]any{{name, *document}}); err != nil {
		return err
	}
	return s.db.Get(ctx, document, query, name)
}

// Delete removes a document, if it was ever set.
func (s *Store[T]) Delete(ctx context.Context, key string) error {
	s.documents.Forget(ctx, key)
	return s.db.Exec(ctx, "DELETE FROM settings WHERE name = ?", s.kind+"/"+key)
}
