package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/testing/sitetest"
)

// marker begins every text that tells of the marked user.
const marker = "marmoset"

// marked is a site on which one user has put a marker into every field that they can fill, and others into what they say of
// that user. It has the frozen contest "icpc", the ended contest "ctf" in which the user has a teammate, the ended "solo" in
// which they are a team of one, and the course "cs" with the homework "h", the group work "g" and the running exam "x".
type marked struct {
	*sitetest.Site
	user, mate, teacher *sitetest.Client
	// fields holds each marker that is stored, and whether the user's export must have it.
	fields map[string]bool
	// pictures holds the paths of the user's pictures, and sharedSubmission is the mate's, with the same large file as one of the user's.
	pictures         []string
	sharedSubmission int64
}

// own returns the marker of a field that the user gets in their export, and hidden that of one which they do not.
func (m *marked) own(field string) string    { return m.note(field, true) }
func (m *marked) hidden(field string) string { return m.note(field, false) }

func (m *marked) note(field string, exported bool) string {
	m.fields[marker+field] = exported
	return marker + field
}

// bulky is too large for the database, so it goes into the file store.
func bulky(text string) string { return strings.Repeat(text+"\n", 300_000/len(text)) }

func plainPicture(shade uint8) sitetest.Upload {
	pixel := image.NewGray(image.Rect(0, 0, 1, 1))
	pixel.SetGray(0, 0, color.Gray{Y: shade})
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, pixel)
	return sitetest.Upload{Type: "image/png", Content: encoded.Bytes()}
}

func mark(s *sitetest.Site) *marked {
	m := &marked{Site: s, fields: map[string]bool{}}
	m.addAccount()
	m.addContest()
	m.addCTFs()
	m.addCourse()
	m.addPractice()
	m.addExam()
	return m
}

func (m *marked) addAccount() {
	m.user, m.mate = m.User(m.own("name")), m.User("mate")
	path, ctx := "/users/"+m.user.Name, m.T.Context()
	m.Admin.Patch(path, M{"display_name": m.hidden("oldname"), "email": m.hidden("oldmail") + "@example.org"})
	m.user.Patch(path, M{"display_name": m.own("display"), "email": m.own("mail") + "@example.org"})
	m.user.Post(path+"/tokens", M{"label": m.own("token")})
	m.user.Patch(path+"/mail", M{"grades": false})
	m.user.Put(path+"/avatar", plainPicture(10))
	m.pictures = append(m.pictures, m.user.Get(path).Text("avatar"))

	// These come from a provider, an import and the network.
	user, err := m.Accounts.ByName(ctx, m.user.Name)
	m.Must(err)
	m.Must(m.Accounts.Link(ctx, user, account.Identity{Provider: "platform", Subject: m.own("subject")}))
	m.Must(m.Accounts.AddFormerNames(ctx, user, m.own("former")))
	m.Must(m.Accounts.NoteAddress(ctx, user, markedAddress))
	m.user = m.user.With("X-Forwarded-For", markedAddress)
	m.fields[markedAddress] = true
	m.Must(m.DB.Exec(ctx, "INSERT INTO lti_tickets (secret_hash, document, expires_at) VALUES ('t', ?, ?)",
		`{"platform":1,"launch":{"name":"`+m.hidden("launch")+`"}}`, time.Now().Add(time.Hour).UnixMicro()))
	m.Must(m.DB.Exec(ctx, `INSERT INTO outbox (kind, message_key, batch, user_id, document, state, is_leased, tries, failure,
		created_at, due_at) VALUES ('news', 'k', 'b', ?, '', 'refused', FALSE, 1, ?, 1, 1)`, user.ID, m.hidden("bounce")))
}

const markedAddress = "203.0.113.77"

// judgeQuoting gives the next job a result that quotes the program, as a compiler or a checker does.
func (m *marked) judgeQuoting(verdict spec.Verdict, score spec.Score) {
	m.Record(job.Result{Verdict: verdict, Score: score, CompilerMessage: m.own("compiler"), Tests: []job.TestResult{{
		Name: "sample/1", Verdict: verdict, JuryMessage: m.hidden("checker"), EntrantMessage: m.hidden("told"), Output: m.hidden("output"),
		Errors: m.hidden("errors"),
	}}})
}

func (m *marked) program(task, field string) M {
	return M{"task": task, "language": "cpp", "source": "// " + m.own(field)}
}

