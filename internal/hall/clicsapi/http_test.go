package clicsapi_test

import (
	"net/http"
	"testing"

	"podium/internal/hall/clicsapi"
	"podium/internal/testing/sitetest"
)

func TestVisitorsCannotFillANodeWithOpenFeeds(t *testing.T) {
	t.Parallel()
	const path = "/api/clics/contests/c/event-feed"
	s := sitetest.Start(t)
	s.Contest("c", nil)
	open := func(token string) *http.Response {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path, nil)
		s.Must(err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		s.Must(err)
		t.Cleanup(func() { response.Body.Close() })
		return response
	}
	first := open("")
	for range clicsapi.MaxFollowers - 1 {
		open("") //nolint:bodyclose // The test's end closes it.
	}
	//nolint:bodyclose // The test's end closes them.
	if visitor, jury := open(
		"",
	).StatusCode, open(
		s.Admin.Token,
	).StatusCode; first.StatusCode != http.StatusOK || visitor != http.StatusServiceUnavailable ||
		jury != http.StatusOK {
		t.Fatalf("the first got %d, one too many %d, and the jury %d", first.StatusCode, visitor, jury)
	}
	s.Visitor.Fetch("GET", path+"?stream=false", nil).OK()
	first.Body.Close()
	sitetest.Eventually(t, "a free place",
		func() bool { return open("").StatusCode == http.StatusOK }) //nolint:bodyclose // The test's end closes it.
}

func TestAnUnknownEndpointIsRefusedInTheSpecificationsForm(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Visitor.Fetch("GET", "/api/clics/contests/c/commentary", nil).Expect("code", 404)
	s.Visitor.Fetch("GET", "/api/clics/", nil).Expect("version", "2023-06")
}

func TestTheListHasOnlyContestsWhoseEndpointsAnswer(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("open", nil)
	s.Contest("timed", sitetest.M{"timer_minutes": 60})
	s.Contest("homework", sitetest.M{"rules": "homework"})
	waiting, sitting, tool := s.Entrant("timed", "ada"), s.Entrant("timed", "bob"), s.User("tool")
	sitting.Post("/contests/timed/timer", sitetest.M{})
	s.Admin.Put("/contests/timed/jury/tool", sitetest.M{"role": "observer"})
	for caller, listed := range map[*sitetest.Client]string{
		s.Visitor: "[open]", waiting: "[open]", sitting: "[timed open]", tool: "[timed open]", s.Admin: "[homework timed open]",
	} {
		for _, id := range caller.Fetch("GET", "/api/clics/contests", nil).Expect("*.id", listed).At("*.id").([]any) {
			caller.Fetch("GET", "/api/clics/contests/"+id.(string)+"/scoreboard", nil).OK()
		}
	}
}
