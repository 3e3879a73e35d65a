package webhook_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/ctf/webhook"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const base = "/contests/c"

type received struct {
	header http.Header
	body   string
}

// receiver keeps what it is sent, once it has refused as many messages as it is told to.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	messages []received
}

func listen(t *testing.T, refusals int) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		if refusals--; refusals >= 0 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		r.messages = append(r.messages, received{request.Header, string(body)})
	}))
	t.Cleanup(r.Close)
	return r
}

// expect waits for one message for each text, and fails unless they hold the texts in order.
func (r *receiver) expect(t *testing.T, texts ...string) (got []received) {
	t.Helper()
	sitetest.Eventually(t, "messages", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		got = r.messages
		return len(got) >= len(texts)
	})
	for i, message := range got {
		if i >= len(texts) || !strings.Contains(message.body, texts[i]) {
			t.Fatalf("got %v, want %q", got, texts)
		}
	}
	return got
}

func open(s *sitetest.Site) {
	s.Contest("c", M{"rules": "ctf"})
	for label, held := range map[string]bool{"a": false, "b": true} {
		s.Admin.Post(base+"/challenges", M{"title": "Task " + label, "label": label, "held": held, "flags": []M{{"value": "yes"}}})
	}
}

func solve(s *sitetest.Site, name, task string) {
	s.Entrant("c", name).Post(base+"/submissions", M{"task": task, "flag": "yes"})
}

func TestNewsIsSignedAndSentOnceThoughTwoNodesRun(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		ctx, stop := context.WithCancel(t.Context())
		var second sync.WaitGroup
		defer second.Wait()
		defer stop()
		other := webhook.New(s.DB, s.Bus, s.Ledger, s.Boards, s.Audit, s.Contests)
		s.Ledger.Follow(other.Follow)
		second.Go(func() { other.Run(ctx) })

		open(s)
		solve(s, "before", "a")
		plain, discord := listen(t, 1), listen(t, 0)
		secret := s.Admin.Post(base+"/webhooks", M{"url": plain.URL, "releases": true}).Text("secret")
		s.Admin.Post(base+"/webhooks", M{"url": discord.URL, "format": "discord", "bloods": 1})
		s.Admin.Patch(base+"/tasks/b", M{"held": false})
		solve(s, "second", "a")
		solve(s, "a_b", "b")

		discord.expect(t, `{"allowed_mentions":{"parse":[]},"content":"🩸 First blood on **Task b** goes to **a\\_b**."}`)
		for _, message := range plain.expect(t, `"event":"release","contest":"c","tasks":[{"label":"b"`, `"name":"second"`,
			`"title":"Task b","blood":1`) {
			signature := hmac.New(sha256.New, []byte(secret))
			fmt.Fprint(signature, message.header.Get("Podium-Delivery"), ".", message.header.Get("Podium-Timestamp"), ".", message.body)
			if got := message.header.Get("Podium-Signature"); got != fmt.Sprintf("sha256=%x", signature.Sum(nil)) {
				t.Errorf("%s is not the signature of %s", got, message.body)
			}
		}
		sitetest.Eventually(t, "the counts", func() bool { return s.Admin.Get(base+"/webhooks").Text("webhooks.*.sent") == "[3 1]" })
		s.Admin.Get(base+"/webhooks").Expect("webhooks.*.waiting", "[0 0]")
		s.Admin.Delete(base + "/webhooks/1")
	})
}

func TestAFreezeHoldsEverythingBack(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s)
	hook := listen(t, 0)
	s.Admin.Post(base+"/webhooks", M{"url": hook.URL, "releases": true})
	s.Admin.Patch(base, M{"freezes_at": time.Now()})
	s.Admin.Patch(base+"/tasks/b", M{"held": false})
	solve(s, "ada", "a")

	// By the time that a later solve in an open contest is announced, the frozen one would have been.
	s.Contest("open", M{"rules": "ctf"})
	s.Admin.Post("/contests/open/challenges", M{"title": "Open", "flags": []M{{"value": "yes"}}})
	s.Admin.Post("/contests/open/webhooks", M{"url": hook.URL})
	s.Entrant("open", "bob").Post("/contests/open/submissions", M{"task": "A", "flag": "yes"})
	hook.expect(t, "bob")
	s.Admin.Get(base+"/webhooks").Expect("webhooks.0.sent", 0, "webhooks.0.waiting", 0)

	s.Admin.Post(base+"/unfreeze", M{})
	hook.expect(t, "bob", "Task b", "ada")
}

func TestOnlyAnAdministratorsWebhookCallsInwards(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s)
	hook, judge := listen(t, 0), s.User("judge")
	s.Admin.Put(base+"/jury/judge", M{"role": "judge"})
	judge.Try("POST", base+"/webhooks", M{"url": "example"}).Refused(422, "invalid_url")
	id := judge.Post(base+"/webhooks", M{"url": hook.URL + "/token"}).Text("id")
	detail := judge.Try("POST", base+"/webhooks/"+id+"/test", M{}).Refused(409, "webhook_failed").Text("detail")
	if !strings.Contains(detail, "not public") || strings.Contains(detail+s.Admin.Page(base+"/jury/webhooks"), "/token") {
		t.Fatalf("the refusal is %q, or the page shows the address", detail)
	}
	s.Admin.Post(base+"/webhooks/"+s.Admin.Post(base+"/webhooks", M{"url": hook.URL}).Text("id")+"/test", M{})
	hook.expect(t, `"event":"test"`)
}
