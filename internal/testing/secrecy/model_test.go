package secrecy

import "slices"

// The model says who may know what. It shares no code with Podium, and has no clock: a contest runs until a
// step ends it, and an extension outlasts the test.

type person = string

// The cast. The students' user names are their numbers, and so are markers themselves.
const (
	visitor   person = ""
	teacher   person = "teacher" // owns every problem, the course and the CTF
	assistant person = "assistant"
	borrower  person = "borrower" // judges the contest "loan"
	outsider  person = "outsider"
	ada       person = "zqnumber1x"
	bob       person = "zqnumber2x"
)

type people map[person]bool

type modelProblem struct {
	slug        string
	isChallenge bool
	public      bool
	// text is the present title or statement, and published holds all that have ever been public.
	text      string
	published map[string]bool
	hintOwner people
}

type modelTask struct {
	label                  string
	problem                *modelProblem
	borrowed, held, locked bool
}

type modelContest struct {
	slug               string
	public, timed      bool
	ended, elsewhere   bool // elsewhere: the callers are outside its allowed addresses
	gradesReleased     bool
	tasks              []*modelTask
	jury, entrants     people
	started, extended  people
	solvedPrerequisite people
	// played holds those who have submitted.
	played people
}

type model struct {
	homework, exam, ctf, loan *modelContest
	courseStaff               people
	// secrets holds, for each marker, who may know it now.
	secrets map[string]func(person) bool
	// exported holds, for some markers, who else may find it in the download of their own data.
	exported map[string]func(person) bool
}

func (m *model) contests() []*modelContest { return []*modelContest{m.homework, m.exam, m.ctf, m.loan} }

func (c *modelContest) runsFor(p person) bool { return !c.ended || c.extended[p] }

func (c *modelContest) over() bool { return c.ended && len(c.extended) == 0 }

func (m *model) sitsExam(p person) bool { return m.exam.started[p] && m.exam.runsFor(p) }

// closed reports whether an exam or an address keeps a person from all of a contest but its tasks.
func (m *model) closed(p person, c *modelContest) bool {
	return (m.sitsExam(p) && c != m.exam) || m.wrongAddress(p, c)
}

func (m *model) wrongAddress(p person, c *modelContest) bool {
	return c.elsewhere && c.runsFor(p) && !c.jury[p]
}

func (m *model) observes(p person, c *modelContest) bool { return c.jury[p] && !m.closed(p, c) }

func (m *model) hasBegun(p person, c *modelContest) bool {
	return (c.public || c.entrants[p]) && (!c.timed || c.started[p] || c.over()) && !m.wrongAddress(p, c)
}

// throughOwnTask reports whether a task that was not borrowed gives a person something of a problem.
func (m *model) throughOwnTask(problem *modelProblem, gives func(*modelContest, *modelTask) bool) bool {
	return slices.ContainsFunc(m.contests(), func(c *modelContest) bool {
		return slices.ContainsFunc(c.tasks, func(task *modelTask) bool { return task.problem == problem && !task.borrowed && gives(c, task) })
	})
}

// knowsTests is the rule for hidden tests and flags.
func (m *model) knowsTests(p person, problem *modelProblem) bool {
	return p == teacher || m.throughOwnTask(problem, func(c *modelContest, _ *modelTask) bool { return m.observes(p, c) })
}

func (m *model) knowsText(p person, problem *modelProblem, text string) bool {
	return problem.published[text] || m.knowsTests(p, problem) || m.throughOwnTask(problem, func(c *modelContest, task *modelTask) bool {
		return m.hasBegun(p, c) && !task.held && (!task.locked || c.solvedPrerequisite[p] || c.over())
	})
}

func (m *model) knowsHint(p person, problem *modelProblem) bool {
	return problem.hintOwner[p] || m.knowsTests(p, problem) || m.ctf.over()
}

// knowsWork is the rule for a source and for a question to the jury.
func (m *model) knowsWork(p, author person, c *modelContest) bool {
	return m.observes(p, c) || (p == author && c.entrants[p] && !m.closed(p, c))
}

func (m *model) knowsGrade(p, author person, c *modelContest) bool {
	return m.observes(p, c) || (c.gradesReleased && m.knowsWork(p, author, c))
}

func (m *model) knowsAnnouncement(p person, c *modelContest) bool {
	return m.observes(p, c) || (m.hasBegun(p, c) && !m.closed(p, c))
}

// knowsNumber relies on both students having entered every contest. The archive names those who played in a public one.
func (m *model) knowsNumber(p, student person) bool {
	return p == student || m.courseStaff[p] || slices.ContainsFunc(m.contests(), func(c *modelContest) bool {
		return m.observes(p, c) || (c.public && c.over() && c.played[student])
	})
}

func (m *model) knowsPost(p person) bool {
	return m.courseStaff[p] || ((p == ada || p == bob) && !m.sitsExam(p))
}
