package db

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"
)

type txKey struct{}

type openTx struct {
	tx          *sqlx.Tx
	writes      int
	afterCommit []func()
	// gathered holds a *[]T for each key of Gather, and beforeCommit what stores them.
	gathered     map[any]any
	beforeCommit []func(context.Context) error
}

func txOf(ctx context.Context) *openTx {
	open, _ := ctx.Value(txKey{}).(*openTx)
	return open
}

// Tx runs work in a transaction, which is on disk when Tx returns nil. If ctx already carries a
// transaction, work joins that one. The isolation is READ COMMITTED, so rows that must not change
// between a read and a write need ForUpdate or a contest's ledger lock.
func (d *DB) Tx(ctx context.Context, work func(ctx context.Context) error) error {
	if InTx(ctx) {
		return work(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// A caller who hangs up during the commit must not leave it unknown whether the commit
	// happened, or caches and boards would miss a write that is stored.
	tx, err := d.writer.BeginTxx(context.WithoutCancel(ctx), &sql.TxOptions{})
	if err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // After a commit it fails by design.

	open := &openTx{tx: tx}
	ctx = context.WithValue(ctx, txKey{}, open)
	err = work(ctx)
	// One of these may add another.
	for i := 0; err == nil && i < len(open.beforeCommit); i++ {
		err = open.beforeCommit[i](ctx)
	}
	if err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("committing: %w", err)
	}
	for _, action := range open.afterCommit {
		action()
	}
	return nil
}

// InTx reports whether ctx carries a transaction.
func InTx(ctx context.Context) bool { return txOf(ctx) != nil }

// Writes returns how many writing statements the transaction in ctx has run.
func Writes(ctx context.Context) int { return txOf(ctx).writes }

// AfterCommit runs action once the transaction in ctx has committed, and never if it fails. Outside
// a transaction it runs action at once.
func AfterCommit(ctx context.Context, action func()) {
	if open := txOf(ctx); open != nil {
		open.afterCommit = append(open.afterCommit, action)
		return
	}
	action()
}

// Gather keeps an item until just before the transaction in ctx commits. Then store gets all the
// items of its key at once, each only once, so that many can share one statement.
func Gather[T comparable](ctx context.Context, key any, item T, store func(context.Context, []T) error) {
	open := txOf(ctx)
	items, begun := open.gathered[key].(*[]T)
	if !begun {
		if items = new([]T); open.gathered == nil {
			open.gathered = map[any]any{}
		}
		open.gathered[key] = items
		open.beforeCommit = append(open.beforeCommit, func(ctx context.Context) error {
			delete(open.gathered, key)
			seen := make(map[T]bool, len(*items))
			return store(ctx, slices.DeleteFunc(*items, func(item T) bool {
				repeated := seen[item]
				seen[item] = true
				return repeated
			}))
		})
	}
	*items = append(*items, item)
}
