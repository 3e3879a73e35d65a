package secrecy

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// history does the same to a site and to the model.
type history struct {
	*sitetest.Site
	model
	random   *rand.Rand
	clients  map[person]*sitetest.Client
	problems []*modelProblem
	sent     []sentWork
}

type sentWork struct {
	id      string
	author  person
	contest *modelContest
}

// searchWord is in every statement, so that a search shows their markers without being sent one.
const searchWord = "paper"

func pick[T any](h *history, from ...T) T { return from[h.random.IntN(len(from))] }

func (c *modelContest) path() string { return "/contests/" + c.slug }

// mark returns a new marker, which those may know for whom the rule holds.
func (h *history) mark(kind string, rule func(person) bool) string {
	marker := fmt.Sprintf("zq%s%dx", kind, len(h.secrets)+1)
	h.secrets[marker] = rule
	return marker
}

// markWork is mark for what an entrant writes, which they can still download once they are no longer one.
func (h *history) markWork(kind string, author person, c *modelContest) string {
	marker := h.mark(kind, func(p person) bool { return h.knowsWork(p, author, c) })
	h.exported[marker] = func(p person) bool { return p == author && !h.closed(p, c) }
	return marker
}

func newHistory(t *testing.T, seed uint64) *history {
	s := sitetest.Start(t)
	h := &history{Site: s, random: rand.New(rand.NewPCG(seed, 0))}
	h.clients = map[person]*sitetest.Client{
		visitor: s.Visitor, teacher: staff(s, teacher), borrower: staff(s, borrower), assistant: s.User(assistant), outsider: s.User(outsider),
	}
	h.exported = map[string]func(person) bool{}
	h.courseStaff, h.secrets = people{teacher: true, assistant: true}, map[string]func(person) bool{}
	owner := h.clients[teacher]
	owner.Post("/courses", M{"slug": "cs", "title": "Course"})
	owner.Put("/courses/cs/members/"+assistant, M{"role": "assistant"})
	owner.Post("/courses/cs/roster", sitetest.CSV("username,name\n"+ada+",Ada\n"+bob+",Bob\n"))
	for _, settings := range []M{{"slug": "homework"}, {"slug": "exam", "exam": true, "timer_minutes": 600}} {
		maps.Copy(settings, M{"title": settings["slug"], "open_board": true, "starts_at": in(-time.Hour), "ends_at": in(time.Hour)})
		owner.Post("/courses/cs/homework", settings)
	}
	host(owner, "ctf", M{"rules": "ctf"})
	host(h.clients[borrower], "loan", M{"rules": pick(h, "icpc", "ioi", "ctf"), "feedback": "full"})
	h.homework, h.exam = newContest("homework", teacher, assistant), newContest("exam", teacher, assistant)
	h.ctf, h.loan = newContest("ctf", teacher), newContest("loan", borrower)
	h.exam.timed, h.ctf.public, h.loan.public = true, true, true
	for _, student := range []person{ada, bob} {
		h.clients[student] = s.As(student)
		h.secrets[student] = func(p person) bool { return h.knowsNumber(p, student) }
		h.clients[student].Post("/contests/ctf/entrants", M{})
		h.clients[student].Post("/contests/loan/entrants", M{})
	}
	h.addProblem(h.homework, &modelTask{label: "A", problem: &modelProblem{slug: "code"}})
	h.addProblem(h.homework, &modelTask{label: "B", problem: &modelProblem{slug: "later"}, held: true})
	h.addProblem(h.exam, &modelTask{label: "A", problem: &modelProblem{slug: "question"}})
	h.addProblem(h.ctf, &modelTask{label: "A", problem: &modelProblem{slug: "riddle", isChallenge: true}})
	h.addProblem(h.ctf, &modelTask{label: "B", problem: &modelProblem{slug: "sequel", isChallenge: true}, locked: true})
	h.submit(ada, h.homework)
	// The second has the first among its changes.
	h.submit(ada, h.homework)
	h.grade(h.sent[0])
	return h
}

func newContest(slug string, jury ...person) *modelContest {
	c := &modelContest{
		slug: slug, jury: people{}, entrants: people{ada: true, bob: true}, started: people{}, extended: people{},
		solvedPrerequisite: people{}, played: people{},
	}
	for _, juror := range jury {
		c.jury[juror] = true
	}
	return c
}

