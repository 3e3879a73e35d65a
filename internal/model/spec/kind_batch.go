package spec

// Batch is a program that reads each test's input and writes its answer.
const Batch Kind = "batch"

// programKB is the size of program that a new problem takes.
const programKB = 128

func init() {
	RegisterKind(KindTraits{
		Kind: Batch, Order: 10, Sends: SendsProgram, DecidedBy: ByWorker,
		Unfinished: Revision.lacksTests, NamedFiles: true,
		StartsBlank: true, SourceKB: programKB,
	})
}
