// Package plain reads a problem that is nothing but tests: .in files with .out or .ans files. It
// knows no file of settings.
package plain

import (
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

const subtaskName = "all"

var (
	samplePattern = regexp.MustCompile(`(?i)(^|/)(sample|example|样例)`)
	// judgingPattern finds the source of a program without which the tests would be judged wrongly.
	judgingPattern = regexp.MustCompile(`(?i)(^|/)(\w+[_-])?(checker|check|chk|spj|tpj|interactor|interactive_lib|grader|manager|scorer)` +
		`\.(c|cc|cpp|py|java|pas|dpr)$`)
	// harmlessPattern finds those among them that check inputs or are solutions.
	harmlessPattern  = regexp.MustCompile(`(?i)(^|/)((in|input|data|format)[_-][^/]+$|(sol|solutions?|submissions?)/)`)
	statementPattern = regexp.MustCompile(`(?i)^(problem|statement|题面)\.(md|pdf)$`)
)

func belongsToJudging(name string, pairs []Pair) bool {
	if !judgingPattern.MatchString(name) || harmlessPattern.MatchString(name) {
		return false
	}
	// Beside manager1.in, manager.cpp is the solution.
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return !slices.ContainsFunc(pairs, func(pair Pair) bool { return strings.TrimRight(path.Base(pair.Name), "0123456789._-") == stem })
}

// Detect reports whether there is an input anywhere in the folder.
func Detect(t *tree.Tree) bool { return slices.ContainsFunc(t.Files(""), IsInput) }

// Read makes one problem of all the tests in the folder, worth 100 points in equal shares. Tests
// named "sample" or "example" are shown, and are worth nothing if there are others.
func Read(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	from = unwrapped(from)
	pairs, others, err := Pairs(from, from.Files(""))
	if err != nil {
		return spec.Package{}, err
	}
	d := draft.New(from, into)
	var samples, scored []spec.Test
	folders := map[string]bool{}
	for _, pair := range pairs {
		test := d.Test(pair.Name, pair.Input, pair.Answer)
		test.Sample = samplePattern.MatchString(pair.Name)
		if test.Sample {
			samples = append(samples, test)
		} else {
			scored, folders[path.Dir(pair.Name)] = append(scored, test), true
		}
	}
	if len(scored) == 0 {
		samples, scored = nil, samples
	}
	for i := range scored {
		scored[i].Subtask, scored[i].Points = subtaskName, spec.Share(spec.FullScore, i, len(scored), 1)
	}
	d.Revision.Tests = append(samples, scored...)
	d.Revision.Subtasks = []spec.Subtask{{Name: subtaskName, Points: spec.FullScore, Aggregate: spec.Sum}}

	d.Warn("The files state no limits, so the problem has 1 second and 256 MiB.")
	if len(folders) > 1 {
		d.Warn("The tests of %d folders were taken as one problem.", len(folders))
	}
	for _, name := range others {
		switch {
		case belongsToJudging(name, pairs):
			d.Fail(fault.Invalid(draft.UnsupportedCode,
				"%s belongs to the judging, but no file says how it is called. Drop the tests into a new problem, and add it in the editor.",
				from.Path(name)))
		case !statementPattern.MatchString(name):
			d.Warn("%s is not part of a test, and is left out.", name)
		case strings.EqualFold(path.Ext(name), ".pdf"):
			d.Statement(draft.UnknownLanguage).PDF = new(d.Blob(name))
		default:
			d.Statement(draft.UnknownLanguage).Markdown = d.Text(name)
		}
	}
	return d.Finish()
}
