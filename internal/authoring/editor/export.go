package editor

import (
	"context"
	"io"

	"podium/internal/format/kattis"
	"podium/internal/format/packages"
	"podium/internal/model/spec"
)

// pack returns the problem as it travels, with the site's testlib.h if it needs that.
func (e *Editor) pack(ctx context.Context) (spec.Package, error) {
	p := e.Problem
	revision, err := e.problems.ForJudging(ctx, p.RevisionID)
	if err != nil {
		return spec.Package{}, err
	}
	return spec.Package{
		Slug: p.Slug, Title: p.Title, Source: p.Source, Tags: p.Tags, Color: p.Color, Statements: p.Statements, Attachments: p.Attachments,
		Revision: *revision, TimeRule: p.TimeRule, Solutions: p.Solutions, Validators: p.Validators,
	}, nil
}

// Export writes the problem as a Kattis package. A refusal comes before the first byte.
func (e *Editor) Export(ctx context.Context, into io.Writer, version kattis.Version) error {
	pack, err := e.pack(ctx)
	if err == nil {
		_, err = packages.WriteKattis(into, pack, e.blobs, version)
	}
	return err
}

// ExportWarnings names what other judges would not get from an Export.
func (e *Editor) ExportWarnings(ctx context.Context, version kattis.Version) ([]string, error) {
	pack, err := e.pack(ctx)
	if err != nil {
		return nil, err
	}
	return packages.WriteKattis(io.Discard, pack, nil, version)
}
