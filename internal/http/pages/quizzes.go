package pages

import (
	"cmp"
	"html/template"
	"net/url"

	"podium/internal/authoring/editor"
	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/teaching/quiz"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addEditorTab(p, "questions", 40, locale.Say("Questions and key"), p.loadQuestions)
		addPanel(p, "submission", 20, route.Submitter, "quiz-review", p.loadQuizReview)
		addPage(p, "/contests/{contest}/jury/quizzes", route.Observer, "jury-quizzes",
			p.loadQuizStatistics).in(juryMenu, settingUp+25, locale.Say("Quizzes")).when(func(c *route.Call) bool { return len(p.quizTasks(c)) > 0 })
	})
}

// quizFiles is the address under which a quiz's pictures lie.
type quizFiles string

func filesOfTask(c *route.Call, task *contest.Task) quizFiles {
	return quizFiles("/api/v1" + contestPath(c.Seat.Slug) + "/tasks/" + url.PathEscape(task.Label) + "/files/")
}

func filesOfProblem(slug string) quizFiles {
	return quizFiles("/api/v1/problems/" + url.PathEscape(slug) + "/files/")
}

// Show renders one of the quiz's texts.
func (f quizFiles) Show(markdown string) template.HTML { return renderText(markdown, string(f)) }

type paperData struct {
	Questions []quiz.Asked
	Draft     quiz.Draft
	Files     quizFiles
	// Saves is the path under which answers are saved, unless they are only sent as a whole.
	Saves string
}

// Paper returns the quiz of a task's or a problem's page.
func (v *view) Paper() (data *paperData, err error) {
	c, p, data := v.Call, v.pages, &paperData{}
	if c.Seat == nil {
		data.Files = filesOfProblem(c.Problem.Slug)
		data.Questions, err = p.Quizzes.Paper(c, c.User, nil, nil, c.Problem)
		return data, err
	}
	task, placed, err := p.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return nil, err
	}
	student, err := p.standsInFor(c)
	if err != nil {
		return nil, err
	}
	sitter := cmp.Or(student, c.Seat)
	data.Files = filesOfTask(c, task)
	if data.Questions, err = p.Quizzes.Paper(c, sitter.User, sitter, task, placed); err != nil || practises(c) || student != nil {
		return data, err
	}
	data.Saves = contestPath(c.Seat.Slug) + "/tasks/" + url.PathEscape(task.Label) + "/answers/"
	// Answers from before another exam could hold notes.
	if sitting, err := c.Sitting(); err != nil || sitting != nil && sitting.ID != c.Seat.ID {
		return data, err
	}
	data.Draft, err = p.Quizzes.Draft(c, c.Seat, task)
	return data, err
}

// Given returns the saved answer to a question.
func (d *paperData) Given(id string) []string { return d.Draft.Answers[id] }

type questionsData struct {
	editing
	Questions editor.Questions
}

func (p *pages) loadQuestions(c *route.Call, opened editing) (*questionsData, error) {
	e, err := p.Editors.Edit(c.User, c.Problem)
	if err != nil {
		return nil, err
	}
	questions, err := e.Questions(c)
	return &questionsData{opened, questions}, err
}

type quizReviewData struct {
	Review *quiz.Review
	Files  quizFiles
}

func (p *pages) loadQuizReview(c *route.Call) (*quizReviewData, error) {
	review, err := p.Quizzes.Review(c, c.User, c.ID("id"))
	if review == nil {
		return nil, err
	}
	sent, err := p.Submissions.ByID(c, c.ID("id"))
	if err != nil {
		return nil, err
	}
	if c.Seat != nil && c.Seat.TaskByID(sent.TaskID) != nil {
		return &quizReviewData{review, filesOfTask(c, c.Seat.TaskByID(sent.TaskID))}, nil
	}
	target, err := p.Problems.ByID(c, sent.ProblemID)
	if err != nil {
		return nil, err
	}
	return &quizReviewData{review, filesOfProblem(target.Slug)}, nil
}

// quizTasks returns the contest's quizzes whose key the caller may see. It is for a menu, so it leaves out what it cannot read.
func (p *pages) quizTasks(c *route.Call) (tasks []*contest.Task) {
	for _, task := range c.Seat.Tasks {
		if placed, err := p.Contests.ProblemOf(c, task); err == nil && placed.Kind.Traits().AsksQuestions() && c.Seat.Entrusted(task, placed) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

type quizStatisticsData struct {
	Tasks      []*contest.Task
	Label      string
	Statistics *quiz.Statistics
	Files      quizFiles
}

func (p *pages) loadQuizStatistics(c *route.Call) (_ *quizStatisticsData, err error) {
	data := &quizStatisticsData{Tasks: p.quizTasks(c)}
	if len(data.Tasks) == 0 {
		return data, nil
	}
	task := cmp.Or(c.Seat.Task(c.Query("task")), data.Tasks[0])
	data.Label, data.Files = task.Label, filesOfTask(c, task)
	data.Statistics, err = p.Quizzes.Statistics(c, c.Seat, task.Label)
	return data, err
}
