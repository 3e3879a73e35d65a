package editor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"podium/internal/format/plain"
	"podium/internal/format/textfile"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// MaxUploadBytes bounds the files of one upload of tests, as they are sent.
const MaxUploadBytes = 4 << 30

// Uploaded says what became of an upload of tests.
type Uploaded struct {
	Added     int      `json:"added"`
	Replaced  int      `json:"replaced"`
	Ignored   []string `json:"ignored,omitempty" doc:"The files that are named like neither an input nor an answer."`
	Converted int      `json:"converted,omitempty" doc:"How many files became UTF-8 with LF."`
	Warnings  []string `json:"warnings,omitempty"`
}

// Reword puts the warnings into the reader's language.
func (u *Uploaded) Reword(language locale.Language) { u.Warnings = language.RewordAll(u.Warnings) }

// Destination says where uploaded tests go.
type Destination struct {
	Subtask string `query:"subtask" maxLength:"200"`
	Replace bool   `query:"replace" doc:"Lets 2.ans or secret_2.ans replace the answer of a test in a folder, such as secret/2."`
}

// UploadTests makes one revision of any number of inputs, answers and zips of them. A file replaces
// that of a test with its name. New tests go into the given subtask, or else into the one whose
// name theirs begins with.
func (e *Editor) UploadTests(
	ctx context.Context, upload *multipart.Reader, to Destination, options tree.Options,
) (uploaded Uploaded, err error) {
	dir, err := os.MkdirTemp(e.scratchDir, "tests-")
	if err != nil {
		return uploaded, err
	}
	defer os.RemoveAll(dir)
	// Files reach the site's store only after all of them have been read and paired.
	staged, err := blob.OpenScratch(filepath.Join(dir, "blobs"))
	if err != nil {
		return uploaded, err
	}
	current, err := e.Revision(ctx)
	if err != nil {
		return uploaded, err
	}
	var tests []spec.Test
	texts := &textfile.Intake{Into: staged, KeepBytes: options.KeepBytes}
	if err = receive(upload, filepath.Join(dir, "files")); err == nil {
		err = tree.Visit(filepath.Join(dir, "files"), options, func(files *tree.Tree) (err error) {
			tests, uploaded.Ignored, err = plain.ReadTests(files, texts, current.Subtasks)
			return err
		})
	}
	if err != nil {
		return uploaded, err
	}
	uploaded.Converted, uploaded.Warnings = texts.Converted, texts.Warnings()
	if len(tests) == 0 {
		return uploaded, fault.Invalid("no_tests", "None of these files is a test. Name them like 1.in and 1.out, or 1.in and 1.ans.")
	}
	empty, err := e.blobs.Put(strings.NewReader(""))
	if err != nil {
		return uploaded, err
	}
	if tests, err = placeUpload(ctx, current, tests, to, empty); err != nil {
		return uploaded, err
	}
	if err := e.problems.KeepFiles(ctx, spec.Package{Revision: spec.Revision{Tests: tests}}, staged); err != nil {
		return uploaded, err
	}
	err = e.regroup(ctx, func(revision *spec.Revision) (err error) {
		uploaded.Added, err = mergeTests(revision, tests, to.Subtask, empty)
		return err
	})
	uploaded.Replaced = len(tests) - uploaded.Added
	return uploaded, err
}

// receive writes each file of a form into a new folder.
func receive(upload *multipart.Reader, dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for range 2*spec.MaxTests + 1 {
		part, err := upload.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means that the form was cut short.
			return nil
		}
		if err == nil {
			err = spool(part, dir)
		}
		if err != nil {
			return explainUpload(err)
		}
	}
	return fault.TooLarge("too_many_tests", "One upload can have at most %d files.", 2*spec.MaxTests)
}

// explainUpload blames the sender for all but a failure of the disk. The errors of a malformed form have no type.
func explainUpload(err error) error {
	_, disk := errors.AsType[*fs.PathError](err)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); disk || tooLarge || fault.As(err) != nil {
		return err
	}
	return fault.Invalid("invalid_request", "The upload is damaged or ended early, so nothing was changed. Send it again.")
}

func spool(part *multipart.Part, dir string) error {
	const longestName = 255
	fileName := part.FileName()
	refusal := fault.Invalid("invalid_file_name", "The file name %q is used twice or is not a plain relative name. Rename the file.", fileName)
	if !spec.ValidFileName(fileName) || !filepath.IsLocal(fileName) || len(fileName) > longestName {
		return refusal
	}
	file, err := os.OpenFile(filepath.Join(dir, fileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return refusal
	} else if err != nil {
		return err
	}
	_, err = io.Copy(file, part)
	return errors.Join(err, file.Close())
}

// mergeTests puts uploaded tests, each of which may lack a side, into a revision.
func mergeTests(revision *spec.Revision, uploaded []spec.Test, subtask string, empty spec.Blob) (added int, err error) {
	places := placesOf(revision.Tests)
	for _, sent := range uploaded {
		test := placeTest(revision, places, sent.Name)
		if test.Input.Hash == "" {
			added++
			test.Sample, test.Subtask = sent.Sample, subtaskByName(revision.Subtasks, sent.Name)
		}
		test.Input, test.Answer, test.Subtask = cmp.Or(sent.Input, test.Input), cmp.Or(sent.Answer, test.Answer), cmp.Or(subtask, test.Subtask)
		// A setter's program may well do without an answer.
		if revision.Kind.Traits().Interacts || revision.Checker.Program != nil {
			test.Answer = cmp.Or(test.Answer, empty)
		}
		switch {
		case test.Input.Hash == "":
			return 0, fault.Invalid("missing_file", "The test %s has no input. Send %[1]s.in with its answer.", test.Name)
		case test.Answer.Hash == "":
			return 0, fault.Invalid("missing_file", "The test %s has no answer. Send %[1]s.out or %[1]s.ans with its input.", test.Name)
		}
	}
	return added, nil
}

// subtaskByName finds the subtask "small" for small/1, small-1, small_1 and small.1.
func subtaskByName(subtasks []spec.Subtask, testName string) (longest string) {
	for _, subtask := range subtasks {
		rest, found := strings.CutPrefix(strings.ToLower(testName), strings.ToLower(subtask.Name))
		if found && strings.IndexAny(rest, "/-_.") == 0 && len(subtask.Name) > len(longest) {
			longest = subtask.Name
		}
	}
	return longest
}
