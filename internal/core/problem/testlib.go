package problem

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// MaxTestlibBytes is some ten times the size of the real header.
const MaxTestlibBytes = 2 << 20

const testlibName = "testlib.h"

// Testlib returns the site's copy of testlib.h, whose hash is empty until one has been uploaded.
func (s *Service) Testlib(ctx context.Context) (spec.Blob, error) {
	return s.shared.Get(ctx, testlibName, func(ctx context.Context) (header spec.Blob, err error) {
		_, err = s.db.Find(ctx, &header, "SELECT hash, size FROM shared_files WHERE name = ?", testlibName)
		return header, err
	})
}

// SetTestlib keeps the copy of testlib.h for every checker and interactor that has none of its own.
func (s *Service) SetTestlib(ctx context.Context, upload io.Reader) (spec.Blob, error) {
	content, err := io.ReadAll(upload)
	if err != nil {
		return spec.Blob{}, err
	}
	// Saving the page that shows the file, and not the file, is the usual slip.
	if !bytes.Contains(content, []byte("registerTestlibCmd")) || bytes.Contains(bytes.ToLower(content), []byte("<!doctype html")) {
		return spec.Blob{}, fault.Invalid("not_testlib", "This is not testlib.h. Get the raw file from github.com/MikeMirzayanov/testlib.")
	}
	if bytes.Contains(content, []byte("modified to run in domjudge")) {
		return spec.Blob{}, fault.Invalid("not_testlib",
			"This testlib.h was changed for DOMjudge, and takes other arguments. Get the original from github.com/MikeMirzayanov/testlib.")
	}
	header, err := s.blobs.Put(bytes.NewReader(content))
	if err != nil {
		return header, err
	}
	return header, s.db.Tx(ctx, func(ctx context.Context) error {
		s.shared.Forget(ctx, testlibName)
		if err := s.db.Exec(ctx, "DELETE FROM shared_files WHERE name = ?", testlibName); err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO shared_files (name, hash, size) VALUES (?, ?, ?)", testlibName, header.Hash, header.Size)
	})
}

// ForJudging returns a revision with the site's testlib.h wherever it lacks one. It is shared, and
// must not be changed.
func (s *Service) ForJudging(ctx context.Context, revisionID int64) (*spec.Revision, error) {
	revision, err := s.Revision(ctx, revisionID)
	if err != nil || (revision.Checker.Program == nil && revision.Interactor == nil) {
		return revision, err
	}
	header, err := s.Testlib(ctx)
	if err != nil || header.Hash == "" {
		return revision, err
	}
	return s.revisions.Get(ctx, fmt.Sprint(revisionID, " ", header.Hash), func(context.Context) (*spec.Revision, error) {
		completed, err := judge.WithTestlib(*revision, header, s.blobs)
		return &completed, err
	})
}

// LacksTestlib reports whether a revision includes testlib.h, and neither it nor the site has a copy.
func (s *Service) LacksTestlib(ctx context.Context, revisionID int64) (bool, error) {
	revision, err := s.ForJudging(ctx, revisionID)
	if err != nil {
		return false, err
	}
	return judge.LacksTestlib(*revision, s.blobs)
}
