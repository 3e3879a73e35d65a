package bench

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// reader asks for board pages over one connection. It is leaner than an http.Client, whose own work
// would hide the difference between two servers.
type reader struct {
	conn    net.Conn
	replies *bufio.Reader
	body    bytes.Buffer
}

func newReader(url string) *reader {
	conn := must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
	check(conn.SetDeadline(time.Now().Add(patience)))
	return &reader{conn: conn, replies: bufio.NewReader(conn)}
}

// page returns a page, compressed. The bytes last until the next call.
func (r *reader) page(number int) []byte {
	must(fmt.Fprintf(r.conn, "GET /api/v1%s/board?page=%d HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n\r\n", ctfPath, number))
	reply, err := http.ReadResponse(r.replies, nil)
	check(err)
	defer reply.Body.Close()
	r.body.Reset()
	if must(r.body.ReadFrom(reply.Body)); reply.StatusCode != http.StatusOK {
		check(fmt.Errorf("a board read got %s", reply.Status))
	}
	return r.body.Bytes()
}

// readFor returns how many pages a second 32 readers get. Each decodes its last one.
func readFor(length time.Duration, url string, pages int) float64 {
	var reads atomic.Int64
	began := time.Now()
	together(slices.Repeat([]func(){func() {
		r := newReader(url)
		defer r.conn.Close()
		var last []byte
		for last == nil || time.Since(began) < length {
			last = r.page(int(reads.Add(1))%pages + 1)
		}
		var page boardPage
		if check(json.Unmarshal(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(last))))), &page)); len(page.Rows) == 0 {
			check(fmt.Errorf("%s gave a page without rows", url))
		}
	}}, 32)...)
	return float64(reads.Load()) / time.Since(began).Seconds()
}

func (r *run) measureReads() {
	c := r.usualContest()
	bare, baseline := r.startBaseline()
	defer bare.stop()
	source, sent := newReader(c.url), 0
	defer source.conn.Close()
	for number := 1; number <= c.pages(); number++ {
		page := source.page(number)
		baseline.fetch(http.MethodPut, fmt.Sprintf("/api/v1%s/board?page=%d", ctfPath, number), bytes.NewReader(page))
		sent += len(page)
	}
	length := time.Duration(r.sized(3000)) * time.Millisecond
	row := r.compare(Row{Name: "reads", What: "Board reads, while 20 solves a second arrive", Unit: "a second"}, 5, func() (rate float64) {
		together(func() { onSchedule(schedule(20, length), c.solve) }, func() { rate = readFor(length, c.url, c.pages()) })
		return rate
	}, func() float64 { return readFor(length, baseline.url, c.pages()) })
	c.checkBoard()
	r.report(row.atLeast(0.7).noting("%d pages of %d compressed bytes on average", c.pages(), sent/c.pages()))
}
