package clicsapi_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"testing"

	"podium/internal/hall/clicsapi"
	"podium/internal/model/spec"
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

func TestFeedsAreCompressedAndTaggedUntilTheyChange(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada, reader := s.Entrant("c", "ada"), s.Admin.With("Accept-Encoding", "gzip")
	paths := []string{"/api/clics/contests/c/scoreboard", "/api/v1/contests/c/ctftime", "/api/v1/contests/c/balloons"}
	tags := map[string]string{}
	for _, path := range append(paths, "/api/clics/contests/c/event-feed?stream=false", "/api/clics/contests/c/teams") {
		packed := reader.Fetch("GET", path, nil).OK()
		unpacker, err := gzip.NewReader(bytes.NewReader(packed.Body))
		s.Must(err)
		unpacked, err := io.ReadAll(unpacker)
		s.Must(err)
		if plain := s.Admin.With("Accept-Encoding", "identity").Page(path); plain != string(unpacked) {
			t.Errorf("%s unpacks to %s, and not to %s", path, unpacked, plain)
		}
		tags[path] = packed.Header.Get("ETag")
	}
	statuses := func() (all []int) {
		for _, path := range paths {
			all = append(all, reader.With("If-None-Match", tags[path]).Fetch("GET", path, nil).Status)
		}
		return all
	}
	before := statuses()
	ada.Submit("c", "A")
	s.Judge(spec.Accepted)
	if got := fmt.Sprint(before, statuses()); got != "[304 304 304] [200 200 200]" {
		t.Errorf("before and after a solve the statuses are %s", got)
	}
}
