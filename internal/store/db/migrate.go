package db

import (
	"context"
	"embed"
	"fmt"
	"testing/fstest"

	"github.com/pressly/goose/v3"

	"podium/internal/text/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

const versionTable = "schema_versions"

// migrate brings the schema up to a version, or as far as this build knows.
func (d *DB) migrate(ctx context.Context, version int64) error {
	unlock, err := d.lockSchema(ctx)
	if err != nil {
		return fmt.Errorf("waiting for another node's migration: %w", err)
	}
	defer unlock()

	provider, err := d.provider()
	if err != nil {
		return err
	}
	// SQLite has no lock that outlasts a transaction. When another process wins the race for a
	// migration, this one's attempt rolls back, and the next finds less to do.
	for range len(provider.ListSources()) + 1 {
		if _, err = provider.UpTo(ctx, version); err == nil || d.dialect != sqlite {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("migrating the database: %w", err)
	}
	stored, err := provider.GetDBVersion(ctx)
	if err != nil {
		return err
	}
	return d.refuseNewer(stored)
}

func (d *DB) provider() (*goose.Provider, error) {
	files, err := d.dialect.migrations()
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(d.dialect.goose, d.writer.DB, files, goose.WithTableName(versionTable))
}

func (d *DB) refuseNewer(stored int64) error {
	provider, err := d.provider()
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; stored > known {
		return fault.Conflict("newer_database",
			"The database has schema version %d, and this build knows only up to %d. Run a newer Podium.", stored, known)
	}
	return nil
}

func (d *DB) lockSchema(ctx context.Context) (unlock func(), err error) {
	if d.dialect.lockSchema == "" {
		return func() {}, nil
	}
	holder, err := d.writer.Conn(ctx)
	if err != nil {
		return nil, err
	}
	unlock = func() {
		// If this fails the connection is gone, and the lock with it.
		_, _ = holder.ExecContext(context.WithoutCancel(ctx), d.dialect.unlockSchema)
		holder.Close()
	}
	if _, err := holder.ExecContext(ctx, d.dialect.lockSchema); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// migrations returns the migration files with this dialect's types filled in.
func (d *dialect) migrations() (fstest.MapFS, error) {
	entries, err := migrations.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, entry := range entries {
		text, err := migrations.ReadFile("migrations/" + entry.Name())
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + d.types.Replace(string(text)))}
	}
	return files, nil
}
