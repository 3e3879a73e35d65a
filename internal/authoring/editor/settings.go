package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxTags bounds a problem's tags.
const MaxTags = 50

// Settings is the part of a problem that one form holds. From the kind on, it is for code alone.
type Settings struct {
	Slug       string    `json:"slug"`
	Title      string    `json:"title"`
	Public     bool      `json:"public"`
	Source     string    `json:"source,omitempty"`
	Tags       []string  `json:"tags,omitempty"`
	Difficulty int       `json:"difficulty,omitempty" doc:"From 1, the easiest, to 5."`
	Kind       spec.Kind `json:"kind" doc:"One of those that a blank problem can have."`
	spec.Limits
	InputFile  string `json:"input_file,omitempty" doc:"Takes the place of standard input."`
	OutputFile string `json:"output_file,omitempty" doc:"Takes the place of standard output."`
	Passes     int    `json:"passes,omitempty" doc:"The most that a multi-pass test may take. By default 2."`
	Precision  *int   `json:"precision,omitempty" doc:"The decimal places to which each subtask's score is rounded."`
	SourceStem string `json:"source_stem,omitempty" doc:"What a lone source is called beside the graders, without its extension."`
}

// Configure changes the settings of a problem of any kind.
func (s *Service) Configure(
	ctx context.Context, by *account.User, target *problem.Problem, change func(*Settings) error,
) (*problem.Problem, error) {
	e := &Editor{s, by, target}
	err := s.db.Tx(ctx, func(ctx context.Context) error {
		var before, after Settings
		err := e.update(ctx, func(p *problem.Problem, revision *spec.Revision) error {
			before = settingsOf(p, revision)
			err := configure(ctx, p, revision, change)
			after = settingsOf(p, revision)
			return err
		})
		if err != nil {
			return err
		}
		return e.recordSettings(ctx, before, after)
	})
	return e.Problem, err
}

func settingsOf(p *problem.Problem, revision *spec.Revision) Settings {
	return Settings{
		Slug: p.Slug, Title: p.Title, Public: p.Public, Source: p.Source, Tags: slices.Clone(p.Tags), Difficulty: p.Difficulty,
		Kind: revision.Kind, Limits: revision.Limits, InputFile: revision.InputFile, OutputFile: revision.OutputFile,
		Passes: revision.Passes, Precision: revision.Precision, SourceStem: revision.SourceStem,
	}
}

func (e *Editor) recordSettings(ctx context.Context, before, after Settings) error {
	changes := audit.Changes(audit.Snapshot(before), audit.Snapshot(after))
	if len(changes) == 0 {
		return nil
	}
	code := "problem_changed"
	if after.Public && !before.Public {
		code = "problem_published"
	} else if before.Public && !after.Public {
		code = "problem_unpublished"
	}
	return e.audit.Record(ctx, 0, e.by,
		audit.Action{Code: code, Description: locale.Say("Changed the problem %s: %s.", before.Slug, strings.Join(changes, ", "))})
}

// leastMemoryKB is more than anyone types who takes the unit for MiB, and less than any program needs.
const leastMemoryKB = 1025

func configure(ctx context.Context, p *problem.Problem, revision *spec.Revision, change func(*Settings) error) error {
	next := settingsOf(p, revision)
	if err := change(&next); err != nil {
		return err
	}
	if next.MemoryKB != revision.Limits.MemoryKB && next.MemoryKB > 0 && next.MemoryKB < leastMemoryKB {
		return fault.Invalid("invalid_limit", "No program can run in %d KiB. The unit is KiB, so for %[1]d MiB give %d.", next.MemoryKB,
			next.MemoryKB<<10)
	}
	hidesInputs := revision.Kind.Traits().TakesOutputs() && !next.Kind.Traits().TakesOutputs()
	if hidesInputs && slices.ContainsFunc(p.Attachments, named(inputsName)) {
		p.Attachments = slices.DeleteFunc(p.Attachments, named(inputsName))
		if err := fault.Caution(ctx, "drops_inputs", "inputs.zip will be removed, since the inputs are now secret."); err != nil {
			return err
		}
	}
	if len(next.Tags) > MaxTags {
		return fault.Invalid("too_many_tags", "A problem can have at most %d tags.", MaxTags)
	}
	if next.Difficulty < 0 || next.Difficulty > problem.MaxDifficulty {
		return fault.Invalid("invalid_difficulty", "The difficulty must be from 1 to %d, or left out.", problem.MaxDifficulty)
	}
	var err error
	// An imported source may be longer than what can be typed.
	if next.Source != p.Source {
		err = name.Line(locale.Say("The source"), &next.Source)
	}
	for i := range next.Tags {
		err = cmp.Or(err, name.RequiredLine(locale.Say("A tag"), &next.Tags[i]))
	}
	for i := range p.Statements {
		if p.DefaultTitled && p.Statements[i].Title == p.Title {
			p.Statements[i].Title = next.Title
		}
	}
	p.Slug, p.Title, p.Public, p.Source, p.Tags, p.Difficulty = next.Slug, next.Title, next.Public, next.Source, next.Tags, next.Difficulty
	if err != nil {
		return err
	}
	return next.applyTo(ctx, revision)
}

