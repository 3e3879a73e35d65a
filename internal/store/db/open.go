package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	sqlitedriver "modernc.org/sqlite"

	"podium/internal/text/fault"
)

// serverConnections bounds one node's pool. Four nodes stay under PostgreSQL's default of 100.
const serverConnections = 20

// Open connects to the database that a mysql:// or postgres:// URL names and brings its schema up
// to date. With no URL it opens SQLite in dataDir, which must exist.
func Open(ctx context.Context, address, dataDir string) (*DB, error) {
	database, err := connect(ctx, address, dataDir)
	if err != nil {
		return nil, err
	}
	if err := database.migrate(ctx, math.MaxInt64); err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return database, nil
}

func connect(ctx context.Context, address, dataDir string) (database *DB, err error) {
	switch scheme, _, _ := strings.Cut(address, "://"); {
	case address == "":
		database, err = openSQLite(sqlitePath(dataDir))
	case scheme == "mysql":
		database, err = openMySQL(ctx, address)
	case scheme == "postgres" || scheme == "postgresql":
		database, err = openPostgres(address)
	default:
		return nil, fault.Invalid("invalid_database", "The database URL must start with mysql:// or postgres://. Leave it out for SQLite.")
	}
	if err != nil {
		return nil, err
	}
	if err := pingWriter(ctx, database); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot reach the database: %w", err), database.Close())
	}
	return database, nil
}

// pingWriter makes the first connection. Two processes that switch a new SQLite file to WAL at once
// get SQLITE_BUSY without the busy timeout applying, so that is retried.
func pingWriter(ctx context.Context, database *DB) (err error) {
	for range 50 {
		if err = database.writer.PingContext(ctx); !isSQLiteBusy(err) {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// RefuseIfAbsent keeps a mistyped folder from being taken for a new site.
func RefuseIfAbsent(address, dataDir string) error {
	if _, err := os.Stat(sqlitePath(dataDir)); address == "" && err != nil {
		return fault.NotFound("no_site", "There is no site in %s. Name its folder with --data, or its database with --db.", dataDir)
	}
	return nil
}

func sqlitePath(dataDir string) string { return filepath.Join(dataDir, "podium.db") }

func openSQLite(path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool := func(size int, options url.Values) (*sqlx.DB, error) {
		file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
		connector, err := sqlitedriver.NewConnector(file.String())
		if err != nil {
			return nil, err
		}
		pool := sqlx.NewDb(sql.OpenDB(preparingConnector{connector}), "sqlite")
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
		return pool, nil
	}
	writer, err := pool(1, url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(30000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)",
		"cache_size(-16000)", "wal_autocheckpoint(10000)",
		// A statement of many rows copies each page that it touches, to be able to fail alone.
		"temp_store(MEMORY)",
		// Otherwise what has been erased stays in the file's free space.
		"secure_delete(ON)",
	}})
	if err != nil {
		return nil, err
	}
	reader, err := pool(max(4, runtime.NumCPU()), url.Values{"_pragma": {"busy_timeout(30000)", "query_only(ON)"}})
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	purger, err := pool(1, url.Values{"_pragma": {"busy_timeout(500)", "synchronous(FULL)"}})
	if err != nil {
		return nil, errors.Join(err, reader.Close(), writer.Close())
	}
	return &DB{dialect: sqlite, reader: reader, writer: writer, purger: purger}, nil
}

func openPostgres(address string) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, fmt.Errorf("reading the database URL: %w", err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	// These are set once connected, because a pooler such as PgBouncer refuses them as start-up parameters.
	// Without the timeout, a node that is paused while it holds a ledger's lock would stop that contest.
	configure := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, "SET default_transaction_isolation = 'read committed'; SET idle_in_transaction_session_timeout = '30s'")
		return err
	})
	return onServer(postgres, stdlib.OpenDB(*config, configure)), nil
}

func openMySQL(ctx context.Context, address string) (*DB, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		// The parser's message would quote the password.
		return nil, fault.Invalid("invalid_database", "The database URL is malformed. Write it as mysql://user:password@host:3306/name.")
	}
	config, err := mysql.ParseDSN("/?" + parsed.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("reading the database URL: %w", err)
	}
	config.Net, config.Addr, config.DBName = "tcp", parsed.Host, strings.TrimPrefix(parsed.Path, "/")
	if parsed.Port() == "" {
		config.Addr = net.JoinHostPort(parsed.Hostname(), "3306")
	}
	if config.TLS != nil && !config.TLS.InsecureSkipVerify {
		config.TLS.ServerName = parsed.Hostname()
	}
	config.User = parsed.User.Username()
	config.Passwd, _ = parsed.User.Password()
	config.ClientFoundRows = true // Update reports matched rows, as the other databases do.
	config.InterpolateParams = true
	config.Timeout = 10 * time.Second

	isMariaDB, err := answersAsMariaDB(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the database: %w", err)
	}
	config.Params = map[string]string{"sql_mode": "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'"}
	if isMariaDB {
		// MariaDB before 11.1 has only the older name; MySQL 8 has only the newer, and no idle limit
		// for transactions.
		config.Params["tx_isolation"] = "'READ-COMMITTED'"
		config.Params["idle_transaction_timeout"] = "30"
	} else {
		config.Params["transaction_isolation"] = "'READ-COMMITTED'"
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return onServer(mySQL, sql.OpenDB(connector)), nil
}

func answersAsMariaDB(ctx context.Context, config *mysql.Config) (bool, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return false, err
	}
	probe := sql.OpenDB(connector)
	defer probe.Close()
	var version string
	err = probe.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version)
	return strings.Contains(version, "MariaDB"), err
}

func onServer(dialect *dialect, pool *sql.DB) *DB {
	pool.SetMaxOpenConns(serverConnections)
	pool.SetMaxIdleConns(serverConnections)
	pool.SetConnMaxLifetime(30 * time.Minute)
	shared := sqlx.NewDb(pool, string(dialect.goose))
	return &DB{dialect: dialect, reader: shared, writer: shared}
}
