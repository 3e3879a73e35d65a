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
	abilities := slices.Collect(maps.Keys(laterOptions))
	for _, kind := range judged {
		if !slices.Contains(firstKinds, kind) {
			abilities = append(abilities, kind.ability())
		}
	}
	slices.Sort(abilities)
	return abilities
}
