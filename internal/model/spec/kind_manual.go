package spec

// Manual is answered with a text or files, which a person grades.
const Manual Kind = "manual"

func init() {
	RegisterKind(KindTraits{
		Kind: Manual, Order: 50, Sends: SendsAnswer, DecidedBy: ByPerson,
		SourceKB: 16 << 10,
	})
}
