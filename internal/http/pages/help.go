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
	"/admin":                                          "accounts.md#roles-and-the-administrator",
	"/admin/site":                                     "accounts.md#sign-up-and-mail",
	"/admin/users/{user}":                             "accounts.md",
	"/admin/workers":                                  "workers.md#the-workers-page",
	"/admin/platforms":                                "lms.md#registering-a-platform",
	"/start":                                          "README.md",
	"/archive":                                        "archive.md",
	"/archive/training":                               "archive.md#training-lists",
	"/archive/ranking":                                "archive.md#the-ranking",
	"/forum/reports":                                  "forum.md#moderating",
	"/threads/{id}":                                   "forum.md#posting",
	"/notifications":                                  "forum.md#notifications",
	"/search":                                         "forum.md#search",
	"/new/contest":                                    "organising.md#settings",
	"/new/challenge":                                  "ctf.md#challenges",
	"/rejudges/{id}":                                  "rejudging.md",
	"/forum":                                          "forum.md",
	"/languages":                                      "judging.md#languages",
	"/library":                                        "problem-formats.md",
	"/sign-in/second-factor":                          "accounts.md#the-second-factor",
	"/settings":                                       "accounts.md#passwords-sessions-and-pictures",
	"/problems/{problem}":                             "archive.md",
	"/problems/{problem}/edit":                        "problem-setting.md",
	"/problems/{problem}/text":                        "problem-formats.md#statements",
	"/problems/{problem}/tests":                       "problem-setting.md#tests-and-subtasks",
	"/problems/{problem}/programs":                    "judging.md#checkers",
	"/problems/{problem}/solutions":                   "problem-setting.md#reference-solutions",
	"/problems/{problem}/revisions":                   "problem-setting.md#revisions",
	"/problems/{problem}/editorial":                   "problem-setting.md#editorials",
	"/problems/{problem}/suite":                       "test-suites.md",
	"/problems/{problem}/questions":                   "quizzes.md#questions",
	"/problems/{problem}/challenge":                   "ctf.md#challenges",
	"/problems/{problem}/forum":                       "forum.md",
	"/problems/{problem}/rejudges":                    "rejudging.md",
	"/courses/{course}/new":                           "teaching.md#homework",
	"/courses/{course}/forum":                         "forum.md",
	"/courses/{course}/settings":                      "teaching.md#the-next-term",
	"/courses/{course}/members":                       "teaching.md#members",
	"/courses/{course}/grades":                        "grading.md#the-grade-book",
	"/courses/{course}/lms":                           "lms.md#setting-up-a-course",
	"/courses/{course}/training":                      "archive.md#training-lists",
	"/contests/{contest}/virtual":                     "results.md#practice-and-virtual-runs",
	"/contests/{contest}/write-ups":                   "ctf-event.md#write-ups",
	"/contests/{contest}/jury":                        "troubleshooting.md",
	"/contests/{contest}/jury/checklist":              "checklist.md",
	"/contests/{contest}/jury/settings":               "organising.md#settings",
	"/contests/{contest}/jury/tasks":                  "organising.md#tasks",
	"/contests/{contest}/jury/entrants":               "organising.md#entrants",
	"/contests/{contest}/jury/entrants/import":        "contest-day.md#accounts-from-a-list",
	"/contests/{contest}/jury/entrants/organizations": "contest-day.md#logos-countries-and-photos",
	"/contests/{contest}/jury/entrants/addresses":     "contest-day.md#shared-addresses",
	"/contests/{contest}/jury/tasks/new":              "ctf.md#challenges",
	"/contests/{contest}/jury/solutions":              "problem-setting.md#reference-solutions",
	"/contests/{contest}/jury/submissions":            "organising.md#putting-things-right",
	"/contests/{contest}/jury/audit":                  "organising.md#the-jury",
	"/contests/{contest}/jury/shadow":                 "shadowing.md#what-is-compared",
	"/contests/{contest}/jury/pages":                  "ctf-event.md#pages-banner-and-colour",
	"/contests/{contest}/jury/write-ups":              "ctf-event.md#write-ups",
	"/contests/{contest}/jury/quizzes":                "quizzes.md#results",
	"/contests/{contest}/jury/insight":                "grading.md#statistics",
	"/contests/{contest}/jury/grading/{id}":           "grading.md#grades",
	"/contests/{contest}/jury/rejudges":               "rejudging.md",
	"/contests/{contest}/jury/verification":           "contest-day.md#confirming-verdicts",
	"/contests/{contest}/jury/balloons":               "contest-day.md#balloons",
	"/contests/{contest}/jury/printouts":              "contest-day.md#printing",
	"/contests/{contest}/jury/results":                "results.md",
	"/contests/{contest}/jury/services":               "services.md#during-the-contest",
	"/contests/{contest}/jury/flags":                  "ctf.md#flags",
	"/contests/{contest}/jury/webhooks":               "ctf.md#webhooks",
	"/contests/{contest}/jury/entry-form":             "ctf-event.md#divisions-and-fields",
	"/contests/{contest}/jury/grading":                "grading.md",
	"/contests/{contest}/jury/rubrics":                "grading.md#rubrics",
	"/contests/{contest}/jury/regrades":               "grading.md#regrade-requests",
	"/contests/{contest}/jury/similarity":             "grading.md#similarity",
	"/contests/{contest}/jury/work-groups":            "groups.md",
}

// courseExplanations come first in a course's homework, where these pages have other fields and buttons.
var courseExplanations = map[string]string{
	"/contests/{contest}/jury":             "teaching.md#the-staffs-pages",
	"/contests/{contest}/jury/settings":    "teaching.md#homework",
	"/contests/{contest}/jury/tasks":       "teaching.md#tasks",
	"/contests/{contest}/jury/entrants":    "teaching.md#the-staffs-pages",
	"/contests/{contest}/jury/submissions": "teaching.md#the-staffs-pages",
	"/contests/{contest}/jury/audit":       "teaching.md#the-staffs-pages",
}

// help returns the address of what explains the page.
func (v *view) help() string {
	inHomework := v.Seat != nil && !outsideCourse(v.Call)
	for place := v.place(); place != ""; place = place[:max(strings.LastIndexByte(place, '/'), 0)] {
		if explained := courseExplanations[place]; inHomework && explained != "" {
			return manual.Address(explained)
		}
		if explained := explanations[place]; explained != "" {
			return manual.Address(explained)
		}
	}
	switch {
	case v.Course != nil && v.Course.Assists(), inHomework && v.Seat.Observes(), v.place() == "/courses" && v.User.IsStaff():
		return manual.Address("teaching.md")
	case v.Course != nil, inHomework, v.place() == "/courses":
		return manual.Address("students.md")
	case v.Seat != nil && v.Seat.Observes():
		return manual.Address("organising.md")
	case v.Seat != nil:
		return manual.Address("contestants.md")
	}
	return manual.Root
}
