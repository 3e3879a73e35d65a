package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/core/queue"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		for i, tab := range []struct {
			name  string
			label locale.Phrase
			load  editorLoader
		}{
			{"text", locale.Say("Write"), p.loadText},
			{"tests", locale.Say("Tests"), p.loadTests},
			{"programs", locale.Say("Checker and code"), p.loadPrograms},
			{"solutions", locale.Say("Solutions"), p.loadSolutions},
			{"revisions", locale.Say("Revisions"), p.loadRevisions},
		} {
			p.page("/problems/{problem}/"+tab.name, route.ProblemEditor, "problem-"+tab.name,
				p.withEditor(tab.load)).in(problemMenu, 41+i, tab.label).
				when(
					func(c *route.Call) bool {
						return takesCode(c) && (c.Problem.Kind.Traits().DecidedBy != spec.ByPerson || tab.name == "text")
					},
				)
		}
		p.page("/contests/{contest}/jury/solutions", route.Observer, "jury-solutions",
			p.loadContestSolutions).in(juryMenu, 45, locale.Say("Solutions"))
	})
}

func takesCode(c *route.Call) bool { return c.Problem.Kind.Traits().Sends != spec.SendsFlag }

// editorLoader adds to the values that every page of a problem's editor has.
type editorLoader func(c *route.Call, e *editor.Editor, data values) error

func (p *pages) withEditor(load editorLoader) loader {
	return func(c *route.Call) (values, error) {
		e, err := p.Editors.Edit(c.User, c.Problem)
		if err != nil {
			return nil, err
		}
		status, err := e.Status(c, c.Language())
		if err != nil {
			return nil, err
		}
		data := values{"Status": status, "Revision": status.Revision}
		return data, load(c, e, data)
	}
}

// ProblemPath returns the path of the page's problem. Its API is at the same path under /api/v1.
func (v *view) ProblemPath() string { return "/problems/" + url.PathEscape(v.Problem.Slug) }

func (p *pages) loadText(c *route.Call, _ *editor.Editor, data values) (err error) {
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
			data["New"] = true
		}
	}
	data["Chosen"] = chosen
	return err
}

// testsPerPage keeps the page of a problem with thousands of tests quick.
const testsPerPage = 500

func (p *pages) loadTests(c *route.Call, _ *editor.Editor, data values) error {
	tests, counts := data["Revision"].(*spec.Revision).Tests, map[string]int{}
	for _, test := range tests {
		counts[test.Subtask]++
	}
	after, err := c.Number("after")
	tests = tests[min(after, int64(len(tests))):]
	if len(tests) > testsPerPage {
		tests, data["Next"] = tests[:testsPerPage], after+testsPerPage
	}
	data["Tests"], data["Counts"] = tests, counts
	return err
}

// shownProgram is a checker or an interactor as its form shows it.
type shownProgram struct {
	editor.Source
	// Others holds the files that are not in the form.
	Others []spec.File
	Exists bool
}

func (p *pages) showProgram(program *spec.Program, usualName string) (shown shownProgram, err error) {
	const editableBytes = 512 << 10
	shown.Name = usualName
	if program == nil {
		return shown, nil
	}
	shown.Others, shown.Exists = program.Files, true
	at := editor.MainFile(program.Files)
	if at < 0 || program.Files[at].Size > editableBytes {
		return shown, nil
	}
	content, err := p.Blobs.Read(program.Files[at].Hash)
	if err == nil && utf8.Valid(content) {
		shown.Name, shown.Text = program.Files[at].Name, string(content)
		shown.Others = slices.Delete(slices.Clone(program.Files), at, at+1)
	}
	return shown, err
}

func (p *pages) loadPrograms(c *route.Call, _ *editor.Editor, data values) (err error) {
	revision := data["Revision"].(*spec.Revision)
	if data["Checker"], err = p.showProgram(revision.Checker.Program, "checker.cpp"); err != nil {
		return err
	}
	var interactor *spec.Program
	if revision.Interactor != nil {
		interactor = &revision.Interactor.Program
	}
	language := cmp.Or(c.Query("language"), p.Queue.Catalog()[0].ID)
	data["Catalog"], data["HarnessLanguage"], data["Harness"] = p.Queue.Catalog(), language, revision.Harness[language]
	data["AnyLanguage"] = spec.AnyLanguage
	data["Interactor"], err = p.showProgram(interactor, "interactor.cpp")
	return err
}

func (p *pages) loadSolutions(c *route.Call, _ *editor.Editor, data values) (err error) {
	table, err := p.References.SolutionTable(c, c.Problem)
	if err != nil {
		return err
	}
	data["Solutions"] = table
	return p.addWorkers(c, data, table)
}

func (p *pages) loadContestSolutions(c *route.Call) (values, error) {
	tasks, err := p.References.ContestSolutions(c, c.Seat)
	if err != nil {
		return nil, err
	}
	var all []reference.SolutionRuns
	for _, task := range tasks {
		all = append(all, task.Solutions...)
	}
	data := values{"Tasks": tasks}
	return data, p.addWorkers(c, data, all)
}

// addWorkers adds the Workers that can be chosen, and as Columns those that have run a solution.
func (p *pages) addWorkers(c *route.Call, data values, table []reference.SolutionRuns) error {
	workers, err := p.Queue.Workers(c)
	data["Workers"] = slices.DeleteFunc(slices.Clone(workers), func(worker queue.Worker) bool { return !worker.Online() })
	data["Columns"] = slices.DeleteFunc(workers, func(worker queue.Worker) bool {
		return !slices.ContainsFunc(table, func(row reference.SolutionRuns) bool { return row.On(worker.ID) != nil })
	})
	return err
}

func (p *pages) loadRevisions(c *route.Call, _ *editor.Editor, data values) error {
	page, err := listPage(c)
	if err == nil {
		data["Changes"], data["Next"], err = p.Problems.History(c, c.Problem, page)
	}
	return err
}
