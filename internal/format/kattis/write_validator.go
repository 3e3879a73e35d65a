package kattis

import (
	"cmp"
	_ "embed" // The adapters are files.
	"path"
	"slices"
	"strings"
	"text/template"

	"podium/internal/model/spec"
)

const validatorFolder = "output_validator"

var (
	//go:embed adapter/lines.cpp
	linesValidator string
	//go:embed adapter/run.tmpl
	runScript   string
	runTemplate = template.Must(template.New("run").Parse(runScript))
)

func (w *writer) writeValidator() {
	checker, interactor := w.Revision.Checker, w.Revision.Interactor
	switch {
	case interactor != nil && interactor.Convention == spec.Kattis:
		w.files(validatorFolder, interactor.Program.Files)
	case interactor != nil:
		w.writeAdapter()
	case checker.Convention == spec.Lines:
		w.text(validatorFolder+"/lines.cpp", linesValidator)
	case checker.Convention == spec.Kattis:
		w.files(validatorFolder, checker.Program.Files)
	case checker.Convention != spec.Tokens:
		w.writeAdapter()
	}
}

// writeAdapter writes scripts that build and call programs of the other conventions.
func (w *writer) writeAdapter() {
	var script struct {
		Interactor, Checker string
		Convention          spec.Convention
		Scored              bool
	}
	script.Scored = len(w.Revision.Subtasks) > 0
	var buildInteractor, buildChecker string
	if interactor := w.Revision.Interactor; interactor != nil {
		buildInteractor, script.Interactor = w.writeAdapted("interactor", interactor.Program)
	}
	if checker := w.Revision.Checker; checker.Program != nil {
		script.Convention = checker.Convention
		buildChecker, script.Checker = w.writeAdapted("checker", *checker.Program)
	}
	w.text(validatorFolder+"/build", "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n"+buildInteractor+buildChecker)
	var run strings.Builder
	w.err = cmp.Or(w.err, runTemplate.Execute(&run, script))
	w.text(validatorFolder+"/run", run.String())
}

// writeAdapted puts a program in a folder, and returns the shell commands that build and run it.
func (w *writer) writeAdapted(folder string, program spec.Program) (build, run string) {
	w.files(validatorFolder+"/"+folder, program.Files)
	sources := func(extensions ...string) (quoted []string) {
		for _, file := range program.Files {
			if slices.Contains(extensions, path.Ext(file.Name)) {
				quoted = append(quoted, "'"+strings.ReplaceAll(folder+"/"+file.Name, "'", `'\''`)+"'")
			}
		}
		return quoted
	}
	binary := folder + "/program"
	if files := sources(".cpp", ".cc", ".cxx", ".c++", ".C"); files != nil {
		return "g++ -O2 -I" + folder + " -o " + binary + " " + strings.Join(files, " ") + "\n", `"$here"/` + binary
	}
	if files := sources(".c"); files != nil {
		return "gcc -O2 -o " + binary + " " + strings.Join(files, " ") + " -lm\n", `"$here"/` + binary
	}
	if files := sources(".py", ".py2", ".py3"); files != nil {
		interpreter := "python3"
		if program.Language == "python2" {
			interpreter = "python2"
		}
		return "", interpreter + ` "$here"/` + files[0]
	}
	if files := sources(".java"); len(files) == 1 {
		return "", `java "$here"/` + files[0]
	}
	w.warn("Other judges cannot build the %s until its commands are added to %s/build and run.", folder, validatorFolder)
	return "", `"$here"/` + binary
}
