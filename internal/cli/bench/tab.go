package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

// Tab is one open page of a contest, which makes the requests that its scripts would. A test holds it to Chromium.
type Tab struct {
	caller
	path, contest string
	// parts holds the ids of the live parts that listen for each topic.
	parts  map[string][]string
	socket *websocket.Conn
	// Fetches counts what it has fetched for notices, and Waiting the notices whose fetches are still to come or under way.
	Fetches, Waiting *atomic.Int64

	mu      sync.Mutex
	topics  []string
	changed bool
	failure error
}

var (
	livePart     = regexp.MustCompile(` id="([^"]+)"[^<>]*? data-refresh="([^"]+)"`)
	contestMark  = regexp.MustCompile(` data-contest="([^"]+)"`)
	boardMark    = regexp.MustCompile(` data-source="([^"]+)"`)
	standingMark = regexp.MustCompile(` data-watches="([^"]+)"`)
)

// The scripts' own intervals and topics.
const (
	latestInterval             = time.Minute
	graphPause, graphPauseMore = 2 * time.Second, 4 * time.Second
)

var topicsOfLatest = []string{"clarifications", "tasks", "start"}

// OpenTab loads a page and follows it until ctx ends. It adds to the two counts.
func OpenTab(ctx context.Context, server, token, path string, fetches, waiting *atomic.Int64) (*Tab, error) {
	t := &Tab{caller: caller{ctx, server, token}, path: path, parts: map[string][]string{}, Fetches: fetches, Waiting: waiting}
	return t, attempt(t.open)
}

func (t *Tab) open() {
	page := t.fetch(http.MethodGet, t.path, nil)
	// The rows of a board have no live part, and are nearly all of its page.
	if bytes.Contains(page, []byte("data-table")) {
		page = slices.Concat(page[:bytes.LastIndex(page, []byte("<thead>"))], page[bytes.LastIndex(page, []byte("</tbody>")):])
	}
	for _, match := range livePart.FindAllSubmatch(page, -1) {
		for topic := range strings.FieldsSeq(string(match[2])) {
			t.parts[topic] = append(t.parts[topic], string(match[1]))
		}
	}
	mark := func(pattern *regexp.Regexp) string {
		if match := pattern.FindSubmatch(page); match != nil {
			return html.UnescapeString(string(match[1]))
		}
		return ""
	}
	t.contest = mark(contestMark)
	switch source, view := mark(boardMark), mark(standingMark); {
	case source != "":
		t.socket = t.caller.socket(t.contest + "/live?" + source + "&version=0")
		if bytes.Contains(page, []byte(`data-module="graph"`)) {
			t.fetchAPI("/bloods?" + source)
			t.followGraph(source)
		}
	case view != "":
		t.socket = t.caller.socket(t.contest + "/standing?view=" + view)
	default:
		t.socket = t.caller.socket(t.contest + "/notices")
	}
	t.pollLatest()
	go t.try(t.listen)
}

func (t *Tab) fetchAPI(path string) { t.discard("/api/v1" + t.contest + path) }

// try keeps the first failure of what goes on in the background.
func (t *Tab) try(step func()) {
	if t.ctx.Err() != nil {
		return
	}
	if err := attempt(step); err != nil && t.ctx.Err() == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.failure = cmp.Or(t.failure, err)
	}
}

// Failure returns what has gone wrong since the page was opened, if anything.
func (t *Tab) Failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure
}

func (t *Tab) pollLatest() {
	t.fetchAPI("/clarifications/latest")
	time.AfterFunc(latestInterval, func() { t.try(t.pollLatest) })
}

func (t *Tab) followGraph(source string) {
	t.fetchAPI("/graph?" + source)
	var look func()
	look = func() {
		time.AfterFunc(graphPause+rand.N(graphPauseMore), func() {
			t.mu.Lock()
			changed := t.changed
			t.changed = false
			t.mu.Unlock()
			if changed {
				t.try(func() { t.followGraph(source) })
			} else {
				t.try(look)
			}
		})
	}
	look()
}

func (t *Tab) listen() {
	defer t.socket.CloseNow() //nolint:errcheck // The server may have closed it.
	// A notice is short, and of any other message only the start is needed.
	head := make([]byte, 128)
	for {
		_, content, err := t.socket.Reader(t.ctx)
		check(err)
		count, _ := io.ReadFull(content, head)
		must(io.Copy(io.Discard, content))
		var notice struct {
			Type, Topic string
			SpreadMS    int64 `json:"spread_ms"`
		}
		switch start := head[:count]; {
		case bytes.HasPrefix(start, []byte(`{"type":"update"`)):
			t.mu.Lock()
			t.changed = true
			t.mu.Unlock()
		case bytes.HasPrefix(start, []byte(`{"type":"standing"`)), json.Unmarshal(start, &notice) != nil:
		default:
			t.hear(cmp.Or(notice.Topic, notice.Type), time.Duration(notice.SpreadMS)*time.Millisecond)
		}
	}
}

// hear gathers the topics that come during one random wait, and then fetches what listens for them.
func (t *Tab) hear(topic string, spread time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.topics = append(t.topics, topic)
	if len(t.topics) > 1 {
		return
	}
	t.Waiting.Add(1)
	time.AfterFunc(rand.N(spread+1), func() {
		defer t.Waiting.Add(-1)
		t.try(t.refresh)
	})
}

func (t *Tab) refresh() {
	t.mu.Lock()
	topics := t.topics
	t.topics = nil
	t.mu.Unlock()
	address, ids := must(url.Parse(t.path)), []string{}
	for _, topic := range topics {
		ids = append(ids, t.parts[topic]...)
	}
	if query := address.Query(); len(ids) > 0 {
		query["part"] = slices.Compact(slices.Sorted(slices.Values(ids)))
		t.Fetches.Add(1)
		t.discard(address.Path + "?" + query.Encode())
	}
	if slices.ContainsFunc(topics, func(topic string) bool { return slices.Contains(topicsOfLatest, topic) }) {
		t.fetchAPI("/clarifications/latest")
	}
}
