package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

const (
	maxSourceFiles = 256
	maxNameBytes   = 200
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// submission is the entrant's program, with what it gets for each test.
type submission struct {
	*program
	limits sandbox.Limits
}

// commandFor starts the program with a test's own arguments and files.
func (built submission) commandFor(s *session, test testCase) sandbox.Command {
	command := built.command(built.limits, test.Args...)
	command.Copies = slices.Clone(test.copies)
	for _, file := range test.Files {
		command.Copies = append(command.Copies, mountAt(s.pathOf(file.Blob), file.Name))
	}
	return command
}

// buildSubmission compiles the job's files together with the problem's harness, once.
func (s *session) buildSubmission(ctx context.Context) (submission, error) {
	if s.built == nil {
		built, err := s.compileSubmission(ctx)
		if err != nil {
			return submission{}, err
		}
		s.built = &built
	}
	return *s.built, nil
}

func (s *session) compileSubmission(ctx context.Context) (submission, error) {
	l, err := s.languageOf(s.job.Language, s.job.Files)
	if err != nil {
		return submission{}, err
	}
	limits, err := s.testLimits(l)
	if err != nil {
		return submission{}, err
	}
	files, err := s.assemble(l)
	if err != nil {
		return submission{}, err
	}
	dir, err := workdir.MakeTemp(s.dir)
	if err != nil {
		return submission{}, err
	}
	s.compilerMessage, err = s.compile(ctx, build{
		language: l, command: l.Compile, files: files, box: s.slot.entrant, into: dir, defines: s.job.Revision.Defines,
		time: time.Duration(l.CompileSeconds * float64(time.Second)),
	})
	if failure, isRefusal := errors.AsType[*compileError](err); isRefusal {
		if mentions([]byte(failure.message), l.TooLargeToLink) {
			return submission{}, errStaticData
		}
		// A compiler that refuses everything is the judge's fault.
		return submission{}, cmp.Or(s.proveOnce(ctx, l), err)
	}
	if err != nil {
		return submission{}, err
	}
	built, err := load(l, dir, files)
	if err == nil && built.staticBytes > max(limits.Memory, loadableBytes) {
		return submission{}, errStaticData
	}
	return submission{built, limits}, err
}

// languageOf returns the language with the id or, without one, that of the files.
func (j *Judge) languageOf(id string, files []job.File) (*language, error) {
	if id == "" {
		id = Detect(j.catalog, files)
	}
	if id == "" && len(files) > 0 {
		return nil, fault.Invalid("language_not_detected",
			"No language of this judge has the extension of %q. Rename the file, or declare its language in a languages file.", files[0].Name)
	}
	return j.language(id)
}

// assemble names the submitted files, and adds the harness.
func (s *session) assemble(l *language) ([]job.File, error) {
	files := slices.Clone(s.job.Files)
	if err := checkSize(files, s.job.Revision.Limits.SourceKB); err != nil {
		return nil, err
	}
	// A header may have come first.
	if at := slices.IndexFunc(files, func(file job.File) bool { return file.Name == "" || l.owns(file.Name) }); at > 0 {
		files[0], files[at] = files[at], files[0]
	}
	for i := range files {
		if i == 0 || l.owns(files[i].Name) {
			files[i].Content = bytes.TrimPrefix(files[i].Content, byteOrderMark)
		}
	}
	harness := l.HarnessIn(s.job.Revision)
	s.conceal = newConcealer(harness, files[0].Content)
	files[0].Content = surround(harness, files[0].Content)
	added, err := readFiles(s.blobs, harness.Files)
	if err != nil {
		return nil, err
	}
	if stem := s.job.Revision.SourceStem; stem != "" && len(added) == 0 && len(s.job.Revision.Harness) > 0 {
		// A program without the grader would read the test's input itself, with all that the grader keeps from it.
		return nil, refused(locale.Say("This problem has no grader for %s. Use another language.", l.Name))
	} else if stem != "" && len(files) == 1 && len(added) > 0 {
		files[0].Name = stem + path.Ext(l.File)
	}
	nameFiles(l, files, added)
	files = slices.DeleteFunc(files, func(file job.File) bool { return hasFile(added, file.Name) })
	files = append(files, added...)
	if len(added) > 0 {
		startFirst(l, files, stem(spec.MainModule), cmp.Or(s.job.Revision.Kind.Traits().StartsAt, "grader"), "grader", "main")
	}
	return files, checkNames(files)
}

func checkSize(files []job.File, limitKB int64) error {
	var size int64
	for _, file := range files {
		size += int64(len(file.Content))
	}
	switch {
	case len(files) == 0:
		return refused(locale.Say("The submission has no file."))
	case len(files) > maxSourceFiles:
		return refused(locale.Say("The submission has more than %d files.", maxSourceFiles))
	case limitKB > 0 && size > limitKB<<10:
		return refused(locale.Say("The source is larger than this problem's limit of %d KB.", limitKB))
	}
	return nil
}

// nameFiles gives the main file a name that its compiler takes.
func nameFiles(l *language, files, harness []job.File) {
	main := &files[0]
	// Nothing refers to a lone file by name, and "queue.py" would hide a part of Python's library.
	lone := len(files) == 1 && len(harness) == 0
	if lone && l.owns(main.Name) {
		main.Name = stem(l.File) + path.Ext(main.Name)
	} else if !l.owns(main.Name) {
		main.Name = l.File
		if slices.ContainsFunc(harness, func(file job.File) bool { return l.owns(file.Name) }) {
			main.Name = "solution" + path.Ext(l.File)
		}
	}
	if l.NamedAfterClass {
		nameAfterClasses(l, files)
	}
}

func checkNames(files []job.File) error {
	taken := map[string]bool{}
	for _, file := range files {
		if !fs.ValidPath(file.Name) || file.Name == "." || len(file.Name) > maxNameBytes || strings.ContainsFunc(file.Name, unicode.IsControl) {
			return refused(locale.Say("%q cannot be the name of a file. Use a relative name of at most %d bytes.",
				excerpt([]byte(file.Name), 2*maxNameBytes), maxNameBytes))
		}
		if taken[file.Name] {
			return refused(locale.Say("Two files are named %q.", file.Name))
		}
		taken[file.Name] = true
	}
	for _, file := range files {
		for folder := path.Dir(file.Name); folder != "."; folder = path.Dir(folder) {
			if taken[folder] {
				return refused(locale.Say("%q names both a file and a folder.", folder))
			}
		}
	}
	return nil
}

func hasFile(files []job.File, name string) bool {
	return slices.ContainsFunc(files, func(file job.File) bool { return file.Name == name })
}

// stem returns a file's name without folders and extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
