package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/http/route"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addEditorTab(p, "text", 41, locale.Say("Write"), p.loadText)
		addEditorTab(p, "tests", 42, locale.Say("Tests"), p.loadTests)
		addEditorTab(p, "programs", 43, locale.Say("Checker and code"), p.loadPrograms)
		addEditorTab(p, "solutions", 44, locale.Say("Solutions"), p.loadSolutions)
		addEditorTab(p, "revisions", 45, locale.Say("Revisions"), p.loadRevisions)
		addPage(p, "/contests/{contest}/jury/solutions", route.Observer, "jury-solutions",
			p.loadContestSolutions).in(juryMenu, settingUp+20, locale.Say("Solutions"))
	})
}

// hasTab shows a link of the problem's menu for the kinds that list it in their EditorTabs.
func hasTab(name string) func(*route.Call) bool {
	return func(c *route.Call) bool { return slices.Contains(c.Problem.Kind.Traits().EditorTabs, name) }
}

// editing is what every page of a problem's editor shows.
type editing struct {
	Status   *editor.Status
	Revision *spec.Revision
}

func (p *pages) openEditor(c *route.Call) (*editor.Editor, editing, error) {
	e, err := p.Editors.Edit(c.User, c.Problem)
	if err != nil {
		return nil, editing{}, err
	}
	status, err := e.Status(c, c.Language())
	return e, editing{Status: &status, Revision: status.Revision}, err
}

// addEditorTab shows templates/pages/problem-NAME.html as a tab of a problem's editor.
func addEditorTab[Data any](p *pages, name string, order int, label locale.Phrase, load func(*route.Call, editing) (*Data, error)) {
	addPage(p, "/problems/{problem}/"+name, route.ProblemEditor, "problem-"+name, func(c *route.Call) (*Data, error) {
		_, opened, err := p.openEditor(c)
		if err != nil {
			return nil, err
		}
		return load(c, opened)
	}).in(problemMenu, order, label).when(hasTab(name))
}

// ProblemPath returns the path of the page's problem. Its API is at the same path under /api/v1.
func (v *view) ProblemPath() string { return "/problems/" + url.PathEscape(v.Problem.Slug) }

type textData struct {
	editing
	Chosen spec.Statement
	// New says that the problem has no statement in the chosen language yet.
	New bool
}

func (p *pages) loadText(c *route.Call, opened editing) (_ *textData, err error) {
	data := &textData{editing: opened}
	chosen := c.Problem.Statement(string(c.Language()))
	if wanted := c.Query("text"); wanted != "" || chosen.Language == "" {
		own, _, _ := strings.Cut(string(c.Language()), "-")
		chosen = spec.Statement{Language: cmp.Or(wanted, own)}
		same := func(statement spec.Statement) bool { return statement.Language == chosen.Language }
		if !slices.ContainsFunc(c.Problem.Statements, same) {
			chosen.Language, err = editor.StatementLanguage(strings.TrimSpace(chosen.Language))
		}
		if at := slices.IndexFunc(c.Problem.Statements, same); at >= 0 {
			chosen = c.Problem.Statements[at]
		} else {
			data.New = true
		}
	}
	data.Chosen = chosen
	return data, err
}

// testsPerPage keeps the page of a problem with thousands of tests quick.
const testsPerPage = 500

type testsData struct {
	editing
	Tests []spec.Test
	// Counts holds the number of tests in each subtask.
	Counts map[string]int
	Next   int64
}

func (p *pages) loadTests(c *route.Call, opened editing) (*testsData, error) {
	data := &testsData{editing: opened}
	tests, counts := opened.Revision.Tests, map[string]int{}
	for _, test := range tests {
		counts[test.Subtask]++
	}
	after, err := c.Number("after")
	tests = tests[min(after, int64(len(tests))):]
	if len(tests) > testsPerPage {
		tests, data.Next = tests[:testsPerPage], after+testsPerPage
	}
	data.Tests, data.Counts = tests, counts
	return data, err
}

type programsData struct {
	editing
	Checker, Interactor          editor.TypedProgram
	Catalog                      []judge.Declared
	Harness                      spec.Harness
	HarnessLanguage, AnyLanguage string
}

func (p *pages) loadPrograms(c *route.Call, opened editing) (*programsData, error) {
	revision := opened.Revision
	checker, err := p.Editors.TypedChecker(revision)
	if err != nil {
		return nil, err
	}
	data := &programsData{editing: opened, Checker: checker}
	language := cmp.Or(c.Query("language"), p.Queue.Catalog()[0].ID)
	data.Catalog, data.HarnessLanguage, data.Harness = p.Queue.Catalog(), language, revision.Harness[language]
	data.AnyLanguage = spec.AnyLanguage
	data.Interactor, err = p.Editors.TypedInteractor(revision)
	return data, err
}

type solutionsData struct {
	editing
	solutionWorkers
	Solutions []reference.SolutionRuns
}

func (p *pages) loadSolutions(c *route.Call, opened editing) (*solutionsData, error) {
	table, err := p.References.SolutionTable(c, c.Problem)
	if err != nil {
		return nil, err
	}
	workers, err := p.workersFor(c, table)
	return &solutionsData{editing: opened, solutionWorkers: workers, Solutions: table}, err
}

type contestSolutionsData struct {
	solutionWorkers
	Tasks []reference.TaskSolutions
}

func (p *pages) loadContestSolutions(c *route.Call) (*contestSolutionsData, error) {
	tasks, err := p.References.ContestSolutions(c, c.Seat)
	if err != nil {
		return nil, err
	}
	var all []reference.SolutionRuns
	for _, task := range tasks {
		all = append(all, task.Solutions...)
	}
	workers, err := p.workersFor(c, all)
	return &contestSolutionsData{solutionWorkers: workers, Tasks: tasks}, err
}

// solutionWorkers holds the Workers that can be chosen, and as Columns those that have run a solution.
type solutionWorkers struct{ Workers, Columns []queue.Worker }

func (p *pages) workersFor(c *route.Call, table []reference.SolutionRuns) (data solutionWorkers, err error) {
	workers, err := p.Queue.Workers(c)
	data.Workers = slices.DeleteFunc(slices.Clone(workers), func(worker queue.Worker) bool { return !worker.Online() })
	data.Columns = slices.DeleteFunc(workers, func(worker queue.Worker) bool {
		return !slices.ContainsFunc(table, func(row reference.SolutionRuns) bool { return row.On(worker.ID) != nil })
	})
	return data, err
}

type revisionsData struct {
	editing
	Changes []problem.Change
	Next    int64
}

func (p *pages) loadRevisions(c *route.Call, opened editing) (*revisionsData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	changes, next, err := p.Problems.History(c, c.Problem, page)
	return &revisionsData{editing: opened, Changes: changes, Next: next}, err
}