func (h *history) addProblem(c *modelContest, task *modelTask) {
	owner, problem := h.clients[teacher], task.problem
	problem.published, problem.hintOwner = map[string]bool{}, people{}
	if problem.isChallenge {
		owner.Post("/problems", M{"slug": problem.slug, "title": problem.slug, "kind": "flag", "flags": []M{{"value": "right"}}})
	} else {
		imported := owner.Post("/problems/import", sitetest.Zip(h.T, sitetest.SumPackage())).Text("problems.0.slug")
		owner.Patch("/problems/"+imported, M{"slug": problem.slug})
	}
	h.write(problem)
	settings := M{"problem": problem.slug, "label": task.label, "held": task.held}
	if task.locked {
		settings["requires"] = []string{"A"}
	}
	owner.Post(c.path()+"/tasks", settings)
	c.tasks, h.problems = append(c.tasks, task), append(h.problems, problem)
}

// write gives a problem a new text, and new hidden tests or flags and hints.
func (h *history) write(problem *modelProblem) {
	owner, path := h.clients[teacher], "/problems/"+problem.slug
	var text string
	text = h.mark("text", func(p person) bool { return h.knowsText(p, problem, text) })
	problem.text, problem.published[text] = text, problem.public
	knowsTests := func(p person) bool { return h.knowsTests(p, problem) }
	if problem.isChallenge {
		flag, hint := h.mark("flag", knowsTests), h.mark("hint", func(p person) bool { return h.knowsHint(p, problem) })
		owner.Patch(path+"/challenge", M{
			"description": searchWord + " " + text, "hints": []M{{"markdown": hint, "cost": 5}},
			"flags": []M{{"value": "right"}, {"value": flag}, {"value": flag + "-[TEAM_HASH]"}},
		})
		return
	}
	test := h.mark("test", knowsTests)
	owner.Patch(path, M{"title": text})
	owner.Put(path+"/statements/en", M{"markdown": searchWord + " " + text})
	owner.Put(path+"/tests", M{"name": test, "input": test, "answer": test})
}

func (h *history) publish(problem *modelProblem, public bool) {
	h.clients[teacher].Patch("/problems/"+problem.slug, M{"public": public})
	problem.public = public
	problem.published[problem.text] = problem.published[problem.text] || public
}

// tries reports whether the site took a request, which the state of the history may forbid.
func (h *history) tries(by person, method, path string, body M) (sitetest.Reply, bool) {
	reply := h.clients[by].Try(method, path, body)
	if reply.Status == 0 || reply.Status >= 500 || reply.Status == 422 {
		reply.OK()
	}
	return reply, reply.Status == 200
}

// submit sends a program that fails every hidden test, and prints it.
func (h *history) submit(author person, c *modelContest) {
	at := slices.IndexFunc(c.tasks, func(task *modelTask) bool { return !task.problem.isChallenge })
	if at < 0 {
		return
	}
	source := h.markWork("source", author, c)
	reply, taken := h.tries(author, "POST", c.path()+"/submissions", M{"task": c.tasks[at].label, "language": "cpp", "source": "// " + source})
	if !taken {
		return
	}
	c.played[author] = true
	h.sent = append(h.sent, sentWork{reply.Text("id"), author, c})
	lease, result := h.Lease(), job.Result{Verdict: spec.WrongAnswer}
	for _, test := range lease.Job.Revision.Tests {
		result.Tests = append(result.Tests, job.TestResult{Name: test.Name, Verdict: spec.WrongAnswer, Output: test.Name, JuryMessage: test.Name})
	}
	h.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &result})
}

func (h *history) grade(work sentWork) {
	remark := h.mark("grade", func(p person) bool { return h.knowsGrade(p, work.author, work.contest) })
	h.tries(teacher, "PUT", work.contest.path()+"/submissions/"+work.id+"/grade", M{"score": 50, "remark": remark})
}

func (h *history) student() person { return pick(h, ada, bob) }

func (h *history) borrow(problem *modelProblem) {
	if slices.ContainsFunc(h.loan.tasks, func(task *modelTask) bool { return task.problem == problem }) {
		h.publish(problem, !problem.public)
		return
	}
	h.publish(problem, true)
	label := h.clients[borrower].Post("/contests/loan/tasks", M{"problem": problem.slug}).Text("label")
	h.loan.tasks = append(h.loan.tasks, &modelTask{label: label, problem: problem, borrowed: true})
	h.submit(h.student(), h.loan)
}

func (h *history) end(c *modelContest) {
	judge := teacher
	if c == h.loan {
		judge = borrower
	}
	if student := h.student(); !c.ended && h.random.IntN(3) > 0 {
		h.clients[judge].Put(c.path()+"/extensions/"+student, M{"days": 1})
		c.extended[student] = true
	} else if c.ended {
		for extended := range c.extended {
			// One who began after the end cannot lose the extension.
			if h.clients[judge].Try("PUT", c.path()+"/extensions/"+extended, M{}).Status == 200 {
				delete(c.extended, extended)
			}
		}
		return
	}
	h.clients[judge].Patch(c.path(), M{"ends_at": time.Now()})
	c.ended = true
}

