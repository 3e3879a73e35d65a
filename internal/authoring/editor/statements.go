package editor

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"io"
	"maps"
	"slices"

	"golang.org/x/text/language"

	"podium/internal/core/problem"
	"podium/internal/format/textfile"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
	"podium/internal/text/name"
)

// Limits of what readers of a problem get.
const (
	MaxStatements = 100
	MaxFileBytes  = 1 << 30
)

// Text is what is typed of a statement.
type Text struct {
	Title    string `json:"title,omitempty" doc:"The problem's title in this language."`
	Markdown string `json:"markdown,omitempty"`
}

// TextOf returns what is typed of a problem's statement in one language, which may be nothing yet.
func TextOf(p *problem.Problem, tag string) Text {
	// A tag that cannot be read is refused when the text is written.
	usual, _ := StatementLanguage(tag)
	for _, spelling := range []string{tag, usual} {
		if at := slices.IndexFunc(p.Statements, func(statement spec.Statement) bool { return statement.Language == spelling }); at >= 0 {
			return Text{p.Statements[at].Title, p.Statements[at].Markdown}
		}
	}
	return Text{}
}

// StatementLanguage returns the usual spelling of a BCP 47 tag.
func StatementLanguage(tag string) (string, error) {
	parsed, err := language.Parse(tag)
	if err != nil || len(tag) > name.MaxSlug {
		return "", fault.Invalid("invalid_language", "%q is not a language tag. Write it like en, zh or pt-BR.", tag)
	}
	return parsed.String(), nil
}

func (e *Editor) editStatement(ctx context.Context, tag string, change func(*spec.Statement)) error {
	return e.describe(ctx, func(p *problem.Problem) (err error) {
		same := func(statement spec.Statement) bool { return statement.Language == tag }
		if !slices.ContainsFunc(p.Statements, same) {
			if tag, err = StatementLanguage(tag); err != nil {
				return err
			}
		}
		statement := spec.Statement{Language: tag}
		if at := slices.IndexFunc(p.Statements, same); at >= 0 {
			statement = p.Statements[at]
		}
		oldTitle := statement.Title
		change(&statement)
		err = put(&p.Statements, statement, MaxStatements, same)
		p.DefaultTitled = p.DefaultTitled || (statement.Title != oldTitle && same(p.Statement()))
		return err
	})
}

// SetStatement writes the statement in one language.
func (e *Editor) SetStatement(ctx context.Context, tag string, text Text) error {
	if len(text.Markdown) > markup.MaxBytes {
		return fault.TooLarge("too_long", "A statement can have at most %d KiB.", markup.MaxBytes>>10)
	}
	if err := name.Line(locale.Say("The title"), &text.Title); err != nil {
		return err
	}
	return e.editStatement(ctx, tag, func(statement *spec.Statement) { statement.Title, statement.Markdown = text.Title, text.Markdown })
}

// SetPDF gives the statement in one language a PDF.
func (e *Editor) SetPDF(ctx context.Context, tag string, upload io.Reader) error {
	// Readers look for the header in the first KiB.
	content := bufio.NewReader(upload)
	if start, _ := content.Peek(1024); !bytes.Contains(start, []byte("%PDF-")) {
		return fault.Invalid("not_pdf", "This file is not a PDF.")
	}
	stored, err := e.blobs.Put(content)
	if err != nil {
		return err
	}
	return e.editStatement(ctx, tag, func(statement *spec.Statement) { statement.PDF = &stored })
}

// RemovePDF leaves the statement in one language its text alone.
func (e *Editor) RemovePDF(ctx context.Context, tag string) error {
	return e.editStatement(ctx, tag, func(statement *spec.Statement) { statement.PDF = nil })
}

// RemoveStatement removes the statement in one language.
func (e *Editor) RemoveStatement(ctx context.Context, tag string) error {
	return e.describe(ctx, func(p *problem.Problem) error {
		return remove(&p.Statements, tag, func(statement spec.Statement) bool { return statement.Language == tag })
	})
}

// store keeps an uploaded file as it is.
func (e *Editor) store(fileName string, content io.Reader) (spec.File, error) {
	return storeWith(e.blobs.Put, fileName, content)
}

