package spec

import "podium/internal/text/locale"

// OutputOnly is answered with the output for each test, which the checker reads.
const OutputOnly Kind = "output"

// OutputsKB is the source limit that an output-only problem starts with.
const OutputsKB = 16 << 10

func init() {
	RegisterKind(KindTraits{
		Kind: OutputOnly, Order: 30, Sends: SendsOutputs, DecidedBy: ByWorker,
		Unfinished:  Revision.lacksTests,
		StartsBlank: true, SourceKB: OutputsKB,

		Name: locale.Say("Output only"), NamedInStatement: true,
		Offer:      locale.Say("Output only: entrants send the answers as files"),
		SubmitForm: "outputs", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}