func (m *marked) addContest() {
	const path = "/contests/icpc"
	m.Contest("icpc", M{"team_size": 3}, "A", "B")
	// A team that is founded and given up leaves only its entries in the ledger.
	gone := m.user.Post(path+"/entrants", M{"team": m.hidden("founded")}).Text("id")
	m.user.Delete(path + "/entrants/" + gone + "/members/" + m.user.Name)
	own := path + "/entrants/" + m.user.Post(path+"/entrants", M{"organization": m.own("school")}).Text("id")
	m.mate.Post(path+"/entrants", M{})
	m.Entrant("icpc", "last")
	m.Admin.Patch(own, M{"external_id": m.own("external"), "location": m.own("seat"), "reason": m.hidden("change")})
	m.Admin.Patch(own, M{"cheated": true, "reason": m.hidden("cheat")})
	m.Admin.Post(own+"/adjustments", M{"penalty": 20, "title": m.own("penalty"), "reason": m.hidden("why")})

	m.user.Post(path+"/submissions", m.program("A", "wrong"))
	m.judgeQuoting(spec.WrongAnswer, 0)
	m.user.Post(path+"/submissions", m.program("A", "right"))
	m.Judge(spec.Accepted)
	copied := m.mate.Submit("icpc", "A")
	m.Judge(spec.Accepted)
	m.Admin.Patch(fmt.Sprint(path, "/submissions/", copied, "/ruling"), M{"verdict": "AC", "reason": "Not copied from " + m.user.Name + "."})
	m.Admin.Patch(path, M{"freezes_at": time.Now()})
	m.user.Post(path+"/submissions", m.program("B", "frozen"))
	m.Judge(spec.Accepted)
	run := m.program("A", "run")
	run["input"] = m.own("input")
	m.user.Post(path+"/runs", run)
	m.Judge(spec.Accepted)

	question := m.user.With("Idempotency-Key", "once").Post(path+"/clarifications", M{"text": m.own("question")}).Text("id")
	m.Admin.Post(path+"/clarifications/"+question+"/answers", M{"text": m.own("answer")})
	m.user.Post(path+"/clarifications", M{"text": m.own("unanswered")})
	m.Admin.Put(path+"/printing", M{"mode": "approved", "quota": 10})
	m.user.Post(path+"/printouts", M{"name": m.own("printname"), "text": m.own("print")})
}

func (m *marked) addCTFs() {
	for _, slug := range []string{"ctf", "solo"} {
		path := "/contests/" + slug
		m.Contest(slug, M{"rules": "ctf", "team_size": 3})
		m.Admin.Patch(path+"/entry-form", M{"fields": []M{{"label": "Motto"}, {"label": "Diet", "each_member": true}}})
		m.Admin.Post(path+"/challenges", M{"label": "A", "title": "Riddle", "flags": []M{{"value": "right"}}})
	}
	team := m.user.Post("/contests/ctf/entrants", M{"team": "Friends of " + m.user.Name, "fields": M{"1": "Ours", "2": m.own("diet")}})
	m.mate.Post("/contests/ctf/entrants", M{"invitation": team.Text("invitation")})

	m.Admin.Put("/contests/ctf/entrants/"+team.Text("id")+"/photo", plainPicture(30))
	pictured := m.Visitor.Get("/contests/ctf/board")
	m.pictures = append(m.pictures, pictured.Text("rows.0.photo"), pictured.Text("rows.0.avatar"))

	const path = "/contests/solo"
	m.Admin.Post(path+"/webhooks", M{"url": m.URL + "/readyz", "format": "json"})
	alone := m.user.Post(path+"/entrants", M{"team": m.hidden("firstteam"), "fields": M{"1": m.own("motto")}})
	own := path + "/entrants/" + alone.Text("id")
	m.user.Patch(own+"/profile", M{"name": m.own("team"), "organization": m.own("company")})
	m.user.Put(own+"/avatar", plainPicture(20))
	m.pictures = append(m.pictures, m.Visitor.Get(path+"/board").Text("rows.0.avatar"))
	m.mate.Post(path+"/entrants", M{})
	m.Must(m.DB.Exec(m.T.Context(), `INSERT INTO instances (contest_id, task_id, owner_id, state, cause, run, recipe, ports, asked_at,
		expires_at, failures, restarts, last_log) VALUES (0, 0, ?, 'stopped', '', '', '{}', '[]', 1, 0, 0, 0, ?)`,
		alone.Int("id"), m.hidden("log")))

	for _, slug := range []string{"ctf", "solo"} {
		path := "/contests/" + slug
		m.user.Post(path+"/submissions", M{"task": "A", "flag": m.own("flag" + slug)})
		m.user.Post(path+"/submissions", M{"task": "A", "flag": "right"})
		m.Admin.Patch(path, M{"ends_at": time.Now()})
		for _, text := range []string{marker + "replaced", m.own("writeup" + slug)} {
			m.user.Post(path+"/write-ups?name="+m.own("upname"+slug)+".md", sitetest.CSV(text))
		}
		m.Admin.Post(path+"/finalize", M{})
	}
	m.mate.Post("/contests/ctf/write-ups?name=mate.md", sitetest.CSV("The mate's own."))
	sitetest.Eventually(m.T, "the first blood to be announced", func() bool {
		found, err := m.DB.Find(m.T.Context(), new(int64), "SELECT id FROM webhook_deliveries WHERE body LIKE ?", "%"+marker+"%")
		m.Must(err)
		return found
	})
}

