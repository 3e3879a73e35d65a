// Package spec describes problems: what a package holds, how a revision is judged, and the
// verdicts and scores that result. It has types and their validity only, and knows no file format,
// database or sandbox. The JSON form of these types is stored, so their tags never change.
package spec

// Blob names content by its SHA-256, in lower-case hex.
type Blob struct {
	Hash string `json:"hash"`
	Size int64  `json:"size"`
}

// File is a blob under a relative name with forward slashes.
type File struct {
	Name string `json:"name"`
	Blob
}

// Revision is everything that decides a verdict. It never changes: an edit makes a new one.
type Revision struct {
	Kind    Kind    `json:"kind"`
	Limits  Limits  `json:"limits"`
	Tests   []Test  `json:"tests"`
	Checker Checker `json:"checker"`
	// Subtasks is empty for a problem that is passed or failed as a whole.
	Subtasks []Subtask `json:"subtasks,omitempty"`
	// Interactor talks to the submission of an Interactive problem. Under the Kattis convention it
	// also gives the verdict; under testlib's, the Checker may read the file that it writes.
	Interactor *Interactor `json:"interactor,omitempty"`
	// InputFile and OutputFile, if set, take the place of the standard streams.
	InputFile  string `json:"input_file,omitempty"`
	OutputFile string `json:"output_file,omitempty"`
	// Passes bounds how often a test of a kind that Repeats is run. It is 0 for UsualPasses.
	Passes int `json:"passes,omitempty"`
	// Precision, unless nil, is the number of decimal places to which each subtask's score is rounded.
	Precision *int `json:"precision,omitempty"`
	// Grader, unless nil, gives the score of the only subtask.
	Grader *Grader `json:"grader,omitempty"`
	// Generators holds, by name, the programs of the tests that are still to be made.
	Generators map[string]Program `json:"generators,omitempty"`
	// SourceStem, if set, is what a lone source is called beside a harness, without its extension.
	SourceStem string `json:"source_stem,omitempty"`
	// Defines are set for the compilers that have a preprocessor.
	Defines []string `json:"defines,omitempty"`
	// Harness holds the setter's code that is built with a submission, by language id or AnyLanguage.
	Harness map[string]Harness `json:"harness,omitempty"`
	// Challenge is all that a Flag problem has.
	Challenge *Challenge `json:"challenge,omitempty"`
	// LastHintID is the highest id that a hint of the problem has ever had.
	LastHintID int64 `json:"last_hint_id,omitempty"`
	// Quiz holds the questions of a problem that asks some, and their key.
	Quiz *Quiz `json:"quiz,omitempty"`
	// Suite is the teacher's project, for a problem that is judged by its own tests.
	Suite *Suite `json:"suite,omitempty"`
}

// Limits apply to each test.
type Limits struct {
	// TimeMS is CPU time. It is zero while it still has to be derived; see TimeRule.
	TimeMS   int64 `json:"time_ms"`
	MemoryKB int64 `json:"memory_kb"`
	OutputKB int64 `json:"output_kb"`
	// SourceKB bounds all the files of a submission together.
	SourceKB int64 `json:"source_kb"`
}

// Test is one run of a submission.
type Test struct {
	Name   string `json:"name"`
	Input  Blob   `json:"input"`
	Answer Blob   `json:"answer"`
	Sample bool   `json:"sample,omitempty"`
	// Recipe is set for as long as the input or the answer is still to be made.
	Recipe *Recipe `json:"recipe,omitempty"`
	// MadeFrom takes its place then. It is a digest of the two files with all that they came from.
	MadeFrom string `json:"made_from,omitempty"`
	// Args go to the submission, and Files into its folder.
	Args  []string `json:"args,omitempty"`
	Files []File   `json:"files,omitempty"`
	// CheckerArgs go to a checker program or interactor, after those of its convention.
	CheckerArgs []string `json:"checker_args,omitempty"`
	// Tokens, if set, replaces the checker's options for this test.
	Tokens *TokenOptions `json:"tokens,omitempty"`
	// Subtask names the subtask that the test counts for. A test in none is worth nothing.
	Subtask string `json:"subtask,omitempty"`
	// Points is what passing gives, before its subtask aggregates. A checker may give a part.
	Points Score `json:"points,omitempty"`
	// OutOf is the score that a suite's report gives the solution, where it states no maximum.
	OutOf Score `json:"out_of,omitempty"`
	// Shown, if set, replaces that of the test's subtask.
	Shown Shown `json:"shown,omitempty"`
}

// Aggregate says how the scores of a subtask's tests become the subtask's.
type Aggregate string

// The ways to aggregate.
const (
	Sum Aggregate = "sum"
	Min Aggregate = "min"
	Max Aggregate = "max"
	// Product multiplies the shares that the tests have earned.
	Product Aggregate = "product"
	// Threshold is Min where a test passes if its checker's number is above 0 and at most the subtask's Threshold.
	Threshold Aggregate = "threshold"
)

// NeedsAll reports whether one test that earns nothing leaves the subtask nothing.
func (a Aggregate) NeedsAll() bool { return a == Min || a == Product || a == Threshold }

