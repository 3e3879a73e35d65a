package spec

import (
	"maps"
	"slices"
)

// firstKinds are those that every worker can judge.
var firstKinds = []Kind{Batch, Interactive, OutputOnly}

// laterOptions tells, by its name, whether a revision uses something that the first workers lacked. A
// worker ignores a field that it does not know, so each new one that has a say in a verdict gets a line
// here. The names are stored, and never change.
var laterOptions = map[string]func(Revision) bool{
	"line-spacing":   func(r Revision) bool { return r.Checker.Spacing != Trimmed },
	"testlib-points": func(r Revision) bool { return r.Checker.Points != ShareOrPercent },
	"any-order": func(r Revision) bool {
		return r.Checker.Tokens.AnyOrder ||
			slices.ContainsFunc(r.Tests, func(test Test) bool { return test.Tokens != nil && test.Tokens.AnyOrder })
	},
	"interactor-decider": func(r Revision) bool {
		return r.Interactor != nil && r.Interactor.Convention == Testlib && r.ChecksTranscript() != (r.Checker.Program != nil)
	},
	"cms-checker": func(r Revision) bool { return r.Checker.Convention == CMS },
	"cms-build":   func(r Revision) bool { return r.SourceStem != "" || len(r.Defines) > 0 },
	"cms-scoring": func(r Revision) bool {
		return r.Precision != nil ||
			slices.ContainsFunc(r.Subtasks, func(subtask Subtask) bool { return subtask.Aggregate == Product || subtask.Aggregate == Threshold })
	},
	"own-grader": func(r Revision) bool { return r.Grader != nil },
	"test-extras": func(r Revision) bool {
		return slices.ContainsFunc(r.Tests, func(test Test) bool { return len(test.Args)+len(test.Files) > 0 })
	},
	Generating: func(r Revision) bool { return r.Unmade() > 0 },
	"main-module": func(r Revision) bool {
		return slices.ContainsFunc(r.programFiles(), func(file File) bool { return file.Name == MainModule })
	},
}

// Needs names, in order, the abilities without which a worker would judge the revision wrongly.
func (r Revision) Needs() (needs []string) {
	if r.Kind.Traits().DecidedBy != ByWorker {
		return nil
	}
	if !slices.Contains(firstKinds, r.Kind) {
		needs = append(needs, r.Kind.ability())
	}
	needs = append(needs, r.Suite.Equipment()...)
	for name, isUsedBy := range laterOptions {
		if isUsedBy(r) {
			needs = append(needs, name)
		}
	}
	slices.Sort(needs)
	return needs
}

func (k Kind) ability() string { return "kind:" + string(k) }

// Abilities names, in order, all the Needs that a judge of this release meets if it has the given kinds.
func Abilities(judged []Kind) []string {
	abilities := slices.AppendSeq([]string{Validating}, maps.Keys(laterOptions))
	for _, kind := range judged {
		if !slices.Contains(firstKinds, kind) {
			abilities = append(abilities, kind.ability())
		}
	}
	slices.Sort(abilities)
	return abilities
}
