package spec

import (
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// A multi-pass program is run again on each input that the checker or the interactor writes for it.
const (
	MultiPass            Kind = "multi-pass"
	InteractiveMultiPass Kind = "interactive-multi-pass"
)

// The usual and the highest limit on the passes of one test.
const (
	UsualPasses = 2
	MaxPasses   = 1000
)

func init() {
	RegisterKind(KindTraits{
		Kind: MultiPass, Order: 21, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: func(r Revision) error {
			if r.Checker.Program == nil {
				return fault.Invalid("no_checker", "A multi-pass problem needs a checker program, which writes the input of each next pass.")
			}
			return r.lacksTests()
		},
		Repeats: true, NamedFiles: true, StartsBlank: true, SourceKB: programKB,

		Name: locale.Say("Multi-pass"), NamedInStatement: true,
		Offer:      locale.Say("Multi-pass: a program is run again on what your checker makes of its output"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
	RegisterKind(KindTraits{
		Kind: InteractiveMultiPass, Order: 22, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: lacksTestsOrInteractor, Interacts: true,
		Repeats: true, StartsBlank: true, SourceKB: programKB,

		Name: locale.Say("Interactive, multi-pass"), NamedInStatement: true,
		Offer:      locale.Say("Interactive, multi-pass: a program talks to your interactor several times"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}
