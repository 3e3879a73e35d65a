package editor

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"podium/internal/model/spec"
)

// TypedProgram is a checker or an interactor as it is edited.
type TypedProgram struct {
	// Source is without text if the main file is missing, too large to edit, or not text.
	Source
	// Others holds the files that are not in Source.
	Others []spec.File
	Exists bool
}

// TypedChecker returns the program of a revision's checker.
func (s *Service) TypedChecker(revision *spec.Revision) (TypedProgram, error) {
	return s.typedProgram(revision.Checker.Program, "checker.cpp")
}

// TypedInteractor returns the program of a revision's interactor.
func (s *Service) TypedInteractor(revision *spec.Revision) (TypedProgram, error) {
	var program *spec.Program
	if revision.Interactor != nil {
		program = &revision.Interactor.Program
	}
	if revision.Kind.Traits().Managed {
		return s.typedProgram(program, "manager.cpp")
	}
	return s.typedProgram(program, "interactor.cpp")
}

func (s *Service) typedProgram(program *spec.Program, usualName string) (typed TypedProgram, err error) {
	const editableBytes = 512 << 10
	typed.Name = usualName
	if program == nil {
		return typed, nil
	}
	typed.Others, typed.Exists = program.Files, true
	at := MainFile(program.Files)
	if at < 0 || program.Files[at].Size > editableBytes {
		return typed, nil
	}
	content, err := s.blobs.Read(program.Files[at].Hash)
	if err == nil && utf8.Valid(content) {
		typed.Name, typed.Text = program.Files[at].Name, string(content)
		typed.Others = slices.Delete(slices.Clone(program.Files), at, at+1)
	}
	return typed, err
}

// CheckerOf returns the change that leaves a revision's checker as it is.
func (s *Service) CheckerOf(revision *spec.Revision) (CheckerChange, error) {
	program, err := s.TypedChecker(revision)
	checker := revision.Checker
	return CheckerChange{
		Convention: cmp.Or(checker.Convention, spec.Lines), Tokens: checker.Tokens, Points: cmp.Or(string(checker.Points), "share"),
		Spacing: checker.Spacing, Source: program.Source,
	}, err
}

// InteractorOf returns the change that leaves a revision's interactor as it is.
func (s *Service) InteractorOf(revision *spec.Revision) (InteractorChange, error) {
	program, err := s.TypedInteractor(revision)
	change := InteractorChange{Convention: spec.Kattis, Source: program.Source}
	if revision.Kind.Traits().Managed {
		change.Convention = spec.CMS
	}
	if revision.Interactor != nil {
		change.Processes, change.FIFOs = revision.Interactor.Processes, revision.Interactor.FIFOs
		change.Convention, change.DecidedBy = revision.Interactor.Convention, revision.Interactor.DecidedBy
	}
	return change, err
}
