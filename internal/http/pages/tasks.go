package pages

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
)

func init() {
	subject(func(p *pages) { p.page("/contests/{contest}/tasks/{label}", route.Reader, "task", p.loadTask) })
}

// statement is a problem as the shared template of that name shows it.
type statement struct {
	problem.Sheet
	Chosen spec.Statement
	HTML   template.HTML
	// Files is the address under which its public files lie, with the final slash.
	Files string
	PDF   string
}

// statementOf picks the statement in the language that the parameter text names, or the reader's.
// The path is that of the problem or the task, under /api/v1.
func (p *pages) statementOf(c *route.Call, shown *problem.Problem, path string) (statement, error) {
	sheet, err := p.Problems.Sheet(c, shown)
	s := statement{Sheet: sheet, Chosen: shown.Statement(cmp.Or(c.Query("text"), string(c.Language()))), Files: "/api/v1" + path + "/files/"}
	s.Title = shown.TitleIn(locale.Language(s.Chosen.Language))
	s.HTML = markup.Render(s.Chosen.Markdown, func(name string) string { return s.Files + filePath(name) })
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

func (p *pages) loadTask(c *route.Call) (values, error) {
	task, placed, err := p.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return nil, err
	}
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	data := values{"Task": task, "Tasks": tasks}
	if data["Statement"], err = p.statementOf(c, placed, contestPath(c.Seat.Slug)+"/tasks/"+url.PathEscape(task.Label)); err != nil {
		return nil, err
	}
	if data["Challenge"], err = p.openChallenge(c, task.Label, tasks); err != nil {
		return nil, err
	}
	if data["Languages"], err = p.Queue.LanguagesAmong(c, c.Seat.Languages); err != nil || c.User == nil {
		return data, err
	}
	if task.Attempts > 0 && c.Seat.Entrant != nil {
		if data["AttemptsLeft"], _, err = p.Submissions.AttemptsLeft(c, c.Seat, task, c.Seat.Entrant.ID); err != nil {
			return nil, err
		}
	}
	const latest = 8
	data["Submissions"], _, err = p.Submissions.List(c, c.Seat, submission.Filter{Task: task.Label, Mine: true}, db.Page{Limit: latest})
	// An exam closes older submissions, but other work can still be handed in during a long one.
	if fault.Is(err, fault.KindForbidden) {
		err = nil
	}
	return data, err
}