// Subtask is a group of tests that is scored together. A problem's score is the sum over them.
type Subtask struct {
	Name string `json:"name"`
	// Points is the most that the subtask can give.
	Points    Score     `json:"points"`
	Aggregate Aggregate `json:"aggregate"`
	Threshold float64   `json:"threshold,omitempty"`
	// Requires names earlier subtasks. Unless all their tests pass, this one scores nothing.
	Requires []string `json:"requires,omitempty"`
	Shown    Shown    `json:"shown,omitempty"`
}

// Convention says how output is compared, or how a setter's program is called and answers.
type Convention string

// The two built-in comparisons, and the conventions of checker programs.
const (
	Lines   Convention = "lines"
	Tokens  Convention = "tokens"
	Kattis  Convention = "kattis"
	Testlib Convention = "testlib"
	HUSTOJ  Convention = "hustoj"
	CMS     Convention = "cms"
)

// Checker decides whether an output is right.
type Checker struct {
	Convention Convention   `json:"convention"`
	Tokens     TokenOptions `json:"tokens,omitzero"`
	// Spacing tunes the Lines comparison.
	Spacing Spacing `json:"spacing,omitempty"`
	// Points says what the number in a testlib program's "points" means, for an interactor too.
	Points PointScale `json:"points,omitempty"`
	// Program is nil for Lines and Tokens.
	Program *Program `json:"program,omitempty"`
}

// Spacing says which blanks count when lines are compared. Carriage returns at the end of a line and
// the last line break never do.
type Spacing string

// The spacings. All but Strict ignore empty lines at the end.
const (
	// Trimmed ignores the blanks around each line.
	Trimmed Spacing = ""
	// Indented ignores only those at its end.
	Indented Spacing = "indented"
	// Words ignores those around it, and how many there are between its words.
	Words Spacing = "words"
	// Verbatim ignores none.
	Verbatim Spacing = "verbatim"
	// Strict ignores none, and no empty line either.
	Strict Spacing = "strict"
)

// PointScale is the unit of the points that a testlib program gives, on which judges disagree.
type PointScale string

// The scales.
const (
	// ShareOrPercent reads up to 1 as a share of the test, and more as percent of it.
	ShareOrPercent PointScale = ""
	AsPoints       PointScale = "points"
	AsPercent      PointScale = "percent"
)

// TokenOptions tune the Tokens comparison. With a tolerance, numbers compare by value, and meeting
// either tolerance is enough.
type TokenOptions struct {
	IgnoreCase        bool     `json:"ignore_case,omitempty"`
	ExactSpaces       bool     `json:"exact_spaces,omitempty"`
	AbsoluteTolerance *float64 `json:"absolute_tolerance,omitempty"`
	RelativeTolerance *float64 `json:"relative_tolerance,omitempty"`
	// AnyOrder takes the same tokens in any order. It goes with none of the other options.
	AnyOrder bool `json:"any_order,omitempty"`
}

// Interactor is the setter's side of an interactive problem.
type Interactor struct {
	Convention Convention `json:"convention"`
	Program    Program    `json:"program"`
	// DecidedBy is for testlib's convention. If it is empty, only a checker program has a say.
	DecidedBy Decider `json:"decided_by,omitempty"`
	// Processes is how many of the submission a manager talks to, or 0 for one. FIFOs gives them the paths of their pipes as
	// arguments, where otherwise those are their standard streams.
	Processes int  `json:"processes,omitempty"`
	FIFOs     bool `json:"fifos,omitempty"`
}

// Decider says who has the last word on a test that a testlib interactor has accepted.
type Decider string

// The deciders.
const (
	ByInteractor Decider = "interactor"
	// ByChecker has the Checker, a built-in one too, read the file that the interactor writes.
	ByChecker Decider = "checker"
)

// ChecksTranscript reports whether the Checker reads the file that the interactor writes.
func (r Revision) ChecksTranscript() bool {
	if r.Interactor == nil || r.Interactor.Convention != Testlib {
		return false
	}
	return r.Interactor.DecidedBy == ByChecker || r.Interactor.DecidedBy == "" && r.Checker.Program != nil
}

// DecidesAloneUnasked reports whether an interactor decides alone only because nobody has said who does.
// One that leaves the verdict to a comparison then accepts everything.
func (r Revision) DecidesAloneUnasked() bool {
	return r.Interactor != nil && r.Interactor.Convention == Testlib && r.Interactor.DecidedBy == "" && !r.ChecksTranscript()
}

// MainModule is the file at which a Python program of several files starts.
const MainModule = "__main__.py"

// Program is source code from a setter.
type Program struct {
	// Language is a language id. If it is empty, the judge tells it from the files' extensions, or
	// uses the files named "build" and "run" as scripts.
	Language string `json:"language,omitempty"`
	Files    []File `json:"files"`
}

// AnyLanguage names the harness whose files go to each language that has none of its own. Kattis
// packages have the same name for it, under include/.
const AnyLanguage = "default"

// Harness is what a setter adds to submissions in one language.
type Harness struct {
	// Files are graders and headers. They replace a submitted file of the same name.
	Files []File `json:"files,omitempty"`
	// Before and After are put around the submitted source, and never shown.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Starter is what the editor holds at first.
	Starter string `json:"starter,omitempty"`
}
