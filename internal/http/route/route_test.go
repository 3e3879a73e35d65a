package route_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"podium/internal/site"
	"podium/internal/testing/sitetest"
)

func TestEverySocketCountsOnceUntilItCloses(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, func(config *site.Config) { config.MaxSockets = 2 })
	s.Contest("c", nil)
	// Without a key a handshake fails, but only once it has been let in.
	handshake := func(protocols string) sitetest.Reply {
		return s.Visitor.With("Upgrade", protocols).With("Connection", "Upgrade").Try("GET", "/contests/c/live", nil)
	}
	for range 3 {
		s.Visitor.With("Upgrade", "websocket").Try("GET", "/contests/c/live?version=x", nil).Refused(422, "invalid_parameter")
		if reply := handshake("websocket"); reply.Status != http.StatusBadRequest {
			t.Fatalf("got %d", reply.Status)
		}
	}
	first := s.Visitor.Socket("/contests/c/live")
	s.Visitor.Socket("/contests/c/notices")
	handshake("websocket").Refused(503, "sockets_full")
	handshake("h2c, WebSocket").Refused(503, "sockets_full")

	s.Must(first.CloseNow())
	sitetest.Eventually(t, "room for another socket", func() bool {
		return handshake("websocket").Status != http.StatusServiceUnavailable
	})
}

func TestGatheredRepliesFollowEachOtherOnOneConnection(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	s.Must(err)
	defer conn.Close()
	s.Must(conn.SetDeadline(time.Now().Add(20 * time.Second)))
	exchanges := []struct {
		method, header string
		status         int
		hasBody        bool
	}{{"HEAD", "", 200, false}, {"GET", "", 200, true}, {"GET", "If-None-Match: *\r\n", 304, false},
		{"GET", "Accept-Encoding: gzip\r\n", 200, true}}
	for _, one := range exchanges {
		_, err := fmt.Fprintf(conn, "%s /api/v1/contests/c/board HTTP/1.1\r\nHost: podium\r\n%s\r\n", one.method, one.header)
		s.Must(err)
	}
	replies := bufio.NewReader(conn)
	for _, one := range exchanges {
		reply, err := http.ReadResponse(replies, &http.Request{Method: one.method})
		s.Must(err)
		body, err := io.ReadAll(reply.Body)
		s.Must(err)
		s.Must(reply.Body.Close())
		if reply.StatusCode != one.status || len(body) > 0 != one.hasBody {
			t.Errorf("%+v: got %d with %d bytes", one, reply.StatusCode, len(body))
		}
	}
}