type step struct {
	name string
	take func(*history)
}

// plan returns the order of a history. Endings come only in its second half, or little else would happen.
func (h *history) plan() []step {
	shuffled := func(sets ...map[string]func(*history)) (all []step) {
		for _, set := range sets {
			for _, name := range slices.Sorted(maps.Keys(set)) {
				all = append(all, step{name, set[name]})
			}
		}
		h.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return all
	}
	return slices.Concat(shuffled(steps), shuffled(steps, endings), shuffled(endings))
}

// steps and endings hold all that can happen. Each chooses its own people and things.
var steps = map[string]func(*history){
	"borrow a program's problem, or turn its publishing": func(h *history) { h.borrow(h.homework.tasks[0].problem) },
	"borrow a challenge, or turn its publishing":         func(h *history) { h.borrow(h.ctf.tasks[0].problem) },
	"take problems back and rewrite them": func(h *history) {
		for _, problem := range []*modelProblem{h.homework.tasks[0].problem, pick(h, h.problems...)} {
			h.publish(problem, problem.public && h.random.IntN(4) == 0)
			h.write(problem)
		}
	},
	"hand in, ask and post": func(h *history) {
		author, c := h.student(), pick(h, h.homework, h.exam, h.loan)
		h.submit(author, c)
		h.tries(author, "POST", c.path()+"/clarifications", M{"text": h.markWork("note", author, c)})
		h.tries(author, "POST", "/courses/cs/forum/threads", M{"title": h.mark("post", h.knowsPost), "text": searchWord})
	},
	"play the CTF": func(h *history) {
		if _, bought := h.tries(ada, "POST", "/contests/ctf/tasks/A/hints/1", M{}); bought {
			h.ctf.tasks[0].problem.hintOwner[ada] = true
		}
		player := h.student()
		h.ctf.played[player] = true
		if _, taken := h.tries(player, "POST", "/contests/ctf/submissions", M{"task": "A", "flag": "right"}); taken && h.ctf.runsFor(player) {
			h.ctf.solvedPrerequisite[player] = true
		}
	},
	"grade, and perhaps release": func(h *history) {
		h.grade(h.sent[0])
		h.grade(pick(h, h.sent...))
		if h.random.IntN(2) == 0 {
			h.clients[teacher].Put("/contests/homework/grades/release", M{})
			h.clients[teacher].Patch("/contests/homework/tasks/B", M{"held": false})
			h.homework.gradesReleased, h.homework.tasks[1].held = true, false
		}
	},
	"start a timer, and announce": func(h *history) {
		student := h.student()
		if _, started := h.tries(student, "POST", "/contests/exam/timer", M{}); started {
			h.exam.started[student] = true
			h.submit(student, h.exam)
		}
		text := h.mark("announcement", func(p person) bool { return h.knowsAnnouncement(p, h.exam) })
		h.clients[teacher].Post("/contests/exam/announcements", M{"text": text})
	},
	"turn the exam's addresses": func(h *history) {
		h.exam.elsewhere = !h.exam.elsewhere && len(h.exam.started) > 0
		allowed := map[bool]string{true: "192.0.2.0/24", false: "127.0.0.1"}[h.exam.elsewhere]
		h.clients[teacher].Patch("/contests/exam", M{"networks": []string{allowed}})
	},
	"turn an observer's role": func(h *history) {
		juror, c := pick(h, ada, ada, outsider), pick(h, h.homework, h.ctf)
		c.jury[juror] = !c.jury[juror]
		if c.jury[juror] {
			h.clients[teacher].Put(c.path()+"/jury/"+juror, M{"role": "observer"})
		} else {
			h.clients[teacher].Delete(c.path() + "/jury/" + juror)
		}
	},
}

var endings = map[string]func(*history){
	"end the exam":  func(h *history) { h.end(h.exam) },
	"end a contest": func(h *history) { h.end(pick(h, h.ctf, h.ctf, h.loan)) },
	"remove the homework, or dismiss the assistant": func(h *history) {
		if len(h.homework.entrants) > 0 && h.random.IntN(2) == 0 {
			h.clients[teacher].Delete("/courses/cs/homework/homework")
			h.homework.entrants, h.homework.jury[ada] = nil, false
			return
		}
		h.clients[teacher].Delete("/courses/cs/members/" + assistant)
		h.courseStaff[assistant], h.homework.jury[assistant], h.exam.jury[assistant] = false, false, false
	},
}
