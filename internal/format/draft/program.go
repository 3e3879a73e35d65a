package draft

import (
	"io"
	"path"
	"regexp"
	"slices"

	"podium/internal/model/spec"
)

// sourceHeadBytes is as much of a source file as is searched for clues.
const sourceHeadBytes = 128 << 10

var (
	pythonShebang = regexp.MustCompile(`^#!.*(?:python|pypy)([23])`)
	python2Only   = regexp.MustCompile(`(?m)(^|:)[ \t]*print[ \t]+[^\s(=]|^[^#\n]*\b(raw_input|xrange)\(`)
	python2Shim   = regexp.MustCompile(`\b(raw_input|xrange) *=|def (raw_input|xrange)`)
)

// Program stores a program that is one file or one folder.
func (d *Draft) Program(name string) spec.Program {
	var program spec.Program
	folder, files := name, d.Tree.Files(name)
	if !d.Tree.IsDir(name) {
		folder, files = path.Dir(name), []string{path.Base(name)}
	}
	for _, file := range files {
		program.Files = append(program.Files, spec.File{Name: file, Blob: d.ProgramFile(path.Join(folder, file))})
		if extension := path.Ext(file); extension == ".py2" || extension == ".py" && IsPython2(d.SourceHead(path.Join(folder, file))) {
			program.Language = "python2"
		}
	}
	if slices.Contains(files, "build") || slices.Contains(files, "run") {
		program.Language = ""
	}
	return program
}

// ProgramFile stores a file of a program as text, since a script with CRLF does not start.
func (d *Draft) ProgramFile(name string) spec.Blob {
	// The solutions of an output-only problem are compared with its tests.
	if d.Texts.KeepBytes && d.Revision.Kind.Traits().TakesOutputs() {
		return d.Blob(name)
	}
	return d.once(d.sources, name, func(content io.Reader) spec.Blob {
		stored, err := d.Texts.Program(content)
		d.Fail(err)
		return stored
	})
}

// Mentions reports whether a program's own files, and so not testlib.h, match a pattern.
func (d *Draft) Mentions(program spec.Program, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(program.Files, func(file spec.File) bool {
		return file.Name != "testlib.h" && file.Size <= MaxTextBytes && pattern.Match(d.Stored(file.Blob))
	})
}

// SourceHead returns the start of a source file.
func (d *Draft) SourceHead(name string) []byte {
	head, err := d.Tree.Head(name, sourceHeadBytes)
	d.Fail(err)
	return head
}

// IsPython2 tells the two Pythons apart: by the shebang, or by what only the old one has. Packages
// from before 2020 often have no shebang, since Python 2 was the default.
func IsPython2(source []byte) bool {
	if match := pythonShebang.FindSubmatch(source); match != nil {
		return match[1][0] == '2'
	}
	return python2Only.Match(source) && !python2Shim.Match(source)
}

// What other judges' three kinds of failure are in Podium, which tells more of them apart.
var (
	Wrong   = []spec.Verdict{spec.WrongAnswer, spec.OutputLimit}
	Slow    = []spec.Verdict{spec.TimeLimit}
	Crashed = []spec.Verdict{spec.RuntimeError, spec.MemoryLimit}
	Failure = slices.Concat(Wrong, Slow, Crashed)
)

// PassOr returns Accepted and the given verdicts.
func PassOr(verdicts ...[]spec.Verdict) []spec.Verdict {
	return append([]spec.Verdict{spec.Accepted}, slices.Concat(verdicts...)...)
}

// EditHarness changes what is added to submissions in a language. What is meant for Python 3
// holds for PyPy too.
func (d *Draft) EditHarness(language string, edit func(*spec.Harness)) {
	if d.Revision.Harness == nil {
		d.Revision.Harness = map[string]spec.Harness{}
	}
	harness := d.Revision.Harness[language]
	edit(&harness)
	d.Revision.Harness[language] = harness
	if language == "python3" {
		d.Revision.Harness["pypy3"] = harness
	}
}

// AddFile puts a file beside a program's own, unless it has one of that name.
func (d *Draft) AddFile(program *spec.Program, name string) {
	if !slices.ContainsFunc(program.Files, func(file spec.File) bool { return file.Name == path.Base(name) }) {
		program.Files = append(program.Files, spec.File{Name: path.Base(name), Blob: d.ProgramFile(name)})
	}
}
