package spec

import (
	"cmp"
	"slices"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// SuiteKind is files that are laid into the teacher's project, whose own tests then run. Its revision has a Suite.
const SuiteKind Kind = "suite"

const suiteKB = 8 << 10

// Limits returns those that a suite starts with. The time is for each test with the start of its framework, or for the
// whole of a script.
func (f Framework) Limits() Limits {
	limits := Limits{TimeMS: 5000, MemoryKB: 1 << 20, OutputKB: 8 << 10, SourceKB: suiteKB}
	if f.Traits().OwnScript {
		limits.TimeMS = 60_000
	}
	return limits
}

func init() {
	RegisterKind(KindTraits{
		Kind: SuiteKind, Order: 35, Sends: SendsFiles, DecidedBy: ByWorker,
		Validate: func(r Revision) error {
			if slices.ContainsFunc(r.Tests, func(test Test) bool { return test.Input != Blob{} || test.Answer != Blob{} || test.Sample }) {
				return fault.Invalid("invalid_test", "The tests of a suite are in its own files, and have no input or answer.")
			}
			return cmp.Or(r.Limits.validate(), r.Suite.Validate(), r.validateTests(), r.validateSubtasks(), r.validateShown())
		},
		Unfinished: func(r Revision) error {
			if err := r.Suite.Incomplete(); err != nil {
				return err
			}
			if !r.Suite.Listed {
				return fault.Invalid("tests_not_listed",
					"The list of tests is not fixed yet. A solution that passes them all fixes it, or you can confirm the list of any other.")
			}
			return r.lacksTests()
		},
		StartsBlank: true, SourceKB: suiteKB,

		Name:       locale.Say("Test suite"),
		Offer:      locale.Say("Test suite: your own unit tests run on the files that are handed in"),
		SubmitForm: "files", SettingsForm: "limits", OpensAt: "suite",
		EditorTabs: []string{"suite", "text", "tests", "solutions", "revisions", "rejudges"},
	})
}
