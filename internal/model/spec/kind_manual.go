package spec

import "podium/internal/text/locale"

// Manual is answered with a text or files, which a person grades.
const Manual Kind = "manual"

func init() {
	RegisterKind(KindTraits{
		Kind: Manual, Order: 50, Sends: SendsAnswer, DecidedBy: ByPerson,
		SourceKB: HandInKB,

		Name: locale.Say("Graded by hand"), NamedInStatement: true,
		SubmitForm: "answer", SettingsForm: "size", EditorTabs: []string{"text", "rejudges"},
	})
}
