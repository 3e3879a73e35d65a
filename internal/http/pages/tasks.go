package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/tasks/{label}", route.Reader|route.HandIn, "task", p.loadTask)
	})
}

// statement is a problem as the shared template of that name shows it.
type statement struct {
	problem.Sheet
	Chosen spec.Statement
	HTML   template.HTML
	// Files is the address under which its public files lie, with the final slash.
	Files string
	PDF   string
	// Label is that of the task, if the problem is shown as one.
	Label string
}

// statementOf picks the statement in the language that the parameter text names, or the reader's.
// The path is that of the problem or the task, under /api/v1.
func (p *pages) statementOf(c *route.Call, shown *problem.Problem, path string) (statement, error) {
	sheet, err := p.Problems.Sheet(c, shown)
	s := statement{Sheet: sheet, Chosen: shown.Statement(cmp.Or(c.Query("text"), string(c.Language()))), Files: "/api/v1" + path + "/files/"}
	s.Title = shown.TitleIn(locale.Language(s.Chosen.Language))
	s.HTML = renderText(s.Chosen.Markdown, s.Files)
	if s.Chosen.PDF != nil {
		s.PDF = s.Files + filePath(problem.PDFName(s.Chosen))
	}
	return s, err
}

// Downloads returns the attachments but for those that a statement shows or links itself.
func (s statement) Downloads() []spec.File {
	return slices.DeleteFunc(slices.Clone(s.Attachments), func(file spec.File) bool {
		return slices.ContainsFunc(s.Statements, func(text spec.Statement) bool { return strings.Contains(text.Markdown, "("+file.Name) })
	})
}

// submitTarget is where the forms of templates/parts/submit send.
type submitTarget struct {
	// Path is under /api/v1, and Fields is the JSON that is sent beside the files.
	Path   string
	Fields map[string]any
	// Draft is the key under which the browser keeps the text.
	Draft    string
	Practice bool
}

// practises reports whether what the caller sends to the contest now stays off its board.
func practises(c *route.Call) bool {
	// Coursework that comes too late is kept as such, since an extension can still make it count.
	if c.Seat.Entrant != nil && c.Seat.Traits().Coursework {
		return false
	}
	ended := c.Seat.Phase() == score.Ended && c.Seat.Clock(c.Seat.Entrant).Phase(time.Now()) == score.Ended
	return ended || c.Seat.Judges() && c.Seat.Entrant == nil
}

// Practises reports whether the page's forms submit for practice.
func (v *view) Practises() bool { return practises(v.Call) }

type taskData struct {
	Task      *contest.Task
	Tasks     []tasklist.Standing
	Statement statement
	// Challenge is nil unless the task takes a flag.
	Challenge    *openChallenge
	Target       submitTarget
	Languages    []job.Language
	AttemptsLeft int
	Submissions  []submission.View
	// OtherExam is the title of the exam that keeps the reader from their submissions here, if any.
	OtherExam string
	// For is nil unless a teacher hands in for a student.
	For *contest.Seat
}

// latestSubmissions bounds the list beside a task.
const latestSubmissions = 8

func (p *pages) loadTask(c *route.Call) (*taskData, error) {
	task, placed, err := p.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return nil, err
	}
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	data := &taskData{Task: task, Tasks: tasks}
	if data.Statement, err = p.statementOf(c, placed, contestPath(c.Seat.Slug)+"/tasks/"+url.PathEscape(task.Label)); err != nil {
		return nil, err
	}
	data.Statement.Label = task.Label
	data.Target = submitTarget{
		Path: contestPath(c.Seat.Slug) + "/submissions", Fields: map[string]any{"task": task.Label, "practice": practises(c)},
		Draft: fmt.Sprint(contestPath(c.Seat.Slug), "/", task.ID), Practice: practises(c),
	}
	if data.Challenge, err = p.openChallenge(c, task.Label, tasks); err != nil {
		return nil, err
	}
	if data.Languages, err = p.Queue.LanguagesAmong(c, c.Seat.Languages); err != nil || c.User == nil {
		return data, err
	}
	if data.For, err = p.standsInFor(c); err != nil {
		return nil, err
	} else if data.For != nil {
		return data, p.aimAtStudent(c, data)
	}
	if task.Attempts > 0 && c.Seat.Entrant != nil {
		if data.AttemptsLeft, _, err = p.Submissions.AttemptsLeft(c, c.Seat, task, c.Seat.Entrant.ID); err != nil {
			return nil, err
		}
	}
	sitting, err := c.Sitting()
	if err != nil {
		return nil, err
	}
	if sitting != nil && sitting.ID != c.Seat.ID {
		// The draft that the browser kept from before could hold notes.
		data.OtherExam, data.Target.Draft = sitting.Title, fmt.Sprint(data.Target.Draft, " during ", sitting.ID, " ", sitting.Since.Unix())
		return data, nil
	}
	own := submission.Filter{Task: task.Label, Mine: true}
	data.Submissions, _, err = p.Submissions.List(c, c.Seat, own, db.Page{Limit: latestSubmissions})
	return data, err
}
