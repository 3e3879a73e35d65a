package judge

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// setterCompileTime is generous because testlib.h alone takes seconds, and the result is cached.
const setterCompileTime = 2 * time.Minute

const testlibHeader = "testlib.h"

var includesTestlib = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*[<"]testlib\.h[>"]`)

// Source is where setters' files are read from: a folder, or a site's store.
type Source interface {
	Read(hash string) ([]byte, error)
}

// WithTestlib returns the revision with a copy of testlib.h beside each checker or interactor that
// includes it and has none.
func WithTestlib(revision spec.Revision, header spec.Blob, blobs Source) (spec.Revision, error) {
	lacking, err := lackingTestlib(&revision, blobs)
	for _, program := range lacking {
		program.Files = append(slices.Clip(program.Files), spec.File{Name: testlibHeader, Blob: header})
	}
	return revision, err
}

// ValidatorsWithTestlib is WithTestlib for validators.
func ValidatorsWithTestlib(validators []spec.Validator, header spec.Blob, blobs Source) ([]spec.Validator, error) {
	validators = slices.Clone(validators)
	for i, validator := range validators {
		completed, err := WithTestlib(spec.Revision{Checker: spec.Checker{Program: &validator.Program}}, header, blobs)
		if err != nil {
			return nil, err
		}
		validators[i].Program = *completed.Checker.Program
	}
	return validators, nil
}

// LacksTestlib reports whether a checker or interactor includes testlib.h and has no copy.
func LacksTestlib(revision spec.Revision, blobs Source) (bool, error) {
	lacking, err := lackingTestlib(&revision, blobs)
	return len(lacking) > 0, err
}

// lackingTestlib gives the revision its own copies of its programs, and returns those that lack it.
func lackingTestlib(revision *spec.Revision, blobs Source) (lacking []*spec.Program, err error) {
	var programs []*spec.Program
	if revision.Checker.Program != nil {
		revision.Checker.Program = new(*revision.Checker.Program)
		programs = append(programs, revision.Checker.Program)
	}
	if revision.Interactor != nil {
		revision.Interactor = new(*revision.Interactor)
		programs = append(programs, &revision.Interactor.Program)
	}
	for _, program := range programs {
		files, err := readFiles(blobs, program.Files)
		if err != nil {
			return nil, err
		}
		if lacksTestlib(files) {
			lacking = append(lacking, program)
		}
	}
	return lacking, nil
}

func lacksTestlib(files []job.File) bool {
	return !slices.ContainsFunc(files, func(file job.File) bool { return stem(file.Name) == stem(testlibHeader) }) &&
		slices.ContainsFunc(files, func(file job.File) bool { return includesTestlib.Match(file.Content) })
}

func readFiles(blobs Source, stored []spec.File) ([]job.File, error) {
	files := make([]job.File, len(stored))
	for i, file := range stored {
		content, err := blobs.Read(file.Hash)
		if err != nil {
			return nil, err
		}
		files[i] = job.File{Name: file.Name, Content: content}
	}
	return files, nil
}

// buildSetterProgram compiles a checker or an interactor, once for all jobs.
func (s *session) buildSetterProgram(ctx context.Context, source spec.Program) (*program, error) {
	files, err := readFiles(s.blobs, source.Files)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fault.Invalid("checker_has_no_source", "The problem's checker or interactor has no source. Upload one.")
	}
	built, err := s.buildSetterFiles(ctx, source.Language, files)
	failure, failed := errors.AsType[*compileError](err)
	switch {
	case failed && lacksTestlib(files):
		return nil, fault.Invalid("testlib_missing",
			"%s includes testlib.h, which is not in the package and which Podium does not ship. "+
				"Get it from github.com/MikeMirzayanov/testlib, and put it beside that file or have an administrator upload it.",
			files[0].Name)
	case failed:
		return nil, fault.Invalid("checker_does_not_compile", "The problem's program %s does not compile: %s", files[0].Name,
			excerpt([]byte(failure.message), job.ExcerptBytes))
	}
	return built, err
}

func (s *session) buildSetterFiles(ctx context.Context, languageID string, files []job.File) (*program, error) {
	l, err := s.setterLanguage(languageID, files)
	if err != nil {
		return nil, err
	}
	for i := range files {
		if l.owns(files[i].Name) {
			files[i].Content = bytes.TrimPrefix(files[i].Content, byteOrderMark)
		}
	}
	startFirst(l, files, stem(spec.MainModule), "main")
	if len(l.Extensions) > 0 && !l.owns(files[0].Name) {
		files[0].Name = l.File
	}
	if l.NamedAfterClass {
		nameAfterClasses(l, files)
	}
	if err := checkNames(files); err != nil {
		return nil, err
	}
	key := cacheKey("setter", l.fingerprint(), l.version, l.Compile, l.Lenient, l.Env, files)
	dir, err := s.cache.folder(ctx, key, func(dir string) error {
		b := build{language: l, command: l.Compile, files: files, time: setterCompileTime, box: s.slot.jury, into: dir}
		_, err := s.compile(ctx, b)
		if _, failed := errors.AsType[*compileError](err); failed && len(l.Lenient) > 0 {
			b.command = l.Lenient
			if _, again := s.compile(ctx, b); again == nil {
				return nil
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return load(l, dir, files)
}

// setterLanguage treats the scripts named "build" and "run" as a language of their own.
func (s *session) setterLanguage(id string, files []job.File) (*language, error) {
	if id != "" || !hasFile(files, "build") && !hasFile(files, "run") {
		return s.languageOf(id, files)
	}
	// The shell also runs a script that has no first line naming its interpreter.
	scripts := &language{declaration: &declaration{Run: []string{"/bin/sh", "-c", `cd {dir} && exec ./run "$@"`, "run"}}}
	if hasFile(files, "build") {
		scripts.Compile = []string{"/bin/sh", "-c", "./build"}
	}
	for _, l := range s.languages {
		scripts.bins = append(scripts.bins, l.bins...)
		scripts.Crashed = append(scripts.Crashed, l.Crashed...)
		scripts.paths = append(scripts.paths, l.paths...)
	}
	return scripts, nil
}
