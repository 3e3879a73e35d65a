package spec

import (
	"cmp"
	"maps"
	"slices"

	"podium/internal/text/locale"
)

// Kind says how a problem is solved. Each has a file of its own here, which registers its traits. Other
// code asks for those, and never compares a kind with a name.
type Kind string

// Sending is what an entrant sends to a problem.
type Sending int

// What can be sent.
const (
	// SendsProgram is source files in a language.
	SendsProgram Sending = iota
	// SendsOutputs is a file for each test, or a zip of them.
	SendsOutputs
	// SendsAnswer is a text or files that are taken as they are.
	SendsAnswer
	// SendsFlag is one line of text, which is right or wrong, and which only the jury sees again.
	SendsFlag
	// SendsSheet is the answers to a list of questions, as one file of JSON.
	SendsSheet
	// SendsFiles is the files that the revision's Suite names, or a zip of them.
	SendsFiles
)

// Deciding says who gives a submission its result, and with that when the result shows. A contest's
// rules may hold it back for longer.
type Deciding int

// Who can decide.
const (
	// ByWorker goes through the queue, and shows as soon as it is judged. The judge has a file for the kind.
	ByWorker Deciding = iota
	// ByRequest is decided before it is stored, and shows in the reply. The site gives the kind a
	// submission.Decider.
	ByRequest
	// ByPerson is graded by hand, and shows when the grades are released.
	ByPerson
)

// KindTraits is all that Podium knows of a kind. Sends and DecidedBy are, if left out, those of a program
// that a worker runs on tests.
type KindTraits struct {
	Kind Kind
	// Order places the kind in lists, the lowest first.
	Order     int
	Sends     Sending
	DecidedBy Deciding

	// Validate refuses a revision that cannot be stored. If it is nil, the limits, tests, subtasks,
	// checker and files are checked.
	Validate func(Revision) error
	// Unfinished names what a setter has yet to add before the problem is ready, or returns nil.
	Unfinished func(Revision) error
	// Interacts says that the program talks to an interactor, whose inputs are secret even in samples.
	Interacts bool
	// Managed says that this interactor is a manager of CMS's, and Repeats that a test may take several passes.
	Managed, Repeats bool
	// StartsAt is the name, without its extension, of the setter's file at which a submission starts, beside the usual ones.
	StartsAt string
	// NamedFiles says that files can take the place of the standard streams.
	NamedFiles bool

	// StartsBlank says that a setter can begin one in the editor with only a title, and can change
	// between it and the other such kinds.
	StartsBlank bool
	// SourceKB is the size of submission that a new problem takes.
	SourceKB int64

	// Name is what lists call the kind, and NamedInStatement puts it under a statement's title too.
	Name             locale.Phrase
	NamedInStatement bool
	// Offer is the line by which a setter picks a kind that StartsBlank.
	Offer locale.Phrase
	// SubmitForm and SettingsForm name files of the pages' templates, in parts/submit and parts/problem-settings.
	// Either may be empty, for none.
	SubmitForm, SettingsForm string
	// EditorTabs names the pages under /problems/SLUG/ that a setter has beside the settings.
	EditorTabs []string
	// OpensAt names the page to which a link to the editor leads, if that is not the settings.
	OpensAt string
}

// TakesProgram reports whether source files in a language are sent.
func (t KindTraits) TakesProgram() bool { return t.Sends == SendsProgram }

// TakesOutputs reports whether a file for each test is sent.
func (t KindTraits) TakesOutputs() bool { return t.Sends == SendsOutputs }

// TakesFiles reports whether files for a suite are sent. Its tests then have no input and no answer.
func (t KindTraits) TakesFiles() bool { return t.Sends == SendsFiles }

// TakesFlag reports whether a flag is sent.
func (t KindTraits) TakesFlag() bool { return t.Sends == SendsFlag }

// AsksQuestions reports whether the answers to a list of questions are sent.
func (t KindTraits) AsksQuestions() bool { return t.Sends == SendsSheet }

// ByHand reports whether a person grades what is sent.
func (t KindTraits) ByHand() bool { return t.DecidedBy == ByPerson }

// EditorPage names the page under /problems/SLUG/ to which a link to the editor leads.
func (t KindTraits) EditorPage() string { return cmp.Or(t.OpensAt, "edit") }

var kinds = map[Kind]KindTraits{}

// RegisterKind adds a kind of problem. It is for init functions.
func RegisterKind(traits KindTraits) { kinds[traits.Kind] = traits }

// Kinds lists the kinds in their order.
func Kinds() []KindTraits {
	return slices.SortedFunc(maps.Values(kinds), func(a, b KindTraits) int { return cmp.Compare(a.Order, b.Order) })
}

// BlankKinds lists those that start blank. The first is the usual one.
func BlankKinds() (blank []Kind) {
	for _, traits := range Kinds() {
		if traits.StartsBlank {
			blank = append(blank, traits.Kind)
		}
	}
	return blank
}

// KindsDecided lists the names of the kinds that are decided in one way, for a query.
func KindsDecided(by Deciding) (names []string) {
	for _, traits := range Kinds() {
		if traits.DecidedBy == by {
			names = append(names, string(traits.Kind))
		}
	}
	return names
}

// Traits returns what the kind says of itself. One that only a later release knows has the zero traits.
func (k Kind) Traits() KindTraits { return kinds[k] }
