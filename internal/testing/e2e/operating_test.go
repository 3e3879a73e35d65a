package e2e

import (
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestAFullDiskRefusesClearlyAndServiceReturnsWithRoom(t *testing.T) {
	t.Parallel()
	// The small disk exists only in a mount namespace of the test's own, and is reached through /proc.
	disk, unshare := t.TempDir(), []string{testenv.Tool(t, "unshare"), "--map-root-user", "--mount"}
	if output, err := exec.Command(unshare[0], unshare[1], unshare[2], "mount", "-t", "tmpfs", "none", disk).CombinedOutput(); err != nil {
		testenv.Missing(t, "this user cannot mount a small disk: %s", output)
	}
	keeper := sitetest.SpawnUnder(t, append(unshare, "sh", "-c", `mount -t tmpfs -o size=32m none "$0" && echo kept && exec sleep 1h`, disk))
	keeper.Find("kept")
	enter := []string{testenv.Tool(t, "nsenter"), "--target", fmt.Sprint(keeper.Process.Pid), "--user", "--mount", "--preserve-credentials"}
	server := sitetest.SpawnUnder(t, enter, "serve", "--slots", "0", "--data", disk, "--listen", "127.0.0.1:0")
	url, inside := server.URL(), fmt.Sprintf("/proc/%d/root%s", keeper.Process.Pid, disk)
	signedIn := sitetest.NewClient(t, url,
		"").Post("/setup", M{"code": server.Find(`/setup#(\S+)\n`), "name": "root", "password": "correct horse"})
	session, _ := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
	s := sitetest.Remote(t, url, session.Value)
	s.Contest("c", nil, "A")
	ada := s.Entrant("c", "ada")
	ada.Submit("c", "A")

	filler := filepath.Join(inside, "filler")
	if err := os.WriteFile(filler, make([]byte, 32<<20), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}
	for range 3 {
		ada.Try("POST", "/contests/c/submissions", M{"task": "A", "language": "cpp", "source": "x"}).Refused(503, "disk_full")
	}
	s.Admin.Try("POST", "/problems/import", sitetest.Zip(t, sitetest.SumPackage())).Refused(503, "disk_full")
	ada.Get("/contests/c/board").Expect("rows.0.cells.0.pending", 1)
	if !strings.Contains(s.Admin.Page("/contests/c/jury"), "only 0 MiB left") || !strings.Contains(s.Admin.Page("/metrics"), "disk_low 1") {
		t.Error("the desk or the metrics do not warn")
	}

	// A start on the full disk, after a clean stop has taken SQLite's log away.
	s.Must(server.Process.Signal(os.Interrupt))
	s.Must(server.Wait())
	_ = os.WriteFile(filler, make([]byte, 32<<20), 0o600)
	server = sitetest.SpawnUnder(t, enter, "serve", "--slots", "0", "--data", disk, "--listen", strings.TrimPrefix(url, "http://"))
	server.URL()
	ada.Get("/contests/c/board").Expect("rows.0.cells.0.pending", 1)

	s.Must(os.Remove(filler))
	ada.Submit("c", "A")
	s.Import(sitetest.SumPackage())
	s.Judge(spec.WrongAnswer)
	s.Judge(spec.Accepted)
	ada.Get("/contests/c/board").Expect("rows.0.solved", 1, "rows.0.cells.0.attempts", 2)
	s.Admin.Post("/contests/c/rebuild", M{}).Expect("submissions", 2, "differences.#", 0)
}

func TestAForwardedAddressIsBelievedOnlyFromTrustedProxies(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string]string{"10.0.0.0/8": "127.0.0.1", "127.0.0.1/32": "10.1.1.1",
		"127.0.0.1/32 10.0.0.0/8": "192.0.2.7"} {
		s := sitetest.Start(t, func(config *site.Config) {
			for _, trusted := range strings.Fields(proxies) {
				config.TrustedProxies = append(config.TrustedProxies, netip.MustParsePrefix(trusted))
			}
		})
		s.Contest("c", nil, "A")
		id := s.Entrant("c", "ada").With("X-Forwarded-For", "203.0.113.9, 192.0.2.7:4711, 10.1.1.1").Submit("c", "A")
		s.Admin.Get(fmt.Sprint("/submissions/", id)).Expect("jury.address", want)
	}
}

func handshake(client *sitetest.Client) sitetest.Reply {
	return client.With("Upgrade", "websocket").With("Connection", "Upgrade").Try("GET", "/contests/c/live", nil)
}

func TestPastTheCapOnSocketsTheBoardFollowsByPolling(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, func(config *site.Config) { config.MaxSockets = 1 })
	s.Contest("c", nil, "A")
	ada := s.Entrant("c", "ada")
	ada.Socket("/contests/c/live")
	if refusal := handshake(ada).Refused(503, "sockets_full"); refusal.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	window := s.Visitor.Window()
	window.Go("/contests/c/board")
	window.Wait("performance.getEntriesByType('resource').some((read) => read.name.includes('/board?') && read.transferSize <= 300)")
	s.Entrant("c", "bob")
	window.See(".board", "bob")
}

func TestACookieOpensNoSocketWithoutAnOrigin(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	browser := s.Visitor.With("Cookie", "podium_session="+s.Admin.Token)
	handshake(browser).Refused(403, "cross_origin")
	browser.With("Origin", s.URL).Socket("/contests/c/live?view=jury").Until("reset")
}

func TestMetricsTellOfRequestsAndTheQueueWithoutQueriesWhileIdle(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada := s.Entrant("c", "ada")
	expect := func(lines ...string) {
		t.Helper()
		metrics := s.Admin.Page("/metrics")
		for _, line := range lines {
			if !strings.Contains(metrics, "\n"+line+"\n") {
				t.Errorf("the metrics lack %s:\n%s", line, metrics[strings.Index(metrics, "podium_"):])
			}
		}
	}
	expect("podium_queue_depth 0")
	ada.Submit("c", "A")
	ada.Try("GET", "/contests/absent", nil)
	expect("podium_queue_depth 1", `podium_request_seconds_count{route="GET /api/v1/contests/{contest}",status="404"} 1`)
	s.Judge(spec.Accepted)
	expect("podium_queue_depth 0", "podium_queue_age_seconds 0", "podium_judgements_total 1", "podium_board_lag_entries 0")
	sitetest.Eventually(t, "a scrape without a query", func() bool {
		before, _ := s.DB.Queries()
		expect()
		after, _ := s.DB.Queries()
		return after == before
	})
}
