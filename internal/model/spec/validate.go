package spec

import (
	"cmp"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"podium/internal/text/fault"
)

// The most that a revision may ask for.
const (
	MaxTimeMS   = 600_000
	MaxMemoryKB = 64 << 20
	MaxOutputKB = 4 << 20
	MaxSourceKB = 1 << 20
	// HandInKB is the most that a site takes in one submission, whatever its problem allows.
	HandInKB    = 100 << 10
	MaxTests    = 20_000
	MaxSubtasks = 1_000

	MaxAttachments = 1_000
)

var (
	hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
	plainWord   = regexp.MustCompile(`^\w[\w.-]{0,99}$`)
)

// MaxScore returns what a solution gets that passes everything.
func (r Revision) MaxScore() Score {
	if len(r.Subtasks) == 0 {
		return FullScore
	}
	var total Score
	for _, subtask := range r.Subtasks {
		total += subtask.Points
	}
	return total
}

// Validate refuses a revision that cannot be judged. A time limit of zero passes, since it may
// still be derived. Which kinds exist is for the judge to say.
func (r Revision) Validate() error { return cmp.Or(r.ValidateDraft(), r.Unfinished()) }

// Unfinished names the first thing that a setter has yet to add before the revision can be judged.
func (r Revision) Unfinished() error {
	if r.Unmade() > 0 {
		return ErrUnmade
	}
	if unfinished := r.Kind.Traits().Unfinished; unfinished != nil {
		return unfinished(r)
	}
	return nil
}

func (r Revision) lacksTests() error {
	if len(r.Tests) == 0 {
		return fault.Invalid("no_tests", "The problem has no tests. Add at least one input with its answer.")
	}
	used := map[string]bool{}
	for _, test := range r.Tests {
		used[test.Subtask] = true
	}
	for _, subtask := range r.Subtasks {
		if !used[subtask.Name] {
			return fault.Invalid("invalid_subtask", "The subtask %s has no tests. Add some, or remove it.", subtask.Name)
		}
	}
	return nil
}

// ErrUnmade is what a revision lacks whose generators have not finished.
var ErrUnmade = fault.Invalid("tests_not_made", "Some tests are still to be made by the package's generators.")

var errInteractor = fault.Invalid("invalid_interactor", "An interactive problem needs an interactor, and no other kind takes one.")

