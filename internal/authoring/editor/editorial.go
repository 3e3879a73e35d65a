package editor

import (
	"context"
	"io"
	"path"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/markup"
)

// AddToEditorial adds or replaces one of the editorial's files.
func (e *Editor) AddToEditorial(ctx context.Context, fileName string, upload io.Reader) error {
	store := e.store
	if problem.IsEditorialText(fileName) {
		store = e.storeText
	}
	file, err := store(fileName, upload)
	if err != nil {
		return err
	}
	if problem.IsEditorialText(fileName) && file.Size > markup.MaxBytes {
		return fault.TooLarge("too_long", "A text of an editorial can have at most %d KiB.", markup.MaxBytes>>10)
	}
	return e.describe(ctx, func(p *problem.Problem) error { return put(&p.Editorial, file, spec.MaxAttachments, named(fileName)) })
}

// WriteEditorial sets one of the editorial's texts.
func (e *Editor) WriteEditorial(ctx context.Context, fileName, markdown string) error {
	if !problem.IsEditorialText(fileName) {
		return fault.Invalid("invalid_file_name", "%s is not a text. The name of one ends in .md.", path.Base(fileName))
	}
	return e.AddToEditorial(ctx, fileName, strings.NewReader(markdown))
}

// RemoveFromEditorial removes one of the editorial's files.
func (e *Editor) RemoveFromEditorial(ctx context.Context, fileName string) error {
	return e.describe(ctx, func(p *problem.Problem) error { return remove(&p.Editorial, fileName, named(fileName)) })
}
