package spec

// Package is one problem as it travels between judges. Its blobs lie in the store that it was
// read into.
type Package struct {
	// Slug is the package's own short name, which may be taken or not a valid slug.
	Slug       string
	Title      string
	Source     string
	Tags       []string
	Color      string
	Statements []Statement
	// Attachments are public with the statement: its pictures, and files to download.
	Attachments []File
	Revision    Revision
	// TimeRule derives Revision.Limits.TimeMS where the package stores none.
	TimeRule   TimeRule
	Solutions  []Solution
	Validators []Validator
	// Editorial explains the solution. Its Markdown files are shown, and the others are its pictures or downloads.
	Editorial []File
	// Label is the problem's in the contest that it came with. Unlisted says that that contest does not use it.
	Label    string
	Unlisted bool
	// Warnings name what the package holds and Podium cannot honour.
	Warnings []string
}

// UnlistedFolder holds the attachments that readers are not told of, such as the picture in a hint. Whoever can read the
// problem and knows the name of one can download it.
const UnlistedFolder = "unlisted/"

// Statement is a problem's text in one language. It has Markdown, a PDF, or both.
type Statement struct {
	// Language is a BCP 47 tag.
	Language string `json:"language"`
	Title    string `json:"title,omitempty"`
	// Markdown has formulas between dollar signs, and refers to attachments by name. It leaves out
	// the samples, which are shown after it.
	Markdown string `json:"markdown,omitempty"`
	PDF      *Blob  `json:"pdf,omitempty"`
}

// TimeRule derives a time limit from the slowest test of the accepted solutions.
type TimeRule struct {
	Multiplier float64 `json:"multiplier"`
	// StepMS is what the limit is rounded up to a multiple of.
	StepMS int64 `json:"step_ms"`
}

// CalibrationTimeMS is the time limit under which accepted solutions run to derive the real one.
const CalibrationTimeMS = 30_000

// Limit returns the time limit for a problem whose accepted solutions need slowestMS on one test.
func (r TimeRule) Limit(slowestMS int64) int64 {
	needed := int64(float64(slowestMS) * r.Multiplier)
	return max(1, (needed+r.StepMS-1)/r.StepMS) * r.StepMS
}

// Solution is one of the jury's own programs, with what the jury expects of it.
type Solution struct {
	// Path is where the package keeps it.
	Path    string  `json:"path"`
	Program Program `json:"program"`
	// Entry names the file or the class at which the program starts, if the package says.
	Entry string `json:"entry,omitempty"`
	// Expected is the package's own word for the outcome, such as "time_limit_exceeded".
	Expected string `json:"expected"`
	// Required lists verdicts of which some test must get one; if it is empty, none is required.
	Required []Verdict `json:"required,omitempty"`
	// Permitted lists the verdicts that any test may get.
	Permitted []Verdict `json:"permitted"`
	// Partial expects a score above nothing and below the full one.
	Partial bool `json:"partial,omitempty"`
	// Skipped says why the solution cannot be run or has no expectation, if so.
	Skipped string `json:"skipped,omitempty"`
}

// MustPass reports whether the jury expects the solution to pass every test.
func (s Solution) MustPass() bool {
	return s.Skipped == "" && !s.Partial && len(s.Permitted) == 1 && s.Permitted[0] == Accepted
}
