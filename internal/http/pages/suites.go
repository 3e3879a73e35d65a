package pages

import (
	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) { addEditorTab(p, "suite", 40, locale.Say("Test suite"), p.loadSuite) })
}

type suiteData struct {
	editing
	Suite      spec.Suite
	Frameworks []spec.FrameworkTraits
	// Environments are those that some worker has, and Lacking is what the suite needs and the best of them lacks.
	Environments, Lacking []string
	Trials                []reference.Trial
}

func (p *pages) loadSuite(c *route.Call, opened editing) (_ *suiteData, err error) {
	data := &suiteData{editing: opened, Frameworks: spec.Frameworks()}
	if data.Suite, err = editor.SuiteOf(opened.Revision); err != nil {
		return nil, err
	}
	if data.Environments, err = p.Queue.Environments(c); err != nil {
		return nil, err
	}
	if data.Lacking, err = p.Queue.Lacking(c, data.Suite.Equipment()); err != nil || !opened.Revision.AwaitsList() {
		return data, err
	}
	data.Trials, err = p.References.Trials(c, c.Problem)
	return data, err
}
