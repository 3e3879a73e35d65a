package suites

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

var (
	// submittedPath finds what a script takes from the submission. Where the path goes on with no plain name, it takes any.
	submittedPath = regexp.MustCompile(`(?:/autograder/|\.\./|[\s"'])submission(?:/([\w./-]+\.\w+)\b|/|\b["'\s]*$|["'])`)
	checkedFiles  = regexp.MustCompile(`check_submitted_files\(\s*\[([^\]]*)\]`)
	quotedName    = regexp.MustCompile(`["']([\w./-]+)["']`)
	installation  = regexp.MustCompile(`(?m)^[^#\n]*\b(?:apt|apt-get|pip3?|npm|gem|yum|dnf)\b[^#\n]*?\binstall\b([^#\n&;|]*)`)
	// usualPackage matches what a worker has if it has the language at all.
	usualPackage = regexp.MustCompile(
		`^(-.*|\\|.*/.*|.*\.txt|python3?(-pip|-dev)?|(openjdk-\d+|default)-jdk.*|gcc|g\+\+|make|build-essential)$`,
	)
	testLike = regexp.MustCompile(`(?i)test|^run|grade`)
)

// IsGradescope reports whether the folder is an autograder.
func IsGradescope(t *tree.Tree) bool { return t.IsFile(spec.GradescopeScript) }

// ReadGradescope reads an autograder, with the solution in a folder beside it if there is one.
func ReadGradescope(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	p := start(from, into)
	p.Framework = spec.Gradescope
	var scripts strings.Builder
	for _, name := range from.Files("") {
		if name != "setup.sh" && IsProgramText(name, p.SourceHead(name)) && !strings.HasPrefix(name, "gradescope_utils/") {
			scripts.WriteString(string(p.SourceHead(name)) + "\n")
		}
	}
	solution := folderNamed(from, solutionFolder)
	// The student's code could read the solution, so it stays only where the scripts use it.
	used := regexp.MustCompile(
		`[/"']` + regexp.QuoteMeta(solution) + `\b|\b` + regexp.QuoteMeta(solution) + `[/.]\w|import ` + regexp.QuoteMeta(solution),
	)
	hidesSolution := !used.MatchString(scripts.String())
	p.keep(func(name string) bool { return within(solution, name) && hidesSolution })
	if solution != "" {
		p.expectToPass(solution, p.Program(solution).Files)
	}
	p.findSubmitted(scripts.String())
	p.warnOfSetup()
	return p.finish()
}

func (p project) findSubmitted(scripts string) {
	takesAny := false
	for _, found := range submittedPath.FindAllStringSubmatch(scripts, -1) {
		p.Required, takesAny = append(p.Required, found[1]), takesAny || found[1] == ""
	}
	for _, list := range checkedFiles.FindAllStringSubmatch(scripts, -1) {
		for _, name := range quotedName.FindAllStringSubmatch(list[1], -1) {
			p.Required = append(p.Required, name[1])
		}
	}
	slices.Sort(p.Required)
	p.Required = slices.DeleteFunc(slices.Compact(p.Required), func(name string) bool { return !spec.ValidFileName(name) })
	if len(p.Required) == 0 && len(p.Solutions) > 0 {
		for _, file := range p.Solutions[0].Program.Files {
			p.Required = append(p.Required, file.Name)
		}
		takesAny = true
	}
	if len(p.Required) == 0 {
		p.Warn("The scripts name no file to hand in, so any is taken. Name them under Test suite.")
		// The script may copy the student's files over the stubs beside it.
		for _, file := range p.Files {
			if isSource(file.Name) && path.Dir(file.Name) == "." && !testLike.MatchString(file.Name) {
				p.Optional = append(p.Optional, file.Name)
			}
		}
		takesAny = true
	}
	if takesAny {
		p.Optional = append(p.Optional, "*")
	}
}

// warnOfSetup names what setup.sh would install, beyond the languages.
func (p project) warnOfSetup() {
	var wanted []string
	for _, found := range installation.FindAllSubmatch(p.textOf("setup.sh"), -1) {
		wanted = append(wanted, slices.DeleteFunc(strings.Fields(string(found[1])), usualPackage.MatchString)...)
	}
	for line := range strings.Lines(string(p.textOf("requirements.txt"))) {
		if requirement, _, _ := strings.Cut(line, "#"); strings.TrimSpace(requirement) != "" {
			wanted = append(wanted, strings.TrimSpace(requirement))
		}
	}
	if len(wanted) > 0 {
		p.Warn("setup.sh is never run, and would install: %s. Have an operator put that into an environment, and choose it under Test suite.",
			strings.Join(wanted[:min(len(wanted), 30)], ", "))
	}
}

func (p project) textOf(name string) []byte {
	if !p.Tree.IsFile(name) || p.Tree.Size(name) > draft.MaxTextBytes {
		return nil
	}
	return []byte(p.Text(name))
}
