package docker

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/ctf/engine"
)

func TestAStartWaitsForTheFirewallOnlyWhenThatIsOverdue(t *testing.T) {
	t.Parallel()
	var settings atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/wait") {
			settings.Add(1)
		}
		_, _ = io.WriteString(w, "null")
	}))
	defer host.Close()
	e := &Engine{
		api: engine.API{Base: host.URL, Transport: host.Client().Transport}, networks: map[netip.Prefix]network{},
		options: Options{Range: netip.MustParsePrefix("10.209.0.0/16")},
	}
	start := func() error { return e.Start(t.Context(), engine.Plan{Site: "site", Run: "run"}) }
	survey := func() error {
		_, err := e.List(t.Context(), "site")
		return err
	}
	for i, step := range []struct {
		age  time.Duration
		call func() error
		sets int32
	}{{guardRenewal, start, 0}, {guardRenewal, survey, 1}, {0, survey, 0}, {guardLasts, start, 1}} {
		e.guardedAt.Store(time.Now().Add(-step.age).Unix())
		if err, sets := step.call(), settings.Swap(0); err != nil || sets != step.sets {
			t.Errorf("step %d set the firewall %d times: %v", i, sets, err)
		}
	}
}
