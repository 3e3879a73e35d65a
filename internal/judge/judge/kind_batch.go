package judge

import (
	"context"
	"io"
	"io/fs"

	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// batch gives a submission the input, and checks what it has written when it ends.
type batch struct {
	submission submission
	checker    checker
}

func (b *batch) prepare(ctx context.Context, s *session) (err error) {
	for _, name := range []string{s.job.Revision.InputFile, s.job.Revision.OutputFile} {
		if name != "" && (!fs.ValidPath(name) || name == ".") {
			return fault.Invalid("invalid_stream_file", "%q cannot be the name of the input or output file. Use a plain name such as input.txt.",
				name)
		}
	}
	if b.submission, err = s.buildSubmission(ctx); err == nil && b.checker == nil {
		b.checker, err = s.buildChecker(ctx)
	}
	return err
}

func (b *batch) dependsOnName() bool { return false }

// reader returns what gives an output to the checker, and keeps its start.
func (b *batch) reader(test testCase, start *head) func(io.Reader) error {
	return func(output io.Reader) error {
		if err := b.checker.read(test, io.TeeReader(output, start)); err != nil {
			return err
		}
		// The checker may have stopped at an early difference.
		_, err := io.Copy(start, io.LimitReader(output, int64(start.limit-len(start.data))))
		return err
	}
}

func (b *batch) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	revision := s.job.Revision
	start := head{limit: s.outputExcerptBytes()}
	read := b.reader(test, &start)

	command := b.submission.commandFor(s, test)
	if revision.InputFile == "" {
		command.StdinFile = test.inputPath
	} else {
		// Programs open it for writing too, as std::fstream does unasked.
		command.Copies = append(command.Copies, mountAt(test.inputPath, revision.InputFile))
	}
	var unread *ruling
	if revision.OutputFile == "" {
		command.ReadStdout = read
	} else {
		command.ReadStdout = func(io.Reader) error { return nil }
		command.Inspect = func(files fs.FS) (err error) {
			unread, err = readOutputFile(files, revision.OutputFile, command.Limits.Output, read)
			return err
		}
	}
	outcome, err := s.slot.entrant.Run(ctx, command)
	if err != nil {
		return attempt{}, err
	}

	tried := b.submission.assess(outcome)
	tried.output = start.data
	switch {
	case tried.verdict != spec.Accepted:
	case unread != nil:
		tried.ruling = *unread
	default:
		tried.ruling, err = b.checker.rule(ctx, test)
	}
	return tried, err
}

// readOutputFile passes the file to read, or returns the ruling on one that cannot be.
func readOutputFile(files fs.FS, name string, limit int64, read func(io.Reader) error) (*ruling, error) {
	file, size, found := workdir.OpenRegular(files, name)
	if !found {
		return new(failed(spec.WrongAnswer, locale.Say("The program wrote no file named %s.", name))), nil
	}
	defer file.Close()
	if size > limit {
		return new(failed(spec.OutputLimit, locale.Say("%s is past the limit on output.", name))), nil
	}
	return nil, read(file)
}
