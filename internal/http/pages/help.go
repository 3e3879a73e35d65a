package pages

import (
	"bytes"
	"cmp"
	"strings"

	"podium/internal/http/route"
	"podium/internal/text/manual"
)

func init() {
	subject(func(p *pages) {
		addPage(p, manual.Root, route.Anyone|route.Always, "help", loadHelp)
		addPage(p, manual.Root+"/{topic}", route.Anyone|route.Always, "help", loadHelp)
		p.file(manual.FilesPath+"{file...}", route.Anyone|route.Always, serveHelpFile)
	})
}

type helpData struct {
	Page *manual.Page
	Hits []manual.Hit
}

func loadHelp(c *route.Call) (*helpData, error) {
	page, err := manual.Open(cmp.Or(c.Path("topic"), manual.Contents), c.Language())
	return &helpData{Page: page, Hits: manual.Search(c.Query("q"), c.Language())}, err
}

func serveHelpFile(c *route.Call) error {
	content, err := manual.Attachment(c.Path("file"))
	if err == nil {
		c.ServeFile(c.Path("file"), bytes.NewReader(content))
	}
	return err
}

// explanations gives the place in the manual that explains a page, and those beneath it that have none of their own.
var explanations = map[string]string{
	"/admin":                                "operating.md",
	"/admin/users/{user}":                   "accounts.md",
	"/admin/workers":                        "workers.md#the-workers-page",
	"/admin/platforms":                      "lms.md#registering-a-platform",
	"/start":                                "install.md#get-started",
	"/archive":                              "archive.md",
	"/archive/training":                     "archive.md#training-lists",
	"/forum":                                "forum.md",
	"/languages":                            "judging.md#languages",
	"/library":                              "problem-formats.md",
	"/sign-in/second-factor":                "accounts.md#the-second-factor",
	"/settings":                             "accounts.md#passwords-sessions-and-pictures",
	"/problems/{problem}":                   "archive.md",
	"/problems/{problem}/edit":              "problem-setting.md",
	"/problems/{problem}/text":              "problem-formats.md#statements",
	"/problems/{problem}/tests":             "problem-setting.md#tests-and-subtasks",
	"/problems/{problem}/programs":          "judging.md#checkers",
	"/problems/{problem}/solutions":         "problem-setting.md#reference-solutions",
	"/problems/{problem}/revisions":         "problem-setting.md#revisions",
	"/problems/{problem}/editorial":         "problem-setting.md#editorials",
	"/problems/{problem}/suite":             "test-suites.md",
	"/problems/{problem}/questions":         "quizzes.md#questions",
	"/problems/{problem}/challenge":         "ctf.md#challenges",
	"/courses/{course}/members":             "teaching.md#the-roster",
	"/courses/{course}/grades":              "grading.md#the-grade-book",
	"/courses/{course}/lms":                 "lms.md#setting-up-a-course",
	"/courses/{course}/training":            "archive.md#training-lists",
	"/contests/{contest}/jury":              "troubleshooting.md",
	"/contests/{contest}/jury/checklist":    "checklist.md",
	"/contests/{contest}/jury/settings":     "organising.md#settings",
	"/contests/{contest}/jury/tasks":        "organising.md#tasks",
	"/contests/{contest}/jury/entrants":     "organising.md#entrants",
	"/contests/{contest}/jury/rejudges":     "rejudging.md",
	"/contests/{contest}/jury/verification": "contest-day.md#confirming-verdicts",
	"/contests/{contest}/jury/balloons":     "contest-day.md#balloons",
	"/contests/{contest}/jury/printouts":    "contest-day.md#printing",
	"/contests/{contest}/jury/results":      "results.md",
	"/contests/{contest}/jury/services":     "services.md#during-the-contest",
	"/contests/{contest}/jury/flags":        "ctf.md#flags",
	"/contests/{contest}/jury/webhooks":     "ctf.md#webhooks",
	"/contests/{contest}/jury/entry-form":   "ctf-event.md#divisions-and-fields",
	"/contests/{contest}/jury/grading":      "grading.md",
	"/contests/{contest}/jury/rubrics":      "grading.md#rubrics",
	"/contests/{contest}/jury/regrades":     "grading.md#regrade-requests",
	"/contests/{contest}/jury/similarity":   "grading.md#similarity",
	"/contests/{contest}/jury/work-groups":  "groups.md",
}

// help returns the address of what explains the page.
func (v *view) help() string {
	for place := v.place(); place != ""; place = place[:max(strings.LastIndexByte(place, '/'), 0)] {
		if explained := explanations[place]; explained != "" {
			return manual.Address(explained)
		}
	}
	switch {
	case v.Course != nil && v.Course.Assists(), v.Seat != nil && v.Seat.CourseID != 0 && v.Seat.Observes():
		return manual.Address("teaching.md")
	case v.Course != nil, v.Seat != nil && v.Seat.CourseID != 0:
		return manual.Address("students.md")
	case v.Seat != nil:
		return manual.Address("contestants.md")
	}
	return manual.Root
}
