package editor

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/format/suites"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var errNotSuite = fault.Conflict("not_suite", "This problem is not a test suite.")

// SuiteOf returns a revision's suite, which is empty if nothing has been added to it.
func SuiteOf(revision *spec.Revision) (spec.Suite, error) {
	if !revision.Kind.Traits().TakesFiles() {
		return spec.Suite{}, errNotSuite
	}
	if revision.Suite == nil {
		return spec.Suite{}, nil
	}
	return *revision.Suite, nil
}

// reviseSuite changes what may change the list of tests, so the accepted solutions are run to fix that again.
func (e *Editor) reviseSuite(ctx context.Context, change func(*spec.Suite) error) error {
	return e.db.Tx(ctx, func(ctx context.Context) error {
		err := e.update(ctx, func(_ *problem.Problem, revision *spec.Revision) error {
			suite, err := SuiteOf(revision)
			if err != nil {
				return err
			}
			before := encode(suite)
			if err := change(&suite); err != nil || before == encode(suite) {
				return err
			}
			suite.Listed, revision.Suite = false, &suite
			return nil
		})
		if err != nil {
			return err
		}
		return e.references.Calibrate(ctx, e.by, e.Problem)
	})
}

// SetSuite replaces a suite's settings.
func (e *Editor) SetSuite(ctx context.Context, settings spec.SuiteSettings) error {
	settings.Environment, settings.Report = strings.TrimSpace(settings.Environment), strings.TrimSpace(settings.Report)
	settings.Command = strings.ReplaceAll(settings.Command, "\r\n", "\n")
	return e.reviseSuite(ctx, func(suite *spec.Suite) error {
		suite.SuiteSettings = settings
		return nil
	})
}

// AddSuiteFile adds a file to a suite's project, or all those of a zip. A bare name replaces the only file that is called so.
func (e *Editor) AddSuiteFile(ctx context.Context, fileName string, content io.Reader, names tree.Names) error {
	file, err := e.storeInSuite(fileName, content)
	if err != nil {
		return err
	}
	files := []spec.File{file}
	if tree.IsArchive(fileName) {
		if files, err = e.unzipSuite(file, names); err != nil {
			return err
		}
	}
	return e.reviseSuite(ctx, func(suite *spec.Suite) error {
		namesakes := slices.DeleteFunc(slices.Clone(suite.Files), func(old spec.File) bool { return path.Base(old.Name) != fileName })
		if len(namesakes) == 1 && !tree.IsArchive(fileName) {
			files[0].Name = namesakes[0].Name
		}
		for _, file := range files {
			if err := put(&suite.Files, file, spec.MaxSuiteFiles, named(file.Name)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *Editor) storeInSuite(fileName string, content io.Reader) (spec.File, error) {
	buffered := bufio.NewReader(content)
	// A failed read shows again when the file is stored.
	if head, _ := buffered.Peek(2); suites.IsProgramText(fileName, head) {
		return e.storeText(fileName, buffered)
	}
	return e.store(fileName, buffered)
}

func (e *Editor) unzipSuite(zip spec.File, names tree.Names) (files []spec.File, _ error) {
	stored, err := e.blobs.Open(zip.Hash)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	packed, err := tree.FromFile(stored, zip.Size, zip.Name, tree.Options{Names: names})
	if err != nil {
		return nil, err
	}
	packed = suites.Unwrapped(packed)
	for _, name := range packed.Files("") {
		files = append(files, spec.File{Name: name, Blob: spec.Blob{Size: packed.Size(name)}})
	}
	if err := (&spec.Suite{Files: files}).Validate(); err != nil {
		return nil, err
	}
	for i, file := range files {
		content, err := packed.Open(file.Name)
		if err != nil {
			return nil, err
		}
		files[i], err = e.storeInSuite(file.Name, content)
		content.Close()
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// RemoveSuiteFile takes a file out of a suite's project.
func (e *Editor) RemoveSuiteFile(ctx context.Context, fileName string) error {
	return e.reviseSuite(ctx, func(suite *spec.Suite) error { return remove(&suite.Files, fileName, named(fileName)) })
}

// SuiteFile returns a file of a suite's project.
func (e *Editor) SuiteFile(ctx context.Context, fileName string) (spec.File, error) {
	revision, err := e.Revision(ctx)
	if err != nil {
		return spec.File{}, err
	}
	suite, err := SuiteOf(revision)
	at := slices.IndexFunc(suite.Files, named(fileName))
	if at < 0 {
		return spec.File{}, cmp.Or(err, missing(fileName))
	}
	return spec.File{Name: flatName(fileName), Blob: suite.Files[at].Blob}, nil
}

// ConfirmList fixes a suite's tests as a run of a solution has found them.
func (e *Editor) ConfirmList(ctx context.Context, submissionID int64) error {
	return e.db.Tx(ctx, func(ctx context.Context) (err error) {
		if err := e.references.ConfirmList(ctx, e.Problem, submissionID); err != nil {
			return err
		}
		if e.Problem, err = e.problems.ByID(ctx, e.Problem.ID); err != nil {
			return err
		}
		return e.recordRevision(ctx)
	})
}
