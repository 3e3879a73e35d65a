package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
)

type arrival struct {
	version int64
	at      time.Time
	size    int
}

// viewer notes when each version reaches one socket.
type viewer struct {
	mu       sync.Mutex
	arrivals []arrival
	failed   error
}

func (v *viewer) listen(conn *websocket.Conn) {
	var message bytes.Buffer
	for {
		_, content, err := conn.Reader(context.Background())
		message.Reset()
		if err == nil {
			_, err = message.ReadFrom(content)
		}
		v.mu.Lock()
		// Decoding all of it would cost the clients more than sending costs the server.
		if _, rest, found := bytes.Cut(message.Bytes(), []byte(`"version":`)); found {
			got := arrival{at: time.Now(), size: message.Len()}
			for ; len(rest) > 0 && '0' <= rest[0] && rest[0] <= '9'; rest = rest[1:] {
				got.version = 10*got.version + int64(rest[0]-'0')
			}
			v.arrivals = append(v.arrivals, got)
		}
		v.failed = err
		v.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// take returns what has arrived, once that includes a version.
func (v *viewer) take(version int64) (arrivals []arrival) {
	v.mu.Lock()
	defer v.mu.Unlock()
	check(v.failed)
	if len(v.arrivals) > 0 && v.arrivals[len(v.arrivals)-1].version >= version {
		arrivals, v.arrivals = v.arrivals, nil
	}
	return arrivals
}

// audience has one socket for each team, spread over the pages. Each solve raises the version by one.
type audience struct {
	viewers []viewer
	conns   []*websocket.Conn
	version int64
	// messages and bytes count all that has arrived.
	messages, bytes int
}

func (a *audience) gather(c *ctf, url string, version int64) {
	a.viewers, a.conns, a.version = make([]viewer, c.teams), make([]*websocket.Conn, c.teams), version
	spread(16, c.teams, func(i int) {
		a.conns[i] = caller{c.ctx, url, c.tokens[i]}.socket(fmt.Sprintf("%s/live?page=%d&version=%d", ctfPath, i%c.pages()+1, version))
		go a.viewers[i].listen(a.conns[i])
	})
	// Either side clears up after so many handshakes.
	time.Sleep(time.Duration(c.run.sized(1000)) * time.Millisecond)
}

func (a *audience) leave() {
	for _, conn := range a.conns {
		if conn != nil {
			_ = conn.CloseNow() // The server may have closed it.
		}
	}
}

// p99 sends on a schedule, and returns the 99th percentile, over every socket and every change, of the
// time from when the change was due to be sent until the socket had it.
func (r *run) p99(a *audience, times []time.Time, send func()) float64 {
	onSchedule(times, send)
	var waits []float64
	for i := range a.viewers {
		var arrivals []arrival
		r.until("an update", func() bool {
			arrivals = a.viewers[i].take(a.version + int64(len(times)))
			return arrivals != nil
		})
		for change, due := range times {
			first := slices.IndexFunc(arrivals, func(got arrival) bool { return got.version > a.version+int64(change) })
			waits = append(waits, milliseconds(arrivals[first].at.Sub(due)))
		}
		for _, got := range arrivals {
			a.messages, a.bytes = a.messages+1, a.bytes+got.size
		}
	}
	a.version += int64(len(times))
	return quantile(waits, 0.99)
}

// measureSockets returns the server's peak memory. Each repeat has fresh servers and sockets, so that
// only one audience at a time needs open files.
func (r *run) measureSockets(c *ctf, name string, perSecond int) (megabytes float64) {
	var (
		length = time.Duration(r.sized(5000)) * time.Millisecond
		ours   *audience
	)
	row := r.compare(
		Row{Name: name, What: fmt.Sprintf("Flag sent to update received, p99: %d sockets, %d solves a second", c.teams, perSecond), Unit: "ms"},
		5, func() float64 {
			c.restart()
			c.awaitBoard()
			ours = new(audience)
			defer ours.leave()
			ours.gather(c, c.url, c.visitor().board(1).Version)
			wait := r.p99(ours, schedule(perSecond, length), c.solve)
			c.checkBoard()
			if c.visitor().board(1).Version != ours.version {
				check(fmt.Errorf("the board is not at version %d, which the sockets hold", ours.version))
			}
			megabytes = max(megabytes, c.megabytes("VmHWM"))
			return wait
		}, func() float64 {
			bare, baseline := r.startBaseline()
			defer bare.stop()
			theirs := new(audience)
			defer theirs.leave()
			theirs.gather(c, baseline.url, 0)
			path := fmt.Sprint("/broadcast?", ours.bytes/ours.messages)
			return r.p99(theirs, schedule(perSecond, length), func() { baseline.fetch(http.MethodPost, path, nil) })
		})
	r.report(row.judged("at most 1.5 times, plus 100 ms", row.Podium <= 1.5*row.Baseline+100).
		noting("%d bytes a message, %.1f MB a second in all", ours.bytes/ours.messages, float64(ours.bytes)/length.Seconds()/1e6))
	return megabytes
}

func (r *run) measureCrowd() {
	crowd := r.usualSize()
	crowd.teams = r.sized(10_000)
	c := r.newCTF(crowd)
	defer func() { c.stop() }()
	if peak := r.measureSockets(c, "crowd", 2); peak > 0 {
		r.report(
			Row{
				Name:   "crowd-memory",
				What:   "The server's peak memory with those sockets",
				Unit:   "MB",
				Podium: peak,
			}.judged("under 600 MB", peak < 600),
		)
	}
}
