package spec

import "podium/internal/text/locale"

// Interactive is a program that talks to the setter's interactor.
const Interactive Kind = "interactive"

func init() {
	RegisterKind(KindTraits{
		Kind: Interactive, Order: 20, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: lacksTestsOrInteractor, Interacts: true,
		StartsBlank: true, SourceKB: programKB,

		Name: locale.Say("Interactive"), NamedInStatement: true,
		Offer:      locale.Say("Interactive: a program talks to your interactor"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}

func lacksTestsOrInteractor(r Revision) error {
	if err := r.lacksTests(); err != nil {
		return err
	}
	if r.Interactor == nil {
		return errInteractor
	}
	return nil
}
