//go:build linux

package chaos

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// M is a JSON object to send.
type M = sitetest.M

// record holds every reply of a run.
type record struct {
	t  *testing.T
	mu sync.Mutex
	// statuses counts the replies, and verdicts has what each acknowledged submission deserves.
	statuses map[int]int
	verdicts map[int64]string
}

// insist repeats a call for as long as the cluster cannot take it.
func (r *record) insist(client *sitetest.Client, method, path string, body any) (reply sitetest.Reply) {
	deadline := time.Now().Add(2 * time.Minute)
	for ; r.t.Context().Err() == nil && time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		reply = client.Try(method, path, body)
		r.mu.Lock()
		r.statuses[reply.Status]++
		r.mu.Unlock()
		if reply.Status != 0 && reply.Status < http.StatusBadGateway {
			break
		}
	}
	return reply
}

func (r *record) submit(entrant *sitetest.Client, key string, body M, verdict string) {
	reply := r.insist(entrant.With("Idempotency-Key", key), "POST", "/contests/c/submissions", body)
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.verdicts[reply.Int("id")]; taken || reply.Status != http.StatusOK {
		r.t.Errorf("%s's submission %s got %d %s", entrant.Name, key, reply.Status, reply.Body)
	}
	r.verdicts[reply.Int("id")] = verdict
}

const flagTasks = 12

// play sends flags and programs, at most so many, until stop ends.
func (r *record) play(stop context.Context, entrant *sitetest.Client, random *rand.Rand) {
	for i := 0; i < 100 && stop.Err() == nil; i++ {
		right := random.IntN(3) == 0
		verdict := map[bool]string{true: "AC", false: "WA"}[right]
		body := M{"task": fmt.Sprint("F", random.IntN(flagTasks)), "flag": verdict}
		if random.IntN(4) == 0 {
			body = M{"task": "A", "language": "c", "source": fmt.Sprintf(
				"#include <stdio.h>\nint main() { int a, b; scanf(\"%%d %%d\", &a, &b); printf(\"%%d\", a + b + %d); }", map[bool]int{false: 1}[right])}
		}
		r.submit(entrant, fmt.Sprint(i), body, verdict)
		time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
	}
}

// oversleep is a worker that wakes only once its job has been leased again, and then reports a
// false result. A paused process does the same, but not always while the job is still open.
func (r *record) oversleep(worker *sitetest.Client) {
	var tickets []job.Ticket
	for deadline := time.Now().Add(5 * time.Minute); r.t.Context().Err() == nil && time.Now().Before(deadline); {
		var reply struct{ Lease *job.Lease }
		if _ = json.Unmarshal(r.insist(worker, "POST", "/queue/lease", M{"languages": []string{"python3"}}).Body, &reply); reply.Lease == nil {
			continue
		}
		if tickets = append(tickets, reply.Lease.Ticket); len(tickets) < 2 {
			continue
		}
		late := r.insist(worker, "POST", "/queue/finish", job.Outcome{Ticket: tickets[0], Result: &job.Result{Verdict: spec.TimeLimit}})
		if late.Status != http.StatusConflict {
			r.t.Errorf("a late result got %d %s", late.Status, late.Body)
		}
		r.insist(worker, "POST", "/queue/finish",
			job.Outcome{Ticket: reply.Lease.Ticket, Result: &job.Result{Verdict: spec.Accepted, Score: spec.FullScore}})
		return
	}
}

// viewer watches the board as a browser does, and comes back when its socket breaks.
type viewer struct {
	mu       sync.Mutex
	version  int64
	messages bytes.Buffer
}

func (v *viewer) held() int64 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.version
}

func (v *viewer) watch(ctx context.Context, url string) {
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		//nolint:bodyclose // The library closes it.
		conn, _, err := websocket.Dial(ctx, fmt.Sprint(url, "/api/v1/contests/c/live?version=", v.held()), nil)
		if err != nil {
			continue
		}
		for conn.SetReadLimit(-1); err == nil; {
			var text []byte
			_, text, err = conn.Read(ctx)
			var message struct {
				Type    string
				Version int64
				Page    struct{ Version int64 }
			}
			if json.Unmarshal(text, &message) == nil && (message.Type == "update" || message.Type == "reset") {
				v.mu.Lock()
				v.version = max(message.Version, message.Page.Version)
				v.messages.Write(append(text, '\n'))
				v.mu.Unlock()
			}
		}
		_ = conn.CloseNow()
	}
}

// page applies all messages with the browser's own module.
func (v *viewer) page(t *testing.T) []byte {
	v.mu.Lock()
	defer v.mu.Unlock()
	apply := exec.Command(testenv.Tool(t, "node"), "../../standings/live/testdata/follow.mjs")
	apply.Stdin = bytes.NewReader(v.messages.Bytes())
	pages, err := apply.Output()
	if err != nil {
		t.Fatal(err)
	}
	pages = bytes.TrimSpace(pages)
	return pages[bytes.LastIndexByte(pages, '\n')+1:]
}