// ValidateDraft is Validate for a revision that may still be Unfinished.
func (r Revision) ValidateDraft() error {
	if r.Kind == "" {
		return fault.Invalid("invalid_revision", "The problem has no kind. Choose how it is solved.")
	}
	if err := r.validateShown(); err != nil {
		return err
	}
	if validate := r.Kind.Traits().Validate; validate != nil {
		return validate(r)
	}
	for _, check := range []func() error{r.Limits.validate, r.validateTests, r.validateSubtasks, r.validateChecker, r.validateFiles} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (l Limits) validate() error {
	switch {
	case l.TimeMS < 0 || l.TimeMS > MaxTimeMS:
		return fault.Invalid("invalid_limit", "A time limit of %d ms is not between 1 and %d ms.", l.TimeMS, MaxTimeMS)
	case l.MemoryKB < 1 || l.MemoryKB > MaxMemoryKB:
		return fault.Invalid("invalid_limit", "A memory limit of %d KiB is not between 1 and %d KiB.", l.MemoryKB, MaxMemoryKB)
	case l.OutputKB < 1 || l.OutputKB > MaxOutputKB:
		return fault.Invalid("invalid_limit", "An output limit of %d KiB is not between 1 and %d KiB.", l.OutputKB, MaxOutputKB)
	case l.SourceKB < 1 || l.SourceKB > MaxSourceKB:
		return fault.Invalid("invalid_limit", "A source limit of %d KiB is not between 1 and %d KiB.", l.SourceKB, MaxSourceKB)
	}
	return nil
}

func (r Revision) validateTests() error {
	if len(r.Tests) > MaxTests {
		return fault.TooLarge("too_many_tests", "The problem has %d tests, past the limit of %d.", len(r.Tests), MaxTests)
	}
	seen := map[string]bool{"": true}
	for _, test := range r.Tests {
		switch {
		case seen[test.Name]:
			return fault.Invalid("invalid_test", "The test name %q is empty or used twice. Give each test its own name.", test.Name)
		case test.Recipe != nil && r.validateRecipe(test) != nil:
			return r.validateRecipe(test)
		case validateNames(test.Files) != nil:
			return validateNames(test.Files)
		case r.Suite == nil && test.Recipe == nil && (!hashPattern.MatchString(test.Input.Hash) || !hashPattern.MatchString(test.Answer.Hash)):
			return fault.Invalid("invalid_test", "The test %s lacks its input or its answer.", test.Name)
		case test.Points < 0 || test.Points > MaxScore:
			return fault.Invalid("invalid_score", "The points of %s are not between 0 and %s.", test.Name, MaxScore)
		}
		seen[test.Name] = true
		if test.Tokens != nil {
			if err := test.Tokens.validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Revision) validateSubtasks() error {
	if len(r.Subtasks) > MaxSubtasks {
		return fault.TooLarge("too_many_subtasks", "The problem has %d subtasks, past the limit of %d.", len(r.Subtasks), MaxSubtasks)
	}
	if r.Precision != nil && (*r.Precision < 0 || *r.Precision > 4) {
		return fault.Invalid("invalid_precision", "Scores can be rounded to between 0 and 4 decimal places.")
	}
	earlier := map[string]bool{}
	for _, subtask := range r.Subtasks {
		switch {
		case subtask.Name == "" || earlier[subtask.Name]:
			return fault.Invalid("invalid_subtask", "The subtask name %q is empty or used twice. Give each subtask its own name.", subtask.Name)
		case !slices.Contains([]Aggregate{Sum, Min, Max, Product, Threshold}, subtask.Aggregate):
			return fault.Invalid(
				"invalid_subtask",
				"The subtask %s is scored by %q. Use sum, min, max, product or threshold.",
				subtask.Name,
				string(subtask.Aggregate),
			)
		case subtask.Aggregate == Threshold && !(subtask.Threshold > 0):
			return fault.Invalid("invalid_subtask", "The subtask %s needs a threshold above 0.", subtask.Name)
		case subtask.Points < 0 || subtask.Points > MaxScore:
			return fault.Invalid("invalid_score", "The points of %s are not between 0 and %s.", subtask.Name, MaxScore)
		}
		for _, required := range subtask.Requires {
			if !earlier[required] {
				return fault.Invalid("invalid_subtask", "The subtask %s requires %s, which is not an earlier subtask.", subtask.Name, required)
			}
		}
		earlier[subtask.Name] = true
	}
	for _, test := range r.Tests {
		if test.Subtask != "" && !earlier[test.Subtask] {
			return fault.Invalid("invalid_test", "The test %s counts for the subtask %s, which does not exist.", test.Name, test.Subtask)
		}
	}
	return nil
}

func (r Revision) validateChecker() error {
	if !r.Kind.Traits().Interacts && r.Interactor != nil {
		return errInteractor
	}
	if r.Passes < 0 || r.Passes > MaxPasses {
		return fault.Invalid("invalid_limit", "A test can have at most %d passes.", MaxPasses)
	}
	if managed := r.Kind.Traits().Managed; r.Interactor != nil {
		if managed && (r.Interactor.Convention != CMS || r.Interactor.Processes < 0 || r.Interactor.Processes > MaxManaged) {
			return fault.Invalid("invalid_interactor", "A manager has the convention cms, and talks to at most %d processes.", MaxManaged)
		}
		if !managed && r.Interactor.Convention != Kattis && r.Interactor.Convention != Testlib {
			return fault.Invalid("invalid_interactor", "%q is not a convention for interactors. Use kattis or testlib.",
				string(r.Interactor.Convention))
		}
		if !slices.Contains([]Decider{"", ByInteractor, ByChecker}, r.Interactor.DecidedBy) {
			return unknownOption(string(r.Interactor.DecidedBy))
		}
		if err := r.Interactor.Program.validate(); err != nil {
			return err
		}
		if r.Checker.Convention == "" && !r.ChecksTranscript() {
			return nil
		}
	}
	if !slices.Contains([]Spacing{Trimmed, Indented, Words, Verbatim, Strict}, r.Checker.Spacing) {
		return unknownOption(string(r.Checker.Spacing))
	}
	if !slices.Contains([]PointScale{ShareOrPercent, AsPoints, AsPercent}, r.Checker.Points) {
		return unknownOption(string(r.Checker.Points))
	}
	switch r.Checker.Convention {
	case Lines, Tokens:
		return r.Checker.Tokens.validate()
	case Kattis, Testlib, HUSTOJ, CMS:
		if r.Checker.Program == nil {
			return fault.Invalid("invalid_checker", "A %s checker needs a program. Add its source.", string(r.Checker.Convention))
		}
		return r.Checker.Program.validate()
	}
	return fault.Invalid("invalid_checker", "%q is not a kind of checker. Use lines, tokens, kattis, testlib, hustoj or cms.",
		string(r.Checker.Convention))
}

func unknownOption(name string) error {
	return fault.Invalid("invalid_checker", "%q is not an option of a checker or an interactor.", name)
}

func (o TokenOptions) validate() error {
	if o.AnyOrder && o != (TokenOptions{AnyOrder: true}) {
		return fault.Invalid("invalid_checker", "Tokens in any order are compared exactly. Leave the other options out.")
	}
	for _, tolerance := range []*float64{o.AbsoluteTolerance, o.RelativeTolerance} {
		if tolerance != nil && (*tolerance < 0 || math.IsNaN(*tolerance) || math.IsInf(*tolerance, 0)) {
			return fault.Invalid("invalid_checker", "%v is not a tolerance. Use a number that is not negative, such as 1e-6.", *tolerance)
		}
	}
	return nil
}

func (p Program) validate() error {
	if len(p.Files) == 0 {
		return fault.Invalid("invalid_program", "A checker or interactor has no files. Add its source.")
	}
	return validateNames(p.Files)
}

func (r Revision) validateFiles() error {
	for _, name := range []string{r.InputFile, r.OutputFile} {
		if name != "" && (!ValidFileName(name) || name != path.Base(name)) {
			return invalidFileName(name)
		}
	}
	for _, word := range append([]string{cmp.Or(r.SourceStem, "a")}, r.Defines...) {
		if !plainWord.MatchString(word) {
			return invalidFileName(word)
		}
	}
	for _, harness := range r.Harness {
		if err := validateNames(harness.Files); err != nil {
			return err
		}
	}
	return nil
}

func validateNames(files []File) error {
	seen := map[string]bool{}
	for _, file := range files {
		if !ValidFileName(file.Name) || seen[file.Name] {
			return invalidFileName(file.Name)
		}
		seen[file.Name] = true
	}
	return nil
}

// ValidFileName reports whether name stays inside any folder that it is joined to.
func ValidFileName(name string) bool {
	return name != "." && len(name) <= 1024 && fs.ValidPath(name) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

func invalidFileName(name string) error {
	return fault.Invalid("invalid_file_name", "The file name %q is used twice or is not a plain relative name. Rename the file.", name)
}