func (s Settings) applyTo(ctx context.Context, revision *spec.Revision) error {
	old, next := revision.Kind.Traits(), s.Kind.Traits()
	if s.Kind != revision.Kind && (!old.StartsBlank || !next.StartsBlank) {
		var names []string
		for _, kind := range spec.BlankKinds() {
			names = append(names, string(kind))
		}
		last := len(names) - 1
		return fault.Invalid("invalid_kind", "A problem can only change between the kinds %s and %s.", strings.Join(names[:last], ", "),
			names[last])
	}
	if old.Sends == spec.SendsFlag {
		return nil
	}
	if !next.NamedFiles && (s.InputFile != revision.InputFile || s.OutputFile != revision.OutputFile) && s.InputFile+s.OutputFile != "" {
		return fault.Invalid("invalid_kind", "Only a batch problem can name an input or output file.")
	}
	if s.Kind != revision.Kind {
		if err := leaveKind(ctx, revision, next); err != nil {
			return err
		}
		if !next.NamedFiles {
			s.InputFile, s.OutputFile = "", ""
		}
		if !keepsInteractor(old, next) {
			revision.Interactor = nil
		}
		revision.Checker.Convention = cmp.Or(revision.Checker.Convention, spec.Lines)
		if next.Sends != old.Sends && next.Sends != spec.SendsProgram && s.SourceKB == revision.Limits.SourceKB {
			s.SourceKB = max(s.SourceKB, next.SourceKB)
		}
	}
	revision.Passes, revision.Precision, revision.SourceStem = s.Passes, s.Precision, s.SourceStem
	revision.Kind, revision.Limits, revision.InputFile, revision.OutputFile = s.Kind, s.Limits, s.InputFile, s.OutputFile
	return nil
}

func keepsInteractor(old, next spec.KindTraits) bool {
	return next.Interacts && next.Managed == old.Managed
}

// leaveKind warns of what a revision loses with its kind. The samples of an interactive problem are the
// interactor's secret, and any other kind would publish them, so they become secret tests.
func leaveKind(ctx context.Context, revision *spec.Revision, next spec.KindTraits) error {
	if old := revision.Kind.Traits(); old.Interacts && !keepsInteractor(old, next) {
		hadSamples := slices.ContainsFunc(revision.Tests, func(test spec.Test) bool { return test.Sample })
		for i := range revision.Tests {
			revision.Tests[i].Sample = false
		}
		if hadSamples || revision.Interactor != nil {
			return fault.Caution(ctx, "drops_interactor",
				"The interactor will be removed, and the samples will become secret tests, since their inputs were its secret.")
		}
	}
	if revision.Suite != nil || next.TakesFiles() && len(revision.Tests) > 0 {
		revision.Suite, revision.Tests, revision.Subtasks = nil, nil, nil
		return fault.Caution(ctx, "drops_tests", "The tests will be removed, since the new kind has others. Earlier revisions keep them.")
	}
	if !next.NamedFiles && revision.InputFile+revision.OutputFile != "" {
		return fault.Caution(ctx, "drops_file_names", "The names of the input and output files will be removed.")
	}
	return nil
}

// DismissWarnings forgets what the import could not honour, once the setter has dealt with it.
func (e *Editor) DismissWarnings(ctx context.Context) error {
	return e.describe(ctx, func(p *problem.Problem) error {
		p.Warnings = nil
		return nil
	})
}
