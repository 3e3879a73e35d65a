package route

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// A client must take writeStep bytes within writePatience, or lose its connection.
const (
	writeStep     = 256 << 10
	writePatience = time.Minute
)

// Listener accepts connections that drop a client who stops reading, and that can send a reply in
// one piece. A server that uses it has ConnContext as its own.
type Listener struct{ *net.TCPListener }

// Accept implements net.Listener.
func (l Listener) Accept() (net.Conn, error) {
	accepted, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &conn{TCPConn: accepted}, nil
}

type conn struct {
	*net.TCPConn
	// gathered, unless nil, takes what is written. Only the goroutine of an HTTP/1 request sets it.
	gathered *bytes.Buffer
}

func (c *conn) Write(data []byte) (written int, err error) {
	if c.gathered != nil {
		return c.gathered.Write(data)
	}
	for written < len(data) && err == nil {
		_ = c.SetWriteDeadline(time.Now().Add(writePatience)) // If it fails, so does the write.
		var count int
		count, err = c.TCPConn.Write(data[written:min(len(data), written+writeStep)])
		written += count
	}
	return written, err
}

// ReadFrom keeps a download from going around Write.
func (c *conn) ReadFrom(from io.Reader) (int64, error) {
	return io.Copy(struct{ io.Writer }{c}, from)
}

type connKey struct{}

// ConnContext lets calls find their connection. It leaves out those under TLS, which also write as they read.
func ConnContext(ctx context.Context, accepted net.Conn) context.Context {
	if plain, ok := accepted.(*conn); ok {
		return context.WithValue(ctx, connKey{}, plain)
	}
	return ctx
}

var gatherings = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ServeData answers with JSON that is at hand, and that is asked for very often. It leaves out the
// headers that only a document needs, and sends the reply with one system call, where net/http makes
// two of anything over 4 KiB.
func (c *Call) ServeData(data http.Handler) {
	header := c.Writer.Header()
	delete(header, "Content-Security-Policy")
	delete(header, "Referrer-Policy")
	plain, ok := c.Value(connKey{}).(*conn)
	if !ok {
		data.ServeHTTP(c.Writer, c.Request)
		return
	}
	reply := gatherings.Get().(*bytes.Buffer)
	defer gatherings.Put(reply)
	reply.Reset()
	plain.gathered = reply
	data.ServeHTTP(c.Writer, c.Request)
	_ = http.NewResponseController(c.Writer).Flush() // A buffer takes every write.
	plain.gathered = nil
	// After half a reply, the next would be read as its rest.
	if _, err := plain.Write(reply.Bytes()); err != nil {
		plain.Close()
	}
}
