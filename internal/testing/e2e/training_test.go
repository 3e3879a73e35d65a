package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestAListShowsProgressToThoseWhoMaySeeIt(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		for slug, public := range map[string]bool{"one": true, "two": true, "secret": false} {
			s.Admin.Patch("/problems/"+s.Import(sitetest.SumPackage()), M{"slug": slug, "public": public})
		}
		class := s.Class("cs", "ada", "bob")
		ada, lists := s.As("ada"), class.Path+"/training"
		class.Teacher.Try("POST", lists, M{"title": "T", "problems": []string{"secret"}}).Refused(422, "problem_not_public")
		class.Teacher.Try("POST", lists, M{"title": "T", "problems": []string{"one", "ONE"}}).Refused(422, "problem_repeated")
		class.Teacher.Get(lists).Expect("lists.#", 0)
		id := class.Teacher.Post(lists, M{"title": "Week 1", "problems": []string{"two", "one"}}).Text("id")
		for problem, verdict := range map[string]spec.Verdict{"one": spec.Accepted, "two": spec.WrongAnswer} {
			ada.Post("/problems/"+problem+"/submissions", M{"language": "cpp", "source": sitetest.RightCpp})
			s.Judge(verdict)
		}
		ada.Get(lists).Expect("lists.0.solved", 1, "lists.0.size", 2)
		class.Teacher.Get(lists+"/"+id+"/members").
			Expect("members.#", 2, "members.0.progress.0", "tried", "members.0.progress.1", "solved", "members.1.solved", 0)
		s.As("bob").Get(lists+"/"+id+"/members").Expect("members.#", 1, "members.0.name", "bob")
		s.Visitor.Try("GET", "/archive/training/"+id, nil).Refused(404, "list_not_found")
		ada.Try("PUT", "/archive/training/"+id+"/joined", M{"joined": true}).Refused(404, "list_not_found")

		// A problem that is private for a while keeps its place.
		s.Admin.Patch("/problems/two", M{"public": false})
		class.Teacher.Patch(lists+"/"+id, M{"title": "Week one"}).Expect("entries.#", 1)
		s.Admin.Patch("/problems/two", M{"public": true})
		ada.Get(lists+"/"+id).Expect("problems.0", "two", "entries.1.progress", "solved")

		open := "/archive/training/" + s.Admin.Post("/archive/training", M{"title": "All", "problems": []string{"one"}}).Text("id")
		class.Teacher.Try("PATCH", open, M{"title": "Mine"}).Refused(403, "not_editor")
		s.Visitor.Get(open+"/members").Expect("members.#", 0)
		ada.Put(open+"/joined", M{"joined": true})
		s.Visitor.Get(open+"/members").Expect("members.0.solved", 1)
		s.Admin.Delete(open)
		s.Visitor.Get("/archive/training").Expect("lists.#", 0)
	})
}

