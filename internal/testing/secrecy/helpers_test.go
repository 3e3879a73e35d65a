package secrecy

import (
	"maps"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const (
	day      = 24 * time.Hour
	password = "correct horse"
)

func in(span time.Duration) time.Time { return time.Now().Add(span) }

// staff returns a new user who may create contests, courses and problems.
func staff(s *sitetest.Site, name string) *sitetest.Client {
	s.Admin.Post("/users", M{"name": name, "role": "staff"})
	return s.As(name)
}

// host has a user create a public icpc contest that runs now, but for the given settings.
func host(by *sitetest.Client, slug string, settings M) string {
	all := M{
		"slug": slug, "title": slug, "rules": "icpc", "visibility": "public", "submissions_per_minute": 0,
		"starts_at": in(-time.Hour), "ends_at": in(time.Hour),
	}
	maps.Copy(all, settings)
	by.Post("/contests", all)
	return "/contests/" + slug
}

// hides fails the test if any of the paths, which are pages or under /api, gives the caller a text.
func hides(t *testing.T, caller *sitetest.Client, text string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if reply := caller.Fetch("GET", path, nil); strings.Contains(string(reply.Body), text) || reply.Status == 0 || reply.Status >= 500 {
			t.Errorf("%q finds %s at %s, with the status %d", caller.Name, text, path, reply.Status)
		}
	}
}

// shows is the opposite of hides.
func shows(t *testing.T, caller *sitetest.Client, text string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if reply := caller.Fetch("GET", path, nil); !strings.Contains(string(reply.Body), text) {
			t.Errorf("%q misses %s at %s: %d %.300s", caller.Name, text, path, reply.Status, reply.Body)
		}
	}
}
