package instance_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const ctf = "/contests/ctf"

func own(label string) string { return ctf + "/tasks/" + label + "/instance" }

// await returns a player's instance once it is in a state.
func await(player *sitetest.Client, label, state string) (reply sitetest.Reply) {
	player.T.Helper()
	sitetest.Eventually(player.T, label+" to be "+state, func() bool {
		reply = player.Get(own(label))
		if reply.Text("state") == "failed" && state != "failed" {
			player.T.Fatalf("%s has failed: %s", label, reply.Body)
		}
		return reply.Text("state") == state
	})
	return reply
}

// visit returns what an instance says to a visitor, or "".
func visit(instance sitetest.Reply) string {
	conn, err := net.DialTimeout("tcp", net.JoinHostPort(instance.Text("host"), instance.Text("port")), 5*time.Second)
	if err != nil {
		return ""
	}
	defer conn.Close()
	if instance.Text("addresses.0.protocol") == "http" {
		fmt.Fprint(conn, "GET / HTTP/1.0\r\n\r\n")
	}
	text, _ := io.ReadAll(conn)
	parts := strings.Split(string(text), "\r\n\r\n")
	return strings.TrimSpace(parts[len(parts)-1])
}

func findings(s *sitetest.Site) string {
	return s.Admin.Get(ctf + "/checklist").Text("findings.*.code")
}

func place(s *sitetest.Site, label, flag string, service M) {
	s.T.Helper()
	s.Admin.Post(ctf+"/challenges", M{
		"title": label, "label": label, "description": "Go to `nc {{ IP }} 1337`.", "flags": []M{{"value": flag}}, "service": service,
	})
}

func ban(s *sitetest.Site, player *sitetest.Client) {
	s.Admin.Patch(fmt.Sprint(ctf, "/entrants/", player.Entrant), M{"banned": true, "reason": "a test"})
}

func want(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
}
