//go:build linux

package chaos

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"
)

// cutter stands between the nodes and their database, and can cut a connection at its commit.
type cutter struct {
	address string
	// lost commits never arrive. Those in doubt arrive late, and their answer never does.
	lost, inDoubt atomic.Int64
}

func newCutter(t *testing.T, database string) *cutter {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	c := &cutter{address: listener.Addr().String()}
	go func() {
		for {
			node, err := listener.Accept()
			if err != nil {
				return
			}
			go c.carry(node, database)
		}
	}()
	return c
}

func takeOne(count *atomic.Int64) bool {
	left := count.Load()
	return left > 0 && count.CompareAndSwap(left, left-1)
}

func (c *cutter) carry(node net.Conn, address string) {
	defer node.Close()
	database, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer database.Close()
	go func() {
		_, _ = io.Copy(node, database)
		node.Close()
	}()
	for buffer := make([]byte, 32<<10); ; {
		count, err := node.Read(buffer)
		sent := buffer[:count]
		commit := count < 16 && bytes.Contains(bytes.ToLower(sent), []byte("commit"))
		if err != nil || commit && takeOne(&c.lost) {
			return
		}
		if commit && takeOne(&c.inDoubt) {
			node.Close()
			time.Sleep(200 * time.Millisecond)
			_, _ = database.Write(sent)
			time.Sleep(200 * time.Millisecond)
			return
		}
		if _, err := database.Write(sent); err != nil {
			return
		}
	}
}
