package challenge_test

import (
	"fmt"
	"maps"
	"sync"

	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const base = "/contests/c"

// open creates the CTF "c", with a challenge for each label whose flag is flag{LABEL}.
func open(s *sitetest.Site, settings M, labels ...string) {
	all := M{"rules": "ctf", "team_size": 50}
	maps.Copy(all, settings)
	s.Contest("c", all)
	for _, label := range labels {
		place(s, label, nil)
	}
}

func place(s *sitetest.Site, label string, fields M) {
	all := M{"title": "Title " + label, "slug": "p-" + label, "label": label, "flags": []M{{"value": "flag{" + label + "}"}}}
	maps.Copy(all, fields)
	s.Admin.Post(base+"/challenges", all)
}

func send(player *sitetest.Client, task, flag string) sitetest.Reply {
	return player.Try("POST", base+"/submissions", M{"task": task, "flag": flag})
}

func solve(player *sitetest.Client, task string) sitetest.Reply {
	player.T.Helper()
	return send(player, task, "flag{"+task+"}").OK().Expect("status", "done", "verdict", "AC")
}

// team enters a team of that many members.
func team(s *sitetest.Site, name string, size int) (members []*sitetest.Client) {
	for i := range size {
		members = append(members, s.User(fmt.Sprint(name, i)))
	}
	id := members[0].Post(base+"/entrants", M{"team": name}).Int("id")
	entrant, err := s.Contests.Entrant(s.T.Context(), contestID(s), id)
	s.Must(err)
	for i, member := range members {
		if member.Entrant = id; i > 0 {
			member.Post(base+"/entrants", M{"invitation": entrant.Invitation})
		}
	}
	return members
}

func contestID(s *sitetest.Site) int64 {
	found, err := s.Contests.BySlug(s.T.Context(), "c")
	s.Must(err)
	return found.ID
}

// atOnce makes the calls together, and counts their replies by status and verdict or code.
func atOnce(calls int, call func(i int) sitetest.Reply) string {
	replies, start := make([]sitetest.Reply, calls), make(chan struct{})
	var callers sync.WaitGroup
	for i := range replies {
		callers.Go(func() {
			<-start
			replies[i] = call(i)
		})
	}
	close(start)
	callers.Wait()
	counts := map[string]int{}
	for _, reply := range replies {
		counts[fmt.Sprint(reply.Status, reply.Text("verdict"), reply.Text("code"))]++
	}
	return fmt.Sprint(counts)
}

func expect(s *sitetest.Site, got, want any) {
	s.T.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.T.Fatalf("got %v, want %v", got, want)
	}
}

func column(s *sitetest.Site, query string) (values []int64) {
	s.T.Helper()
	s.Must(s.DB.Select(s.T.Context(), &values, query))
	return values
}

// expectNoDrift fails if the ledger says anything else than the tables.
func expectNoDrift(s *sitetest.Site) {
	s.T.Helper()
	s.Admin.Post(base+"/rebuild", M{}).Expect("found", 0, "rows.#", 0)
}
