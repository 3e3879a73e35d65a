// Package draft is a problem while it is being read: what every format's reader needs to store
// files, read settings and report what it cannot honour. It knows no format.
package draft

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/format/outputs"
	"podium/internal/format/textfile"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

const (
	// MaxTextBytes bounds a statement or a file of settings.
	MaxTextBytes = 1 << 20
	maxWarnings  = 200
	// UnsupportedCode marks a sound problem that Podium cannot judge. Among several, it is left out
	// with a warning, where a broken one refuses the whole import.
	UnsupportedCode = "unsupported_problem"
	// UnknownLanguage is the BCP 47 tag of a statement whose format does not name its language.
	UnknownLanguage = "und"
)

// Draft builds one package. Its first failure sticks, and later reads give zero values, so a
// reader runs to its end and Finish returns the failure.
type Draft struct {
	spec.Package
	Tree *tree.Tree
	// Texts stores tests and programs.
	Texts textfile.Intake

	store *blob.Dir
	// stored holds files as they are, and the others as they came through Texts.
	stored, tests, sources map[tree.ID]spec.Blob
	err                    error
}

// New starts a batch problem with the limits that hold where a format states none.
func New(from *tree.Tree, into *blob.Dir) *Draft {
	d := &Draft{Tree: from, store: into, stored: map[tree.ID]spec.Blob{}, tests: map[tree.ID]spec.Blob{}, sources: map[tree.ID]spec.Blob{}}
	d.Texts = textfile.Intake{Into: into, KeepBytes: from.Options().KeepBytes}
	d.Revision = spec.Revision{
		Kind:    spec.Batch,
		Limits:  spec.Limits{TimeMS: 1000, MemoryKB: 256 << 10, OutputKB: 64 << 10, SourceKB: 128},
		Checker: spec.Checker{Convention: spec.Lines},
	}
	d.TimeRule = spec.TimeRule{Multiplier: 2, StepMS: 1000}
	return d
}

// StartQuiz makes the problem a quiz that has no questions yet.
func (d *Draft) StartQuiz() {
	d.Revision.Kind, d.Revision.Quiz, d.Revision.Limits.SourceKB = spec.QuizKind, &spec.Quiz{}, spec.QuizKind.Traits().SourceKB
}

// Fail records err, unless it is nil or there already is a failure.
func (d *Draft) Fail(err error) {
	if d.err != nil {
		return
	}
	// The store wraps a refusal that it met while reading.
	d.err = err
	if fault.As(err) != nil {
		d.err = fault.As(err)
	}
}

// Failed reports whether the draft is beyond saving.
func (d *Draft) Failed() bool { return d.err != nil }

// Unsupported fails the draft because it needs a feature, named in the format's own word.
func (d *Draft) Unsupported(feature string) {
	d.Fail(fault.Invalid("unsupported_problem", "The problem %s needs %s, which Podium cannot judge.", d.Name(), feature))
}

// Untested fails the draft in a format whose collections may hold statements without tests.
func (d *Draft) Untested() {
	d.Fail(fault.Invalid("unsupported_problem", "The problem %s comes without tests, so it cannot be judged.", d.Name()))
}

// BadValue fails the draft because a setting makes no sense.
func (d *Draft) BadValue(file, key, value string) {
	d.Fail(fault.Invalid("invalid_setting", "In %s, %s cannot be %q. Correct it and try again.", d.Tree.Path(file), key, value))
}

// Name is what messages call the problem.
func (d *Draft) Name() string { return cmp.Or(d.Title, d.Slug, d.Tree.Name, "problem") }

// Warn notes something that is not honoured, once. The format must be a literal, which the catalogue has.
func (d *Draft) Warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	switch {
	case len(d.Warnings) > maxWarnings || slices.Contains(d.Warnings, warning):
	case len(d.Warnings) == maxWarnings:
		d.Warnings = append(d.Warnings, locale.Say("There are more warnings than are shown here.").String())
	default:
		d.Warnings = append(d.Warnings, warning)
	}
}

// Blob streams a file into the store as it is. A file that many links lead to is read once.
func (d *Draft) Blob(name string) spec.Blob { return d.once(d.stored, name, d.Stream) }

// TestFile is Blob for a test's input or answer, which comes in as text.
func (d *Draft) TestFile(name string) spec.Blob {
	if d.Texts.KeepBytes {
		return d.Blob(name)
	}
	return d.once(d.tests, name, func(content io.Reader) spec.Blob { return d.TestData(name, content) })
}

// TestData is TestFile for content that is not a file of its own.
func (d *Draft) TestData(name string, content io.Reader) spec.Blob {
	if d.Failed() {
		return spec.Blob{}
	}
	stored, err := d.Texts.Test(name, content)
	d.Fail(err)
	return stored
}

func (d *Draft) once(known map[tree.ID]spec.Blob, name string, store func(io.Reader) spec.Blob) spec.Blob {
	stored, found := known[d.Tree.ID(name)]
	if found || d.Failed() {
		return stored
	}
	file, err := d.Tree.Open(name)
	if err != nil {
		d.Fail(err)
		return stored
	}
	defer file.Close()
	known[d.Tree.ID(name)] = store(file)
	return known[d.Tree.ID(name)]
}

// Put stores content that is not a file of its own.
func (d *Draft) Put(content []byte) spec.Blob {
	return d.Stream(bytes.NewReader(content))
}

