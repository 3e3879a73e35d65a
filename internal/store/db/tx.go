package db

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
)

type txKey struct{}

type openTx struct {
	tx     *sqlx.Tx
	writes int
	// deadlock is the error with which the server has rolled the transaction back, if it has.
	deadlock    error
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
//
// If the server ends the transaction to break a deadlock, work is run again from its start. So it must
// not use anything up, and its only other effects are setting variables and AfterCommit.
func (d *DB) Tx(ctx context.Context, work func(ctx context.Context) error) error {
	if InTx(ctx) {
		return work(ctx)
	}
	for tries := 1; ; tries++ {
		err := d.tryTx(ctx, work)
		if tries == maxTries || !isDeadlock(err) {
			return err
		}
		// The wait is random, so that two who ran into each other do not again.
		time.Sleep(rand.N(time.Duration(tries) * 10 * time.Millisecond))
	}
}

// maxTries bounds the runs of a transaction that keeps losing deadlocks.
const maxTries = 5

func (d *DB) tryTx(ctx context.Context, work func(ctx context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A caller who hangs up during the commit must not leave it unknown whether the commit
	// happened, or caches and boards would miss a write that is stored.
	tx, err := d.writer.BeginTxx(context.WithoutCancel(ctx), &sql.TxOptions{Isolation: d.dialect.isolation})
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
	// Whatever work made of a deadlock, its earlier statements are gone.
	if err := cmp.Or(open.deadlock, err); err != nil {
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

// noteFailure returns a statement's error, and remembers in its transaction if that was a deadlock. After
// one, MySQL would commit each further statement by itself, so prepare refuses them.
func noteFailure(ctx context.Context, err error) error {
	if open := txOf(ctx); open != nil && isDeadlock(err) {
		open.deadlock = err
	}
	return err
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
		items = new([]T)
		if open.gathered == nil {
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
