// Package suites reads the folders in which teachers keep unit tests: Gradescope's autograders, Exercism's exercises, and
// plain projects. It runs nothing, so the tests' names are found later, by running a solution.
package suites

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

var (
	sourceExtensions = []string{".py", ".java", ".c", ".h", ".cpp", ".cc", ".hpp", ".go", ".rs", ".js", ".mjs", ".cjs", ".sql"}
	solutionFolder   = regexp.MustCompile(`(?i)^((sample|reference|model)[_-])?(solutions?|reference|answers?)$`)
	// leftovers are what a teacher's own tools have made or fetched.
	leftovers = regexp.MustCompile(`^(\.?venv|target|\.idea|\.vscode|\.github|\.gradle|\.pytest_cache)/|\.(o|class|pyc)$|^autograder\.zip$`)
)

// project is a suite while it is being read.
type project struct {
	*draft.Draft
	*spec.Suite
}

func start(from *tree.Tree, into *blob.Dir) project {
	d := draft.New(from, into)
	d.Revision = spec.Revision{Kind: spec.SuiteKind, Checker: d.Revision.Checker, Suite: &spec.Suite{}}
	return project{d, d.Revision.Suite}
}

func isSource(name string) bool { return slices.Contains(sourceExtensions, path.Ext(name)) }

// IsProgramText reports whether a file of a project is code, which is stored as UTF-8 with Unix line ends. Data stays as it is.
func IsProgramText(name string, head []byte) bool {
	return isSource(name) || path.Ext(name) == ".sh" || strings.EqualFold(path.Base(name), "makefile") ||
		bytes.HasPrefix(head, []byte("#!")) ||
		path.Base(name) == spec.GradescopeScript
}

// keep stores the files of the folder that are not left out.
func (p project) keep(leftOut func(name string) bool) {
	names := slices.DeleteFunc(p.Tree.Files(""), func(name string) bool { return leftovers.MatchString(name) || leftOut(name) })
	if len(names) > spec.MaxSuiteFiles {
		p.Fail(fault.TooLarge("suite_too_large", "The project %s has more than the limit of %d files. Put dependencies into an environment.",
			p.Name(), spec.MaxSuiteFiles))
		return
	}
	for _, name := range names {
		store := p.Blob
		if IsProgramText(name, p.SourceHead(name)) {
			store = p.ProgramFile
		}
		p.Files = append(p.Files, spec.File{Name: name, Blob: store(name)})
	}
}

func (p project) has(name string) bool {
	return slices.ContainsFunc(p.Files, func(file spec.File) bool { return file.Name == name })
}

// folderNamed returns the first folder at the top whose name matches, or "". One called answers may hold mere data.
func folderNamed(t *tree.Tree, pattern *regexp.Regexp) string {
	for _, name := range t.List("") {
		if t.IsDir(name) && pattern.MatchString(name) && (slices.ContainsFunc(t.Files(name), isSource) || strings.EqualFold(name, "solution")) {
			return name
		}
	}
	return ""
}

func within(folder, name string) bool { return folder != "" && strings.HasPrefix(name, folder+"/") }

// expectToPass adds a solution. Its files are given by their names in the folder.
func (p project) expectToPass(where string, files []spec.File) {
	p.Solutions = append(p.Solutions,
		spec.Solution{Path: where, Program: spec.Program{Files: files}, Expected: "accepted", Permitted: draft.PassOr()})
}

func (p project) expectToFail(where string, files []spec.File) {
	failures := append([]spec.Verdict{spec.CompileError}, draft.Failure...)
	p.Solutions = append(p.Solutions, spec.Solution{
		Path: where, Program: spec.Program{Files: files}, Expected: "rejected", Required: failures, Permitted: draft.PassOr(failures),
	})
}

func (p project) finish() (spec.Package, error) {
	given, usual := p.Revision.Limits, p.Framework.Limits()
	usual.TimeMS, usual.MemoryKB = cmp.Or(given.TimeMS, usual.TimeMS), cmp.Or(given.MemoryKB, usual.MemoryKB)
	p.Revision.Limits = usual
	if !slices.ContainsFunc(p.Solutions, spec.Solution.MustPass) {
		p.Warn("There is no solution to fix the list of tests. Add one under Solutions, or try any and confirm its list.")
	}
	return p.Finish()
}
