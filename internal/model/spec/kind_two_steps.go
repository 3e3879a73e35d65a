package spec

import (
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// TwoSteps is a program that is built with the setter's manager and run twice at once, as in CMS. The first run reads the
// input, and the second writes the output from what the first has sent it.
const TwoSteps Kind = "two-steps"

func init() {
	RegisterKind(KindTraits{
		Kind: TwoSteps, Order: 24, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: func(r Revision) error {
			if len(r.Harness) == 0 {
				return fault.Invalid("no_manager", "A two-step problem needs a file called manager among the graders of a language.")
			}
			return r.lacksTests()
		},
		StartsAt: "manager", StartsBlank: true, SourceKB: programKB,

		Name: locale.Say("Two steps"), NamedInStatement: true,
		Offer:      locale.Say("Two steps: one run encodes the input, and another decodes it"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}
