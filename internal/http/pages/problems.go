package pages

import (
	"cmp"
	"errors"

	"podium/internal/core/problem"
	"podium/internal/format/kattis"
	"podium/internal/http/route"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/library", route.Staff, "library", p.loadLibrary).in(siteMenu, 40, locale.Say("Library"))
		addPage(p, "/problems/{problem}", route.ProblemReader, "problem", p.loadProblem).in(problemMenu, 10, locale.Say("Statement"))
		addPage(p, "/problems/{problem}/edit", route.ProblemEditor, "problem-edit",
			p.loadProblemSettings).in(problemMenu, 50, locale.Say("Settings"))
	})
}

type libraryData struct {
	Problems []*problem.Problem
	Next     int64
}

func (p *pages) loadLibrary(c *route.Call) (*libraryData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	problems, next, err := p.Problems.Editable(c, c.User, c.Query("q"), page)
	return &libraryData{Problems: problems, Next: next}, err
}

type problemSettingsData struct {
	// editing is empty for a problem that takes a flag.
	editing
	Exportable                     bool
	ExportWarnings, LegacyWarnings []string
}

func (p *pages) loadProblemSettings(c *route.Call) (*problemSettingsData, error) {
	kind := c.Problem.Kind.Traits()
	if kind.TakesFlag() {
		return &problemSettingsData{}, nil
	}
	e, opened, err := p.openEditor(c)
	if err != nil {
		return nil, err
	}
	data := &problemSettingsData{editing: opened}
	data.ExportWarnings, err = e.ExportWarnings(c, kattis.Current)
	// A refusal says that the problem is unfinished, or has no form as a package.
	if _, refused := errors.AsType[*fault.Error](err); refused {
		return data, nil
	}
	data.Exportable = true
	if err == nil && kind.TakesProgram() {
		data.LegacyWarnings, err = e.ExportWarnings(c, kattis.Legacy)
	}
	return data, err
}

// Starter returns what the editor holds at first in a language, or else in that whose dialect it is.
func (v *view) Starter(starters map[string]string, id string) string {
	for _, language := range v.pages.Queue.Catalog() {
		if language.ID == id {
			return cmp.Or(starters[id], starters[language.DialectOf])
		}
	}
	return starters[id]
}
