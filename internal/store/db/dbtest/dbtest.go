// Package dbtest gives tests a fresh, migrated database of each supported kind. The servers are
// named by PODIUM_TEST_MYSQL and PODIUM_TEST_POSTGRES, which scripts/with-databases sets.
package dbtest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	"podium/internal/store/db"
	"podium/internal/testing/testenv"
)

// Kinds names the supported databases.
var Kinds = []string{"sqlite", "mysql", "postgres"}

// Each runs test once on every kind of database.
func Each(t *testing.T, test func(t *testing.T, database *db.DB)) {
	t.Helper()
	for _, kind := range Kinds {
		t.Run(kind, func(t *testing.T) { test(t, open(t, URL(t, kind))) })
	}
}

// SQLite opens a database for a test in which the kind does not matter.
func SQLite(t testing.TB) *db.DB {
	t.Helper()
	return open(t, "")
}

func open(t testing.TB, address string) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), address, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	return database
}

// URL creates an empty database that lasts as long as the test, and returns what db.Open takes.
func URL(t testing.TB, kind string) string {
	t.Helper()
	if kind == "sqlite" {
		return ""
	}
	variable := "PODIUM_TEST_" + strings.ToUpper(kind)
	server, err := url.Parse(os.Getenv(variable))
	if err != nil || server.Host == "" {
		testenv.Missing(t, "%s names no server; make test starts one where it is installed", variable)
	}
	driver, source, force := "pgx", server.String(), " WITH (FORCE)"
	if kind == "mysql" {
		driver, source, force = "mysql", server.User.String()+"@tcp("+server.Host+")/", ""
	}
	admin, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	name := "podium_" + strings.ToLower(rand.Text())
	if _, err := admin.ExecContext(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer admin.Close()
		if _, err := admin.ExecContext(context.Background(), "DROP DATABASE "+name+force); err != nil {
			t.Error(err)
		}
	})
	server.Path = "/" + name
	return server.String()
}
