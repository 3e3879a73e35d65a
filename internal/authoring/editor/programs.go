package editor

import (
	"cmp"
	"context"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Limits of a checker, an interactor or the graders of one language.
const (
	MaxProgramFiles     = 200
	MaxProgramFileBytes = 7 << 20
)

// Source is the main file of a setter's program, as it is typed.
type Source struct {
	Name string `json:"name,omitempty" doc:"The file's name, whose extension gives the language."`
	Text string `json:"source,omitempty" doc:"Without it, the present main file stays."`
}

// MainFile returns the index of a program's first file that is no header, or -1.
func MainFile(files []spec.File) int {
	return slices.IndexFunc(files, func(file spec.File) bool { return !slices.Contains([]string{".h", ".hpp"}, path.Ext(file.Name)) })
}

// storeMain keeps a typed source, and returns what makes it the main file of a program.
func (e *Editor) storeMain(source Source) (func(*spec.Program), error) {
	if strings.TrimSpace(source.Text) == "" {
		return func(*spec.Program) {}, nil
	}
	if source.Name != "build" && source.Name != "run" {
		if err := e.checkExtension(source.Name); err != nil {
			return nil, err
		}
	}
	file, err := e.storeText(source.Name, strings.NewReader(source.Text))
	return func(program *spec.Program) {
		at := slices.IndexFunc(program.Files, named(file.Name))
		if at < 0 {
			at, program.Language = MainFile(program.Files), ""
		}
		if at < 0 {
			program.Files = slices.Insert(program.Files, 0, file)
		} else {
			program.Files[at] = file
		}
	}, err
}

func (e *Editor) checkExtension(fileName string) error {
	extension := strings.ToLower(path.Ext(fileName))
	if !slices.ContainsFunc(e.catalog, func(language judge.Declared) bool { return slices.Contains(language.Extensions, extension) }) {
		return fault.Invalid("unknown_language", "The name %q does not tell the language. End it in .cpp, .py, .java or the like.", fileName)
	}
	return nil
}

// CheckerChange says how outputs are to be checked.
type CheckerChange struct {
	Convention spec.Convention   `json:"convention" enum:"lines,tokens,kattis,testlib,hustoj,cms"`
	Tokens     spec.TokenOptions `json:"tokens,omitzero" required:"false"`
	Spacing    spec.Spacing      `json:"spacing,omitempty" enum:"indented,words,verbatim,strict" doc:"For lines. Without it, blanks around a line are ignored."`
	Points     string            `json:"points,omitempty" enum:"share,points,percent" doc:"What a testlib program's points mean. Without it, that stays."`
	Source
}

// SetChecker changes the checker. A program keeps its other files, and is tried.
func (e *Editor) SetChecker(ctx context.Context, change CheckerChange) error {
	setMain, err := e.storeMain(change.Source)
	if err != nil {
		return err
	}
	return e.revise(ctx, func(revision *spec.Revision) error {
		old, checker := revision.Checker, spec.Checker{Convention: change.Convention}
		switch change.Convention {
		case spec.Lines:
			checker.Spacing = change.Spacing
		case spec.Tokens:
			checker.Tokens = change.Tokens
		default:
			checker.Program = cmp.Or(old.Program, &spec.Program{})
			setMain(checker.Program)
		}
		if scale := cmp.Or(spec.PointScale(change.Points), old.Points); scale != "share" &&
			(checker.Convention == spec.Testlib || revision.Interactor != nil) {
			checker.Points = scale
		}
		// What a package set for single tests was meant for the checker that it came with.
		if checker.Convention != old.Convention || !reflect.DeepEqual(checker.Tokens, old.Tokens) {
			for i := range revision.Tests {
				revision.Tests[i].Tokens = nil
				if revision.Interactor == nil {
					revision.Tests[i].CheckerArgs = nil
				}
			}
		}
		revision.Checker = checker
		if old.Program != nil && checker.Program == nil {
			return fault.Caution(ctx, "drops_checker", "The checker's program and its files will be removed. Earlier revisions keep them.")
		}
		return nil
	})
}

// InteractorChange sets the setter's side of an interactive problem.
type InteractorChange struct {
	Convention spec.Convention `json:"convention" enum:"kattis,testlib,cms"`
	Processes  int             `json:"processes,omitempty" doc:"For a manager: how many processes of the submission it talks to."`
	FIFOs      bool            `json:"fifos,omitempty" doc:"For a manager: they get their pipes as arguments, and not as their standard streams."`
	DecidedBy  spec.Decider    `json:"decided_by,omitempty" enum:"interactor,checker" doc:"For testlib: whether the checker reads the file that the interactor writes. Until it is set, only a checker program does."`
	Source
}

// SetInteractor changes the interactor, which keeps its other files.
func (e *Editor) SetInteractor(ctx context.Context, change InteractorChange) error {
	setMain, err := e.storeMain(change.Source)
	if err != nil {
		return err
	}
	return e.revise(ctx, func(revision *spec.Revision) error {
		revision.Interactor = cmp.Or(revision.Interactor, &spec.Interactor{})
		revision.Interactor.Convention = change.Convention
		revision.Interactor.DecidedBy = cmp.Or(change.DecidedBy, revision.Interactor.DecidedBy)
		revision.Interactor.Processes, revision.Interactor.FIFOs = change.Processes, change.FIFOs
		setMain(&revision.Interactor.Program)
		return nil
	})
}

// HarnessTexts is the typed part of what a setter adds in one language.
type HarnessTexts struct {
	Starter string `json:"starter,omitempty" doc:"What the editor holds at first."`
	Before  string `json:"before,omitempty" doc:"Hidden code that goes before the submitted source."`
	After   string `json:"after,omitempty" doc:"Hidden code that goes after it."`
}

// SetHarness sets the starter and hidden code of one language. Its graders stay.
func (e *Editor) SetHarness(ctx context.Context, language string, texts HarnessTexts) error {
	if language == spec.AnyLanguage {
		return fault.Invalid("language_needed", "Starter and hidden code belong to one language. Only files can be for all.")
	}
	return e.revise(ctx, func(revision *spec.Revision) error {
		return e.editHarness(revision, language, func(harness *spec.Harness) error {
			harness.Starter, harness.Before, harness.After = texts.Starter, texts.Before, texts.After
			return nil
		})
	})
}

func (e *Editor) editHarness(revision *spec.Revision, language string, change func(*spec.Harness) error) error {
	harness, known := revision.Harness[language]
	if !known && language != spec.AnyLanguage &&
		!slices.ContainsFunc(e.catalog, func(declared judge.Declared) bool { return declared.ID == language }) {
		return fault.NotFound("language_not_found", "No worker has the language %q.", language)
	}
	err := change(&harness)
	if revision.Harness == nil {
		revision.Harness = map[string]spec.Harness{}
	}
	revision.Harness[language] = harness
	if len(harness.Files) == 0 && harness.Starter+harness.Before+harness.After == "" {
		delete(revision.Harness, language)
	}
	return err
}

// programFiles returns the files of "checker" or "interactor", or nil if there is no such program.
func programFiles(revision *spec.Revision, owner string) *[]spec.File {
	switch {
	case owner == "checker" && revision.Checker.Program != nil:
		return &revision.Checker.Program.Files
	case owner == "interactor" && revision.Interactor != nil:
		return &revision.Interactor.Program.Files
	}
	return nil
}

// editFiles changes the files of an owner: "checker", "interactor", or a language for its graders.
func (e *Editor) editFiles(ctx context.Context, owner string, change func(*[]spec.File) error) error {
	return e.revise(ctx, func(revision *spec.Revision) error {
		if files := programFiles(revision, owner); files != nil {
			return change(files)
		} else if owner == "checker" || owner == "interactor" {
			return fault.Conflict("no_program", "Save the program's main file before adding others.")
		}
		return e.editHarness(revision, owner, func(harness *spec.Harness) error { return change(&harness.Files) })
	})
}

// AddFile adds or replaces a file of the checker, the interactor, or a language's graders.
func (e *Editor) AddFile(ctx context.Context, owner, fileName string, upload io.Reader) error {
	file, err := e.storeText(fileName, upload)
	if err != nil {
		return err
	}
	return e.editFiles(ctx, owner, func(files *[]spec.File) error { return put(files, file, MaxProgramFiles, named(fileName)) })
}

// RemoveFile takes back an AddFile.
func (e *Editor) RemoveFile(ctx context.Context, owner, fileName string) error {
	return e.editFiles(ctx, owner, func(files *[]spec.File) error { return remove(files, fileName, named(fileName)) })
}

// File returns one of the files that AddFile adds.
func (e *Editor) File(ctx context.Context, owner, fileName string) (spec.File, error) {
	revision, err := e.Revision(ctx)
	if err != nil {
		return spec.File{}, err
	}
	files := *cmp.Or(programFiles(revision, owner), new(revision.Harness[owner].Files))
	if at := slices.IndexFunc(files, named(fileName)); at >= 0 {
		return files[at], nil
	}
	return spec.File{}, missing(fileName)
}
