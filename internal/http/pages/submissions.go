package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/teaching/grading"
	"podium/internal/text/difference"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/submissions", route.Participant, "submissions", func(c *route.Call) (*submissionsData, error) {
			return p.loadSubmissions(c, submission.Filter{Mine: true})
		}).in(contestMenu, 30, locale.Say("My submissions"))
		addPage(p, "/contests/{contest}/jury/submissions", route.Observer, "jury-submissions", p.loadJurySubmissions).
			in(juryMenu, running+5, locale.Say("Submissions")).markedBy(queue.TopicSubmissions)
		addPage(p, "/submissions/{id}", route.Submitter, "submission", p.loadSubmission)
		// DOMjudge's submit script prints this address.
		p.file("/team/submission/{id}", route.Anyone|route.Always, func(c *route.Call) error {
			http.Redirect(c.Writer, c.Request, fmt.Sprint("/submissions/", c.ID("id")), http.StatusSeeOther)
			return nil
		})
	})
}

type submissionsData struct {
	Submissions []submission.View
	Next        int64
	// Jury shows who sent each, and Languages fills its filter.
	Jury      bool
	Languages []job.Language
}

func (p *pages) loadSubmissions(c *route.Call, filter submission.Filter) (*submissionsData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	views, next, err := p.Submissions.List(c, c.Seat, filter, page)
	return &submissionsData{Submissions: views, Next: next}, err
}

func (p *pages) loadJurySubmissions(c *route.Call) (*submissionsData, error) {
	entrant, err := c.Number("entrant")
	if err != nil {
		return nil, err
	}
	data, err := p.loadSubmissions(c,
		submission.Filter{Task: c.Query("task"), Entrant: entrant, Language: c.Query("language"), Verdict: c.Query("verdict")})
	if err != nil {
		return nil, err
	}
	data.Jury = true
	data.Languages, err = p.Queue.Languages(c)
	return data, err
}

// LanguageName returns what people call the language of an id.
func (v *view) LanguageName(id string) string {
	for _, language := range v.pages.Queue.Catalog() {
		if language.ID == id {
			return language.Name
		}
	}
	return id
}

// sourceFile is a submitted file as a page shows it.
type sourceFile struct {
	Name string
	Size int64
	// HTML is empty for a file that is too large to show, or is not text.
	HTML template.HTML
	// Foreign marks text that is not Unicode. Shown is "picture" or "pdf" for what a browser can show.
	Foreign bool
	Shown   string
}

var shownKinds = map[string]string{
	".png":  "picture",
	".jpg":  "picture",
	".jpeg": "picture",
	".gif":  "picture",
	".webp": "picture",
	".pdf":  "pdf",
}

func (p *pages) sourceFiles(files []submission.File, language, charset string) ([]sourceFile, error) {
	budget := int64(submission.ShownBytes)
	shown := make([]sourceFile, len(files))
	for i, file := range files {
		shown[i] = sourceFile{Name: file.Name, Size: file.Size, Shown: shownKinds[strings.ToLower(path.Ext(file.Name))]}
		if file.Size > budget || shown[i].Shown != "" {
			continue
		}
		content, err := file.Head(budget)
		if err != nil {
			return nil, err
		}
		text := string(content)
		if !utf8.ValidString(text) {
			shown[i].Foreign = !strings.Contains(text, "\x00")
			if text, err = sheet.Decode(content, charset); err != nil {
				continue
			}
		}
		budget -= file.Size
		shown[i].HTML = markup.Code(text, cmp.Or(language, p.Queue.LanguageOf(file.Name)))
	}
	return shown, nil
}

type submissionData struct {
	Submission submission.Detail
	Files      []sourceFile
	Feedback   grading.Feedback
	// Commentable lets the reader comment on lines.
	Commentable bool
}

func (p *pages) loadSubmission(c *route.Call) (*submissionData, error) {
	detail, err := p.Submissions.Detail(c, c.User, c.ID("id"))
	if err != nil {
		return nil, err
	}
	detail.Reword(c.Language())
	leaveOutOnlySubtask(&detail)
	files, err := p.Submissions.Source(c, c.User, detail.ID)
	if err != nil {
		return nil, err
	}
	shown, err := p.sourceFiles(files, detail.Language, c.Query("charset"))
	if err != nil {
		return nil, err
	}
	feedback, err := p.Grading.Feedback(c, c.User, detail.ID)
	return &submissionData{Submission: detail, Files: shown, Feedback: feedback}, err
}

// leaveOutOnlySubtask drops a subtask that holds every test, since it would only repeat the score.
func leaveOutOnlySubtask(detail *submission.Detail) {
	if len(detail.Subtasks) != 1 || detail.HiddenTests > 0 {
		return
	}
	detail.Subtasks = nil
	for i := range detail.Tests {
		detail.Tests[i].Subtask = ""
	}
}

// Compare lays the start of a test's output beside that of its answer. The marks only guide the
// eye: the checker decides what is right.
func (*view) Compare(test submission.TestView) difference.Table {
	return difference.OfOutputs(test.Output, test.Answer)
}
