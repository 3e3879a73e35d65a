package spec

import "podium/internal/text/locale"

// Communication is one or several processes of a program that talk to the setter's manager, as in CMS. The manager is
// the revision's Interactor.
const Communication Kind = "communication"

// MaxManaged bounds the processes of a submission that one manager talks to.
const MaxManaged = 16

func init() {
	RegisterKind(KindTraits{
		Kind: Communication, Order: 23, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: lacksTestsOrInteractor, Interacts: true, Managed: true, StartsAt: "stub",
		StartsBlank: true, SourceKB: programKB,

		Name: locale.Say("Communication"), NamedInStatement: true,
		Offer:      locale.Say("Communication: one or several processes talk to your manager, as in CMS"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}