// storeText is store for a program's file or a typed test, which become UTF-8 with LF.
func (e *Editor) storeText(fileName string, content io.Reader) (spec.File, error) {
	return storeWith((&textfile.Intake{Into: e.blobs}).Program, fileName, content)
}

func storeWith(keep func(io.Reader) (spec.Blob, error), fileName string, content io.Reader) (spec.File, error) {
	if !spec.ValidFileName(fileName) {
		return spec.File{}, fault.Invalid("invalid_file_name",
			"The file name %q is used twice or is not a plain relative name. Rename the file.", fileName)
	}
	stored, err := keep(content)
	return spec.File{Name: fileName, Blob: stored}, err
}

func named(fileName string) func(spec.File) bool {
	return func(file spec.File) bool { return file.Name == fileName }
}

// Attach adds or replaces a file that everyone who reads the statement can download.
func (e *Editor) Attach(ctx context.Context, fileName string, upload io.Reader) error {
	file, err := e.store(fileName, upload)
	if err != nil {
		return err
	}
	return e.describe(ctx, func(p *problem.Problem) error { return put(&p.Attachments, file, spec.MaxAttachments, named(fileName)) })
}

// Detach removes an attachment.
func (e *Editor) Detach(ctx context.Context, fileName string) error {
	return e.describe(ctx, func(p *problem.Problem) error { return remove(&p.Attachments, fileName, named(fileName)) })
}

// AttachInputs publishes the input of every test as inputs.zip, as an output-only problem needs.
func (e *Editor) AttachInputs(ctx context.Context) error {
	revision, err := e.Revision(ctx)
	if err != nil {
		return err
	}
	if revision.Kind.Traits().Sends != spec.SendsOutputs {
		return fault.Conflict("not_output_only", "Only an output-only problem publishes its inputs.")
	}
	if err := revision.Unfinished(); err != nil {
		return err
	}
	return e.attachInputsOf(ctx, revision)
}

const inputsName = "inputs.zip"

// inputsOf returns all that inputs.zip is made from.
func inputsOf(revision *spec.Revision) map[string]spec.Blob {
	inputs := make(map[string]spec.Blob, len(revision.Tests))
	for _, test := range revision.Tests {
		inputs[test.Name] = test.Input
	}
	return inputs
}

func (e *Editor) attachInputsOf(ctx context.Context, revision *spec.Revision) error {
	packed, into := io.Pipe()
	defer packed.Close()
	go func() { into.CloseWithError(e.zipInputs(into, revision.Tests)) }()
	file, err := e.store(inputsName, packed)
	if err != nil {
		return err
	}
	return e.update(ctx, func(p *problem.Problem, present *spec.Revision) error {
		// Whoever has changed the tests meanwhile attaches theirs.
		if !maps.Equal(inputsOf(present), inputsOf(revision)) && slices.ContainsFunc(p.Attachments, named(inputsName)) {
			return nil
		}
		return put(&p.Attachments, file, spec.MaxAttachments, named(inputsName))
	})
}

// keepingInputs runs a change of the tests, and then brings an inputs.zip that the problem has up to date. That
// may take long, so it is not part of the change's transaction.
func (e *Editor) keepingInputs(ctx context.Context, change func() error) error {
	before, err := e.Revision(ctx)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	if !e.Problem.Kind.Traits().TakesOutputs() || !slices.ContainsFunc(e.Problem.Attachments, named(inputsName)) {
		return nil
	}
	after, err := e.Revision(ctx)
	if err != nil || maps.Equal(inputsOf(before), inputsOf(after)) {
		return err
	}
	return e.attachInputsOf(context.WithoutCancel(ctx), after)
}

func (e *Editor) zipInputs(into io.Writer, tests []spec.Test) error {
	archive := zip.NewWriter(into)
	for i, fileName := range problem.OutputNames(tests, ".in") {
		entry, err := archive.Create(fileName)
		if err != nil {
			return err
		}
		input, err := e.blobs.Open(tests[i].Input.Hash)
		if err != nil {
			return err
		}
		_, err = io.Copy(entry, input)
		input.Close()
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
