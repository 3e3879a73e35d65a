package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// wire makes requests over one connection. It is leaner than an http.Client, whose own work, on the
// same cores, would hide the difference between two servers.
type wire struct {
	net.Conn
	replies *bufio.Reader
	body    bytes.Buffer
}

func dial(url string) *wire {
	conn := must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
	check(conn.SetDeadline(time.Now().Add(patience)))
	return &wire{Conn: conn, replies: bufio.NewReader(conn)}
}

// exchange sends a request, and returns the body of its reply. The bytes last until the next call.
func (w *wire) exchange(format string, args ...any) []byte {
	must(fmt.Fprintf(w.Conn, format, args...))
	reply, err := http.ReadResponse(w.replies, nil)
	check(err)
	defer reply.Body.Close()
	w.body.Reset()
	must(w.body.ReadFrom(reply.Body))
	if reply.StatusCode != http.StatusOK {
		check(fmt.Errorf("a request got %s: %.300s", reply.Status, w.body.Bytes()))
	}
	return w.body.Bytes()
}

// page returns a page of the board, compressed.
func (w *wire) page(number int) []byte {
	return w.exchange("GET /api/v1%s/board?page=%d HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n\r\n", ctfPath, number)
}

// flag sends the right flag for a task.
func (w *wire) flag(token string, task int) {
	body := fmt.Sprintf(`{"task":%q,"flag":%q}`, label(task), flagOf(task))
	reply := w.exchange("POST /api/v1%s/submissions HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", ctfPath, token, len(body), body)
	if !bytes.Contains(reply, []byte(`"verdict":"AC"`)) {
		check(fmt.Errorf("a right flag got %s", reply))
	}
}
