package spec

import "podium/internal/text/locale"

// Batch is a program that reads each test's input and writes its answer.
const Batch Kind = "batch"

// programKB is the size of program that a new problem takes.
const programKB = 128

// testedTabs is the editor of a problem that is judged on tests.
var testedTabs = []string{"text", "tests", "programs", "solutions", "revisions", "rejudges"}

func init() {
	RegisterKind(KindTraits{
		Kind: Batch, Order: 10, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: Revision.lacksTests, NamedFiles: true,
		StartsBlank: true, SourceKB: programKB,

		Name:       locale.Say("Batch"),
		Offer:      locale.Say("Batch: a program reads the input and writes the answer"),
		SubmitForm: "program", SettingsForm: "limits", EditorTabs: testedTabs,
	})
}
