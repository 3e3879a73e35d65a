package db

import (
	"database/sql/driver"
	"errors"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	sqlitedriver "modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

// IsFull reports whether err says that a database's disk is full.
func IsFull(err error) bool {
	if cause, ok := errors.AsType[*sqlitedriver.Error](err); ok {
		// SQLite reports a WAL index that cannot grow as an I/O error.
		return cause.Code() == sqlitecodes.SQLITE_FULL || cause.Code() == sqlitecodes.SQLITE_IOERR_SHMSIZE
	}
	if cause, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const diskFull, tableFull = 1021, 1114
		return cause.Number == diskFull || cause.Number == tableFull
	}
	cause, ok := errors.AsType[*pgconn.PgError](err)
	return ok && cause.Code == "53100"
}

// IsAway reports whether err says that a server could not be reached, or broke off.
func IsAway(err error) bool {
	if cause, ok := errors.AsType[*pgconn.PgError](err); ok {
		// These classes are connection exceptions, and a shutdown or a start.
		return strings.HasPrefix(cause.Code, "08") || strings.HasPrefix(cause.Code, "57P")
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	return unreachable || errors.Is(err, driver.ErrBadConn) || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, pgconn.ErrConnClosed)
}

// isDeadlock reports whether err says that a server has rolled a transaction back to let another go on.
func isDeadlock(err error) bool {
	if err == nil {
		return false
	}
	if cause, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const lockDeadlock = 1213
		return cause.Number == lockDeadlock
	}
	cause, ok := errors.AsType[*pgconn.PgError](err)
	return ok && cause.Code == "40P01"
}