func (m *marked) addCourse() {
	class := m.Class("cs", m.user.Name, "mate")
	m.teacher = class.Teacher
	m.teacher.Put(class.Path+"/members/"+m.user.Name, M{"display_name": m.own("roster")})
	class.Homework("h", nil, "A")
	m.teacher.Post("/contests/h/questions", M{"title": "Essay", "points": 10})
	quiz := m.teacher.Post("/problems/import", sitetest.Zip(m.T, sitetest.Files(map[string]string{"quiz.gift": "Type{=it}"})))
	m.teacher.Post("/contests/h/tasks", M{"problem": quiz.Text("problems.0.slug")})

	graded := "/contests/h/submissions/" + m.user.Post("/contests/h/submissions", m.program("A", "homework")).Text("id")
	m.judgeQuoting(spec.WrongAnswer, 40*spec.Point)
	essay := M{"name": m.own("filename") + ".txt", "base64": []byte(bulky(m.own("essay")))}
	m.user.Post("/contests/h/submissions", M{"task": "B", "files": []M{essay}})
	m.user.Post("/contests/h/submissions", M{"task": "B", "source": bulky("common")})
	m.sharedSubmission = m.mate.Post("/contests/h/submissions", M{"task": "B", "source": bulky("common")}).Int("id")
	typed := m.user.Get("/contests/h/tasks/C").Text("questions.0.id")
	m.user.Post("/contests/h/submissions", M{"task": "C", "answers": M{typed: []string{m.own("quiz")}}})
	m.user.Put("/contests/h/tasks/C/answers/"+typed, M{"given": []string{m.own("draft")}})
	m.teacher.Put(graded+"/grade", M{"score": 60, "remark": m.own("remark")})
	m.teacher.Post(graded+"/comments", M{"line": 1, "text": m.own("comment")})
	m.teacher.Put("/contests/h/grades/release", M{})
	m.user.Post(graded+"/regrade", M{"text": m.own("regrade")})

	class.Homework("g", nil, "A")
	m.teacher.Post("/contests/g/work-groups", M{"name": "Pair", "members": []string{m.user.Name, "mate"}})
	mates := fmt.Sprint("/contests/g/submissions/", m.mate.Submit("g", "A"))
	m.Judge(spec.WrongAnswer)
	m.user.Post(mates+"/regrade", M{"text": m.own("groupregrade")})
	ours := m.user.Post("/contests/g/submissions", m.program("A", "group")).Text("id")
	m.Judge(spec.Accepted)
	// The grades of this are not released.
	m.teacher.Put("/contests/g/submissions/"+ours+"/grade", M{"score": 90, "remark": m.hidden("unreleased")})
	m.teacher.Patch("/contests/g/students/"+m.user.Name+"/adjustment", M{"points": -5, "reason": m.hidden("unreleasedshare")})
	m.user.Post(class.Path+"/forum/threads", M{"title": m.own("asked"), "text": m.own("asking")})
}

func (m *marked) addPractice() {
	m.Admin.Patch("/problems/"+m.Import(sitetest.SumPackage()), M{"slug": "piles", "public": true})
	m.user.Post("/problems/piles/submissions", M{"language": "cpp", "source": m.own("practice")})
	m.Judge(spec.Accepted)
	thread := m.user.Post("/forum/threads", M{"title": m.own("title"), "text": m.own("post")}).Text("id")
	reply := m.mate.Post("/threads/"+thread+"/posts", M{"text": "The mate's reply."}).Text("id")
	m.user.Post("/threads/"+thread+"/posts", M{"text": m.own("reply")})
	m.user.Post("/posts/"+reply+"/reports", M{"reason": m.own("report")})
}

// addExam comes last, since its submission stays in the queue.
func (m *marked) addExam() {
	(&sitetest.Class{Site: m.Site, Path: "/courses/cs", Teacher: m.teacher}).Homework("x", M{"exam": true}, "A")
	m.user.Get("/contests/x/tasks/A")
	m.user.Post("/contests/x/submissions", m.program("A", "exam"))
}
