package kattis

import (
	"cmp"
	_ "embed" // The adapters are files.
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"podium/internal/model/spec"
)

var (
	//go:embed adapter/compare.cpp
	compareSource string
	//go:embed adapter/run.tmpl
	runScript   string
	runTemplate = template.Must(template.New("run").Parse(runScript))
)

func (w *writer) validatorFolder() string {
	if w.legacy {
		return "output_validators/validator"
	}
	return "output_validator"
}

// usesDefaultValidator reports whether the format's own comparison does all that the revision's does.
func (w *writer) usesDefaultValidator() bool {
	checker := w.Revision.Checker
	return w.Revision.Interactor == nil && checker.Convention == spec.Tokens && !checker.Tokens.AnyOrder
}

func (w *writer) writeValidator() {
	checker, interactor := w.Revision.Checker, w.Revision.Interactor
	switch {
	case w.usesDefaultValidator():
	case interactor == nil && checker.Program == nil:
		w.text(w.validatorFolder()+"/compare.cpp", comparison(checker))
	case interactor == nil && checker.Convention == spec.Kattis && w.buildsElsewhere(*checker.Program):
		w.files(w.validatorFolder(), checker.Program.Files)
	case interactor != nil && interactor.Convention == spec.Kattis && w.buildsElsewhere(interactor.Program) && w.heldArgs() == "":
		w.files(w.validatorFolder(), interactor.Program.Files)
	default:
		w.writeAdapter()
	}
}

// comparison returns the source of a validator that compares as a built-in checker does.
func comparison(checker spec.Checker) string {
	way, options := cmp.Or(string(checker.Spacing), "trimmed"), checker.Tokens
	if checker.Convention == spec.Tokens {
		way = "tokens"
	}
	none := new(-1.0)
	return fmt.Sprintf(`const char* const way = %q;
const bool ignoreCase = %t, exactSpaces = %t, anyOrder = %t;
const double absolute = %g, relative = %g;

`, way, options.IgnoreCase, options.ExactSpaces, options.AnyOrder,
		*cmp.Or(options.AbsoluteTolerance, none), *cmp.Or(options.RelativeTolerance, none)) + compareSource
}

// buildsElsewhere reports whether a validator can go as it is. DOMjudge flattens its folders, and without
// scripts builds only one source.
func (w *writer) buildsElsewhere(program spec.Program) bool {
	if !w.legacy {
		return true
	}
	sources := slices.DeleteFunc(slices.Clone(program.Files), func(file spec.File) bool { return path.Ext(file.Name) == ".h" })
	lone := len(sources) == 1 && program.Language != "python2" &&
		slices.Contains([]string{".c", ".cpp", ".cc", ".java", ".py"}, path.Ext(sources[0].Name))
	return !slices.ContainsFunc(program.Files, isNested) && (lone || has(program, "build") || has(program, "run"))
}

func has(program spec.Program, name string) bool {
	return slices.ContainsFunc(program.Files, func(file spec.File) bool { return file.Name == name })
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// heldArgs returns, for the shell, the arguments that the other judge would not pass.
func (w *writer) heldArgs() (words string) {
	if w.legacy && w.Revision.Interactor != nil {
		for _, arg := range w.Revision.Tests[0].CheckerArgs {
			words += " " + shellWord(arg)
		}
	}
	return words
}

// writeAdapter writes scripts that build and call the problem's programs by the Kattis convention.
func (w *writer) writeAdapter() {
	var script struct {
		Interactor, Checker, Args        string
		InteractorConvention, Convention spec.Convention
		Scored                           bool
		// FullPoints is what a testlib program gives for all of a test, or 0 if that goes by the number.
		FullPoints spec.Score
	}
	script.Scored, script.Args, script.FullPoints = len(w.Revision.Subtasks) > 0 && !w.legacy, w.heldArgs(), w.fullPoints()
	var buildInteractor, buildChecker string
	checker, interactor := w.Revision.Checker, w.Revision.Interactor
	if interactor != nil {
		script.InteractorConvention = interactor.Convention
		buildInteractor, script.Interactor = w.writeAdapted("interactor", interactor.Program)
	}
	switch {
	case interactor != nil && !w.Revision.ChecksTranscript():
	case checker.Program != nil:
		script.Convention = checker.Convention
		buildChecker, script.Checker = w.writeAdapted("checker", *checker.Program)
	default:
		w.text(w.validatorFolder()+"/compare.cpp", comparison(checker))
		script.Convention, buildChecker, script.Checker = spec.Kattis, "g++ -O2 -o compare compare.cpp\n", `"$here"/compare`
	}
	w.text(w.validatorFolder()+"/build", "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n"+buildInteractor+buildChecker)
	var run strings.Builder
	w.err = cmp.Or(w.err, runTemplate.Execute(&run, script))
	w.text(w.validatorFolder()+"/run", run.String())
}

func (w *writer) fullPoints() (most spec.Score) {
	switch w.Revision.Checker.Points {
	case spec.ShareOrPercent:
		return 0
	case spec.AsPercent:
		return spec.FullScore
	case spec.AsPoints:
	}
	for _, test := range w.Revision.Tests {
		if test.Points > 0 && most > 0 && test.Points != most {
			w.warn("The checker gives points, and the tests differ in worth. Other judges will measure all against the highest.")
		}
		most = max(most, test.Points)
	}
	return most
}

// writeAdapted puts a program in a folder, and returns the shell commands that build and run it.
func (w *writer) writeAdapted(folder string, program spec.Program) (build, run string) {
	for i, file := range program.Files {
		name := folder + "/" + file.Name
		if w.legacy {
			flat := fmt.Sprintf("%s-%d-%s", folder, i+1, path.Base(file.Name))
			build += "mkdir -p " + shellWord(path.Dir(name)) + " && cp " + shellWord(flat) + " " + shellWord(name) + "\n"
			name = flat
		}
		w.blob(w.validatorFolder()+"/"+name, file.Blob)
	}
	commands, run := w.commandsFor(folder, program)
	return build + commands, run
}

func (w *writer) commandsFor(folder string, program spec.Program) (build, run string) {
	sources := func(extensions ...string) (quoted []string) {
		for _, file := range program.Files {
			if slices.Contains(extensions, path.Ext(file.Name)) {
				quoted = append(quoted, shellWord(folder+"/"+file.Name))
			}
		}
		return quoted
	}
	if has(program, "build") {
		return "(cd " + folder + " && chmod +x build && ./build && chmod +x run)\n", `"$here"/` + folder + "/run"
	} else if has(program, "run") {
		return "chmod +x " + folder + "/run\n", `"$here"/` + folder + "/run"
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
		for _, start := range []string{"main.py", spec.MainModule} {
			if has(program, start) {
				files[0] = folder + "/" + start
			}
		}
		return "", interpreter + ` "$here"/` + files[0]
	}
	if files := sources(".java"); len(files) == 1 {
		return "", `java "$here"/` + files[0]
	}
	w.warn("Other judges cannot build the %s until its commands are added to %s/build and run.", folder, w.validatorFolder())
	return "", `"$here"/` + binary
}
