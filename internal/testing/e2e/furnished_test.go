package e2e

import (
	"fmt"
	"strings"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// Names that strain a layout: one with nowhere to break, one written from the right, and a long title.
var (
	unbroken    = strings.Repeat("Wolfeschlegelstein", 6)
	rightToLeft = "فريق الخوارزميات السريعة (٢)"
	longTitle   = "The Twenty-Third Annual Intercollegiate Championship of " + unbroken[:54]
)

// furnished is a site with something awkward on every page. It has the frozen contest "icpc", the
// contests "ctf", "over", "shadow" and "empty", the public problem "piles", the challenge "riddle", and the
// course "cs" with the homework "h". The player takes part in all of them.
type furnished struct {
	*sitetest.Site
	player, rival *sitetest.Client
	// These are ids. The player's entrants and first submissions are kept by contest.
	entrant, submission, lists map[string]string
	copied, thread, batch      string
}

func furnish(s *sitetest.Site) *furnished {
	f := &furnished{Site: s, entrant: map[string]string{}, submission: map[string]string{}}
	f.player, f.rival = s.User(unbroken[:60]), s.User("rival")
	s.Admin.Patch("/users/"+f.player.Name, M{"display_name": unbroken, "email": unbroken[:60] + "@example.org"})
	s.Admin.Patch("/users/rival", M{"display_name": rightToLeft})
	f.player.Post("/users/"+f.player.Name+"/tokens", M{"label": unbroken})
	s.Contest("empty", M{"starts_at": time.Now().Add(time.Hour)})
	f.addArchive()
	f.addContest()
	f.addEndedContest()
	f.addShadow()
	f.addCTF()
	f.addCourse()
	f.addQuiz()
	f.lists = map[string]string{}
	for _, place := range []string{"/archive/training", "/courses/cs/training"} {
		f.lists[place] = f.Admin.Post(place, M{"title": longTitle, "description": unbroken, "problems": []string{"piles"}}).Text("id")
	}
	f.player.Put("/archive/training/"+f.lists["/archive/training"]+"/joined", M{"joined": true})
	f.Admin.Patch("/problems/piles/editorial/files/editorial.md", M{"markdown": unbroken + " $a + b$"})
	tests := map[string]string{"tests/test_" + unbroken + ".py": shopTests, "starter/" + unbroken + ".py": halfShop}
	f.Admin.Patch("/problems/"+f.Import(sitetest.Files(tests)), M{"slug": "suite"})
	f.batch = s.Admin.Post("/contests/icpc/rejudges", M{"verdict": "WA", "reason": unbroken}).Text("id")
	s.Judge(spec.Accepted)
	return f
}

func (f *furnished) addArchive() {
	f.Admin.Patch("/problems/"+f.Import(sitetest.SumPackage()), M{
		"slug": "piles", "title": longTitle, "public": true, "source": unbroken, "tags": []string{"math", unbroken[:40]}, "difficulty": 3,
	})
	f.Admin.Post("/problems/piles/subtasks", M{"name": unbroken[:54], "points": 100, "aggregate": "min"})
	f.Admin.Put("/problems/piles/tests", M{"name": unbroken[:54], "input": "1 1", "answer": "2", "subtask": unbroken[:54]})
	for _, user := range []*sitetest.Client{f.player, f.rival} {
		user.Post("/problems/piles/submissions", M{"language": "cpp", "source": sitetest.RightCpp})
		f.Judge(spec.Accepted)
	}
	f.thread = f.player.Post("/forum/threads",
		M{"title": longTitle, "text": unbroken + "\n\n```\n" + unbroken + unbroken + "\n```\n\n$a^2$"}).Text(
		"id",
	)
	reply := f.rival.Post("/threads/"+f.thread+"/posts", M{"text": rightToLeft}).Text("id")
	f.player.Post("/posts/"+reply+"/reports", M{"reason": unbroken})
}

// enter makes the player and the rival a team each.
func (f *furnished) enter(contest string) {
	for user, name := range map[string]string{f.player.Name: unbroken, "rival": rightToLeft} {
		id := f.Admin.Post("/contests/"+contest+"/registrations", M{
			"members": []string{user}, "name": name, "organization": name, "groups": []string{unbroken[:54]}, "location": "B4",
		}).Text("id")
		if user == f.player.Name {
			f.entrant[contest] = id
		}
	}
}

func (f *furnished) addContest() {
	const path = "/contests/icpc"
	f.Contest("icpc", M{"title": longTitle, "description": unbroken, "team_size": 3, "freezes_at": time.Now().Add(time.Hour)}, "A", "B")
	f.enter("icpc")
	f.submission["icpc"] = fmt.Sprint(f.player.Submit("icpc", "A"))
	f.Record(job.Result{Verdict: spec.WrongAnswer, TimeMS: 12, MemoryKB: 3400, CompilerMessage: unbroken + unbroken, Tests: []job.TestResult{
		{Name: "sample/1", Verdict: spec.WrongAnswer, TimeMS: 12, MemoryKB: 3400, JuryMessage: unbroken, Output: unbroken, Errors: unbroken},
	}})
	f.rival.Submit("icpc", "A")
	f.Judge(spec.Accepted)
	f.Admin.Patch(path, M{"freezes_at": time.Now()})
	f.player.Submit("icpc", "B")
	f.Judge(spec.Accepted)
	f.Admin.Post(path+"/entrants/"+f.entrant["icpc"]+"/adjustments", M{"penalty": 20, "title": unbroken, "reason": unbroken})

	question := f.player.Post(path+"/clarifications", M{"task": "A", "text": unbroken}).Text("id")
	f.Admin.Post(path+"/clarifications/"+question+"/answers", M{"text": rightToLeft, "everyone": true})
	f.rival.Post(path+"/clarifications", M{"text": rightToLeft})
	f.Admin.Put(path+"/printing", M{"mode": "approved", "quota": 10})
	f.player.Post(path+"/printouts", M{"name": unbroken, "text": sitetest.RightCpp})
}

func (f *furnished) addEndedContest() {
	f.Contest("over", M{"rules": "ioi", "title": rightToLeft, "team_size": 3}, "A", "B")
	f.enter("over")
	f.player.Submit("over", "A")
	f.Judge(spec.Accepted)
	f.rival.Submit("over", "A")
	f.Record(job.Result{Verdict: spec.WrongAnswer, Score: 40 * spec.Point})
	f.Admin.Patch("/contests/over", M{"ends_at": time.Now()})
}

// addShadow makes the contest "shadow", in which a verdict waits for a judge and another differs from the origin's.
func (f *furnished) addShadow() {
	const path = "/contests/shadow"
	f.Contest("shadow", nil, "A")
	began := time.Now().Add(-time.Hour)
	var sent []M
	for id := range 3 {
		sent = append(sent, M{"id": fmt.Sprint(id), "team": "t", "label": "A", "at": began.Add(time.Duration(id) * time.Minute), "verdict": "WA"})
	}
	f.Admin.Put(path+"/shadow", M{
		"url": "https://judge.example/api/contests/" + unbroken, "id": "x", "starts_at": began, "ends_at": began.Add(5 * time.Hour),
		"problems": []M{{"id": "b", "label": "B"}}, "teams": []M{{"id": "t", "name": unbroken, "organization": unbroken, "country": "NLD"}},
		"submissions": sent, "standings": []M{{"team": "t", "rank": 1}},
	})
	f.Admin.Put(path+"/verification", M{"required": true})
	f.Admin.Post(path+"/shadow/sources", M{"id": "2", "trouble": unbroken})
	for id, source := range []string{sitetest.WrongCpp, sitetest.RightCpp + unbroken} {
		zip := sitetest.Zip(f.T, sitetest.Files(map[string]string{"a.cpp": source}))
		f.Admin.Post(path+"/shadow/sources", M{"id": fmt.Sprint(id), "zip": zip.Content})
		f.Record(job.Result{Verdict: spec.Accepted, TimeMS: 1900})
	}
	first := f.Admin.Post(path+"/verification/next", M{}).Text("id")
	f.Admin.Post(path+"/submissions/"+first+"/confirm", M{})
	f.submission["shadow"] = f.Admin.Post(path+"/verification/next", M{}).Text("id")
	f.Admin.Post(path+"/leads/first_solve-"+first+"/dismiss", M{})
	f.Admin.Post(path+"/pictures", sitetest.Zip(f.T, sitetest.Files(map[string]string{
		"logos/" + unbroken + ".png": pngOf(9, 9), "photos/t.png": pngOf(1, 40),
	})))
}

func (f *furnished) addCTF() {
	const path = "/contests/ctf"
	f.Contest("ctf", M{"rules": "ctf", "team_size": 3})
	f.enter("ctf")
	f.Admin.Patch(path+"/entry-form", M{"divisions": []M{{"name": unbroken[:54], "help": unbroken}}, "fields": []M{
		{"label": unbroken}, {"label": "Shirt", "choices": []string{"S", unbroken}}, {"label": rightToLeft, "checkbox": true},
	}})
	for _, name := range []string{"top", unbroken} {
		f.Admin.Post(path+"/files?name="+name+".svg", sitetest.CSV(`<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="300"/>`))
	}
	f.Admin.Post(path+"/pages", M{"slug": "rules", "title": "Rules", "markdown": unbroken + " ![Logo](top.svg)"})
	f.Admin.Patch(path+"/look", M{"banner": "top.svg", "accent": "#ffee00"})
	for label, title := range map[string]string{"riddle": unbroken, "other": rightToLeft} {
		f.Admin.Post(path+"/challenges", M{
			"label":       label,
			"slug":        label,
			"title":       title,
			"category":    unbroken[:54],
			"description": unbroken,
			"author":      unbroken,
			"connection":  "nc " + unbroken,
			"flags":       []M{{"value": unbroken}},
			"hints":       []M{{"markdown": "Look closer."}, {"title": unbroken, "markdown": "Closer.", "cost": 10}},
		})
	}
	f.Admin.Patch("/problems/riddle/challenge/service", M{"image": "registry.example/" + strings.Repeat("long", 30), "port": 80})
	f.Admin.Post("/problems/riddle/challenge/files?name="+unbroken[:54]+".csv", sitetest.CSV("a,b"))
	f.submission["ctf"] = f.player.Post(path+"/submissions", M{"task": "riddle", "flag": unbroken}).Text("id")
	f.rival.Post(path+"/submissions", M{"task": "riddle", "flag": unbroken})
}

// addQuiz makes the problem "quiz" the homework's task B.
func (f *furnished) addQuiz() {
	gift := unbroken + "{=" + unbroken + " ~no}\n\nType{=" + unbroken + "}\n\nMatch{=a -> " + unbroken + " =b -> c}"
	f.Admin.Post("/contests/h/tasks", M{"problem": f.Import(sitetest.Files(map[string]string{"quiz.gift": gift}))})
	typed := f.player.Get("/contests/h/tasks/B").Text("questions.1.id")
	f.submission["quiz"] = f.player.Post("/contests/h/submissions", M{"task": "B", "answers": M{typed: []string{unbroken}}}).Text("id")
}

func (f *furnished) addCourse() {
	class := f.Class("cs", f.player.Name, "rival")
	class.Teacher.Patch(class.Path, M{"title": longTitle, "term": unbroken[:54], "description": unbroken, "joinable": true})
	class.Teacher.Put(class.Path+"/members/"+f.player.Name, M{"role": "student", "display_name": unbroken, "section": unbroken[:54]})
	class.Homework("h", M{"title": longTitle}, "A")
	class.Teacher.Post("/contests/h/work-groups", M{"name": unbroken[:54], "members": []string{f.player.Name}})
	class.Teacher.Patch("/contests/h/students/"+f.player.Name+"/adjustment", M{"points": -5, "reason": unbroken})
	f.submission["h"], f.copied = fmt.Sprint(f.player.Submit("h", "A")), fmt.Sprint(f.rival.Submit("h", "A"))
	f.Judge(spec.Accepted)
	f.Judge(spec.WrongAnswer)
	graded := "/contests/h/submissions/" + f.submission["h"]
	class.Teacher.Patch("/contests/h/tasks/A/rubric", M{"hand_points": 10})
	item := class.Teacher.Post("/contests/h/tasks/A/rubric/items", M{"text": unbroken, "points": -10}).Int("id")
	class.Teacher.Put(graded+"/grade", M{"items": []int64{item}, "hand_score": 4, "remark": unbroken})
	class.Teacher.Post(graded+"/comments", M{"line": 2, "text": unbroken})
	class.Teacher.Put("/contests/h/grades/release", M{})
	f.player.Post(graded+"/regrade", M{"text": unbroken})
	const nowhere = "http://127.0.0.1:1/"
	platform := f.Admin.Post("/lti/platforms", M{
		"name": longTitle, "issuer": nowhere + unbroken, "client_id": unbroken, "auth_url": nowhere, "token_url": nowhere, "jwks_url": nowhere,
	})
	class.Teacher.Put(class.Path+"/lms", M{"platform": platform.Int("id"), "context_id": unbroken})
}