// Text returns a text file without its byte order mark, and with Unix line ends.
func (d *Draft) Text(name string) string {
	if d.Failed() {
		return ""
	}
	content, err := d.Tree.Read(name, MaxTextBytes)
	d.Fail(err)
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	d.Fail(err)
	if decoded, valid := d.Tree.Options().Decode(string(content)); valid && !utf8.Valid(content) {
		content = []byte(decoded)
	} else if !utf8.Valid(content) {
		d.Warn("%s is not UTF-8, so some of its characters are lost. Save it as UTF-8.", name)
	}
	return strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(strings.ToValidUTF8(string(content), "\uFFFD"))
}

// Stream stores all that content yields.
func (d *Draft) Stream(content io.Reader) spec.Blob {
	if d.Failed() {
		return spec.Blob{}
	}
	stored, err := d.store.Put(content)
	d.Fail(err)
	return stored
}

// Test stores a test's two files and returns it.
func (d *Draft) Test(name, input, answer string) spec.Test {
	return spec.Test{Name: name, Input: d.TestFile(input), Answer: d.TestFile(answer)}
}

// Attach publishes content with the statement. It returns the name under which it did, which is
// another if that one is taken by other content.
func (d *Draft) Attach(name string, content spec.Blob) string {
	if !spec.ValidFileName(name) {
		name = "file"
	}
	for {
		i := slices.IndexFunc(d.Attachments, func(file spec.File) bool { return file.Name == name })
		if i < 0 && len(d.Attachments) == spec.MaxAttachments {
			d.Fail(fault.TooLarge("too_many_files", "The problem %s has more than the limit of %d attachments.", d.Name(), spec.MaxAttachments))
		} else if i < 0 {
			d.Attachments = append(d.Attachments, spec.File{Name: name, Blob: content})
		}
		if i < 0 || d.Attachments[i].Blob == content {
			return name
		}
		name = path.Join(path.Dir(name), fmt.Sprintf("%d-%s", len(d.Attachments), path.Base(name)))
	}
}

// AttachFolder publishes every file in a folder.
func (d *Draft) AttachFolder(folder string) {
	for _, name := range d.Tree.Files(folder) {
		d.Attach(name, d.Blob(path.Join(folder, name)))
	}
}

// Statement returns the statement in a language, adding it if need be. The pointer is good until
// the next call.
func (d *Draft) Statement(language string) *spec.Statement {
	i := slices.IndexFunc(d.Statements, func(s spec.Statement) bool { return s.Language == language })
	if i < 0 {
		i, d.Statements = len(d.Statements), append(d.Statements, spec.Statement{Language: language})
	}
	return &d.Statements[i]
}

// Finish returns the package once it is whole and can be judged.
func (d *Draft) Finish() (spec.Package, error) {
	if d.Failed() {
		return spec.Package{}, d.err
	}
	if i := slices.IndexFunc(d.Statements, func(s spec.Statement) bool { return s.Language == "en" }); i > 0 {
		d.Statements[0], d.Statements[i] = d.Statements[i], d.Statements[0]
	}
	for _, statement := range d.Statements {
		d.Title = cmp.Or(d.Title, statement.Title)
	}
	d.Title = strings.Join(strings.Fields(d.Name()), " ")
	d.Slug = cmp.Or(d.Slug, d.Tree.Name, d.Title)
	if len(d.Statements) == 0 && d.Revision.Quiz == nil {
		d.Warn("The package has no statement.")
	}
	if d.Revision.Quiz != nil && len(d.Revision.Quiz.Questions) == 0 {
		return spec.Package{}, fault.Invalid("unsupported_problem", "The quiz %s has no question that a key can mark.", d.Title)
	}
	if len(d.Revision.Tests) == 0 && d.Revision.Suite == nil && d.Revision.Kind.Traits().DecidedBy == spec.ByWorker {
		return spec.Package{}, fault.Invalid("no_tests", "The package %s has no tests. Add at least one input with its answer.", d.Title)
	}
	for i := range d.Solutions {
		if err := outputs.UnzipStored(&d.Solutions[i].Program, d.Tree.Options().Names, d.Revision, d.store); err != nil {
			return spec.Package{}, err
		}
	}
	d.Warnings = append(d.Texts.Warnings(), d.Warnings...)
	if d.Revision.FitOutputLimit() {
		d.Warn("An answer is longer than the output limit, which was raised to %d KiB.", d.Revision.Limits.OutputKB)
	}
	d.orderSubtasks()
	validate := d.Revision.Validate
	if d.Revision.Unmade() > 0 {
		validate = d.Revision.ValidateDraft
	} else if d.Revision.Suite != nil {
		// Its tests are listed only once a solution has run.
		validate = func() error { return cmp.Or(d.Revision.ValidateDraft(), d.Revision.Suite.Incomplete()) }
	}
	if refusal, ok := errors.AsType[*fault.Error](validate()); ok {
		return spec.Package{}, fault.Invalid(refusal.Code, "The package %s cannot be judged: %s", d.Title, refusal)
	}
	return d.Package, nil
}

// Stored returns a small blob that the draft has stored.
func (d *Draft) Stored(stored spec.Blob) []byte {
	if d.Failed() {
		return nil
	}
	content, err := d.store.Read(stored.Hash)
	d.Fail(err)
	return content
}
