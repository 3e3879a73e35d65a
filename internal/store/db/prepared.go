package db

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxPrepared bounds the statements that one connection keeps. Each length of a list makes another.
const maxPrepared = 200

// preparingConnector makes SQLite connections that parse a statement once. Parsing costs SQLite about
// as much as running does. A sql.Stmt would not do: it cannot be made while a transaction holds the
// pool's only connection.
type preparingConnector struct{ driver.Connector }

func (c preparingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &preparingConn{conn.(sqliteConn), map[string]driver.Stmt{}}, nil
}

// sqliteConn is what database/sql uses of the driver's connection.
type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// preparingConn relies on the rule of DB.Each: no statement is run while another's rows are open.
type preparingConn struct {
	sqliteConn
	prepared map[string]driver.Stmt
}

func (c *preparingConn) statement(ctx context.Context, query string) (driver.Stmt, error) {
	if statement := c.prepared[query]; statement != nil {
		return statement, nil
	}
	if len(c.prepared) >= maxPrepared {
		if err := c.forget(); err != nil {
			return nil, err
		}
	}
	statement, err := c.PrepareContext(ctx, query)
	if err == nil {
		c.prepared[query] = statement
	}
	return statement, err
}

func (c *preparingConn) forget() (err error) {
	for _, statement := range c.prepared {
		err = errors.Join(err, statement.Close())
	}
	clear(c.prepared)
	return err
}

func (c *preparingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.(driver.StmtExecContext).ExecContext(ctx, args)
}

func (c *preparingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.(driver.StmtQueryContext).QueryContext(ctx, args)
}

func (c *preparingConn) Close() error { return errors.Join(c.forget(), c.sqliteConn.Close()) }