func TestAnEditorialIsShownOnceTheProblemIsNoLongerInUse(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	pack := sitetest.SumPackage()
	for name, file := range sitetest.Files(map[string]string{
		"sum/solution/solution.en.tex": `\begin{frame}\begin{block}{Idea}Zqadd them.\pause\includegraphics{zqplot}\end{block}\end{frame}`,
		"sum/solution/zqplot.png":      "png",
	}) {
		pack[name] = file
	}
	slug := s.Import(pack)
	s.Admin.Patch("/problems/"+slug, M{"public": true})
	class := s.Class("cs", "ada")
	class.Homework("h", M{})
	s.Contest("c", M{})
	ada, bob := s.As("ada"), s.Entrant("c", "bob")
	for _, host := range []string{"c", "h"} {
		s.Admin.Post("/contests/"+host+"/tasks", M{"problem": slug, "label": "A"})
	}
	closed := func(who *sitetest.Client, subjects ...string) {
		t.Helper()
		for _, subject := range subjects {
			who.Try("GET", subject+"/editorial/files/zqplot.png", nil).Refused(403, "editorial_closed")
			if all := who.Page(subject) + string(who.Get(subject).Body); strings.Contains(strings.ToLower(all), "zq") {
				t.Errorf("%s tells of the editorial", subject)
			}
		}
	}
	closed(bob, "/problems/"+slug, "/contests/c/tasks/A")
	s.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
	closed(bob, "/problems/"+slug, "/contests/c/tasks/A")
	s.Admin.Patch("/contests/h", M{"ends_at": time.Now(), "due_at": nil})
	closed(ada, "/contests/h/tasks/A")
	class.Teacher.Put("/contests/h/grades/release", M{})
	readers := map[*sitetest.Client]string{ada: "/contests/h/tasks/A", bob: "/contests/c/tasks/A", s.Visitor: "/problems/" + slug}
	for who, subject := range readers {
		page := who.Page(subject + "/editorial")
		if !strings.Contains(who.Page(subject), subject+"/editorial") || !strings.Contains(page, "Zqadd them.") ||
			!strings.Contains(page, `src="/api/v1`+subject+"/editorial/files/zqplot.png") {
			t.Errorf("%s has the editorial %s", subject, page[strings.Index(page, "<main"):])
		}
	}
}

func TestAContestsFolderGivesLabelsColoursLimitsAndTheFreeze(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	files := map[string]string{
		"nw/contest.yaml": "\ufeffshort-name: NW 31\r\nname: Regional\r\nstart-time: 2031-03-02T09:00:00+01\r\nduration: 5:00:00\r\n" +
			"scoreboard-freeze-length: 1:00:00\r\npenalty-time: 10\r\n",
		"nw/problems.yaml": "- {id: zebra, label: A, rgb: '#f00', time_limit: 2.5}\n" +
			"- {id: apple, label: K, time_limit: '9'}\n- {id: lost, label: L}",
		"nw/apple/.timelimit": "3",
	}
	for _, name := range []string{"apple", "spare", "zebra"} {
		files["nw/"+name+"/problem.yaml"] = "name: " + name
		files["nw/"+name+"/data/secret/1.in"], files["nw/"+name+"/data/secret/1.ans"] = "1", "1"
	}
	dir := t.TempDir()
	s.Must(os.CopyFS(dir, sitetest.Files(files)))
	apply := func() string {
		_, said, status := sitetest.Run(t, "contest", "apply", dir+"/nw", "--server", s.URL, "--token", s.Admin.Token)
		if status != 0 {
			t.Fatal(said)
		}
		return said
	}
	if said := apply(); !strings.Contains(said, "lists lost") || !strings.Contains(said, "own 3000 ms") {
		t.Errorf("the warnings are %s", said)
	}
	s.Admin.Get("/contests/nw-31").Expect("title", "Regional", "freezes_at", "2031-03-02T12:00:00Z", "penalty_minutes", 10)
	s.Admin.Get(
		"/contests/nw-31/tasks",
	).Expect(
		"tasks.0.title",
		"zebra",
		"tasks.0.color",
		"#ff0000",
		"tasks.1.label",
		"K",
		"tasks.2.settings.held",
		true,
	)
	s.Admin.Get("/problems/zebra").Expect("limits.time_ms", 2500)
	s.Must(os.WriteFile(dir+"/nw/problems.yaml", []byte("[{id: apple, label: A}, {id: zebra, label: K}]"), 0o600))
	apply()
	s.Admin.Get("/contests/nw-31/tasks/A").Expect("title", "apple")

	s.Admin.Post("/contests/import/tasks?title=Typed&rules=icpc&starts_at=2032-01-01T10:00:00Z&ends_at=2032-01-01T13:00:00Z",
		sitetest.Zip(t, sitetest.Files(files)))
	s.Admin.Get("/contests/typed").Expect("freezes_at", "2032-01-01T12:00:00Z")
	s.Admin.Get("/contests/typed/tasks/K").Expect("title", "apple")
}
