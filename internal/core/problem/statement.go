package problem

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// shownSampleBytes bounds how much of a sample stands in the page. The whole can be downloaded.
const shownSampleBytes = 16 << 10

// Statement returns the statement that best suits the reader's languages, which are BCP 47 tags.
func (p *Problem) Statement(wanted ...string) spec.Statement {
	switch len(p.Statements) {
	case 0:
		return spec.Statement{}
	case 1:
		// A page of fifty tasks would spend much of its time on matchers.
		return p.Statements[0]
	}
	tags := make([]language.Tag, len(p.Statements))
	for i, statement := range p.Statements {
		tags[i] = language.Make(statement.Language)
	}
	_, index := language.MatchStrings(language.NewMatcher(tags), append(wanted, "en")...)
	return p.Statements[index]
}

// TitleIn returns the title for readers of a language.
func (p *Problem) TitleIn(reader locale.Language) string {
	// An imported default statement's title is the problem's own, which its editors may have changed since.
	if chosen := p.Statement(string(reader)); chosen.Title != "" && (p.DefaultTitled || chosen.Language != p.Statement().Language) {
		return chosen.Title
	}
	return p.Title
}

// PDFName is the name among a problem's public files of a statement's PDF.
func PDFName(statement spec.Statement) string { return "statement." + statement.Language + ".pdf" }

// Sample is a test that everyone who reads the problem sees.
type Sample struct {
	Input  SampleFile `json:"input"`
	Answer SampleFile `json:"answer"`
}

// SampleFile is one side of a sample.
type SampleFile struct {
	// Name is its name among the problem's public files.
	Name string `json:"name"`
	Text string `json:"text"`
	// Cut says that Text is only the start.
	Cut bool `json:"cut,omitempty"`
}

// sampleFiles returns the input and the answer of each sample, in turn. An interactive problem has
// none, since its input files are the interactor's secret.
func sampleFiles(revision *spec.Revision) (files []spec.File) {
	for _, test := range revision.Tests {
		if test.Sample && test.Recipe == nil && !revision.Kind.Traits().Interacts {
			stem := fmt.Sprintf("sample-%d", len(files)/2+1)
			files = append(files, spec.File{Name: stem + ".in", Blob: test.Input}, spec.File{Name: stem + ".ans", Blob: test.Answer})
		}
	}
	return files
}

// Sheet is all that those who may read a problem are told of it.
type Sheet struct {
	Title       string           `json:"title"`
	Kind        spec.Kind        `json:"kind"`
	Source      string           `json:"source,omitempty"`
	Limits      spec.Limits      `json:"limits"`
	InputFile   string           `json:"input_file,omitempty"`
	OutputFile  string           `json:"output_file,omitempty"`
	Subtasks    []spec.Subtask   `json:"subtasks,omitempty"`
	Statements  []spec.Statement `json:"statements,omitempty"`
	Samples     []Sample         `json:"samples,omitempty"`
	Attachments []spec.File      `json:"attachments,omitempty"`
	// Outputs names the files that an output-only problem takes.
	Outputs []string `json:"outputs,omitempty"`
	// Required and Optional name the files that a suite takes. The first can be pasted, and starts as Stub.
	Required []string `json:"required,omitempty"`
	Optional []string `json:"optional,omitempty"`
	Stub     string   `json:"stub,omitempty"`
	// Starters holds what the editor starts with, by language id.
	Starters map[string]string `json:"starters,omitempty"`
}

// Listed returns the attachments that readers are told of.
func (p *Problem) Listed() []spec.File {
	return slices.DeleteFunc(slices.Clone(p.Attachments), func(file spec.File) bool {
		return strings.HasPrefix(file.Name, spec.UnlistedFolder)
	})
}

// Pasted returns the name that pasted code takes in a suite, or "" if that alone is never enough.
func (s Sheet) Pasted() string {
	placing, err := (&spec.Suite{SuiteSettings: spec.SuiteSettings{Required: s.Required, Optional: s.Optional}}).Place([]string{""})
	if err != nil {
		return ""
	}
	return placing.Paths()[0]
}

// Sheet returns what readers are told of a problem's present revision.
func (s *Service) Sheet(ctx context.Context, problem *Problem) (Sheet, error) {
	revision, err := s.Revision(ctx, problem.RevisionID)
	if err != nil {
		return Sheet{}, err
	}
	files := sampleFiles(revision)
	sheet := Sheet{
		Title: problem.Title, Kind: problem.Kind, Source: problem.Source, Limits: revision.Limits, InputFile: revision.InputFile,
		OutputFile: revision.OutputFile, Subtasks: revision.Subtasks, Statements: problem.Statements, Attachments: problem.Listed(),
		Samples: make([]Sample, len(files)/2), Starters: map[string]string{},
	}
	if revision.Kind.Traits().Sends == spec.SendsOutputs {
		sheet.Outputs = OutputNames(revision.Tests, ".out")
	}
	if suite := revision.Suite; suite != nil {
		sheet.Required, sheet.Optional = suite.Required, suite.Optional
		for _, file := range problem.Attachments {
			if path.Base(file.Name) == path.Base(sheet.Pasted()) && file.Size <= shownSampleBytes {
				if sheet.Stub, err = s.Excerpt(file.Blob, shownSampleBytes); err != nil {
					return Sheet{}, err
				}
			}
		}
	}
	for language, harness := range revision.Harness {
		if harness.Starter != "" {
			sheet.Starters[language] = harness.Starter
		}
	}
	for i, file := range files {
		side := &sheet.Samples[i/2].Input
		if i%2 == 1 {
			side = &sheet.Samples[i/2].Answer
		}
		side.Name, side.Cut = file.Name, file.Size > shownSampleBytes
		if side.Text, err = s.Excerpt(file.Blob, shownSampleBytes); err != nil {
			return Sheet{}, err
		}
	}
	return sheet, nil
}

// OutputNames returns the shortest name, with an extension, by which the judge knows each test's file.
func OutputNames(tests []spec.Test, extension string) []string {
	sharing := map[string]int{}
	for _, test := range tests {
		sharing[strings.ToLower(path.Base(test.Name))]++
	}
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = test.Name + extension
		if sharing[strings.ToLower(path.Base(test.Name))] == 1 {
			names[i] = path.Base(names[i])
		}
	}
	return names
}

// Excerpt returns the start of a stored file as text.
func (s *Service) Excerpt(stored spec.Blob, limit int64) (string, error) {
	file, err := s.blobs.Open(stored.Hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, limit))
	return strings.ToValidUTF8(string(start), "\uFFFD"), err
}

// PublicFile returns what readers of the statement may download under a name: an attachment, a
// PDF statement or a sample.
func (s *Service) PublicFile(ctx context.Context, problem *Problem, fileName string) (spec.File, error) {
	revision, err := s.Revision(ctx, problem.RevisionID)
	if err != nil {
		return spec.File{}, err
	}
	files := append(sampleFiles(revision), problem.Attachments...)
	for _, statement := range problem.Statements {
		if statement.PDF != nil {
			files = append(files, spec.File{Name: PDFName(statement), Blob: *statement.PDF})
		}
	}
	return findFile(files, fileName)
}

func findFile(files []spec.File, fileName string) (spec.File, error) {
	if at := slices.IndexFunc(files, func(file spec.File) bool { return file.Name == fileName }); at >= 0 {
		return files[at], nil
	}
	return spec.File{}, fault.NotFound("file_not_found", "The problem has no file called %s.", fileName)
}
