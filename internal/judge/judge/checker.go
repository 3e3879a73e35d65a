package judge

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// checker rules on an output in two steps. read takes the output as it is written, when nobody
// knows yet whether the submission will end well; rule is called only if it did.
type checker interface {
	read(test testCase, output io.Reader) error
	rule(ctx context.Context, test testCase) (ruling, error)
}

func (s *session) buildChecker(ctx context.Context) (checker, error) {
	declared := s.job.Revision.Checker
	if declared.Convention == spec.Lines || declared.Convention == spec.Tokens {
		return &comparison{declared: declared, output: newStream(), answer: newStream()}, nil
	}
	if declared.Program == nil {
		declared.Program = &spec.Program{}
	}
	jury, err := s.buildJuryProgram(ctx, declared.Convention, *declared.Program)
	return &checkerProgram{juryProgram: jury, spool: filepath.Join(s.dir, "output")}, err
}

func unknownConvention(name spec.Convention) error {
	return fault.Invalid("convention_not_judged", "This judge cannot run a checker or interactor of the convention %q.", string(name))
}

// comparison is a built-in checker. The output never touches the disk.
type comparison struct {
	declared       spec.Checker
	output, answer *stream
	last           ruling
}

func (c *comparison) read(test testCase, output io.Reader) error {
	answer, err := os.Open(test.answerPath)
	if err != nil {
		return err
	}
	defer answer.Close()
	c.answer.reset(answer)
	c.output.reset(output)
	switch {
	case test.Tokens != nil:
		c.last = compareTokens(c.output, c.answer, *test.Tokens)
	case c.declared.Convention == spec.Tokens:
		c.last = compareTokens(c.output, c.answer, c.declared.Tokens)
	default:
		c.last = compareLines(c.output, c.answer, c.declared.Spacing)
	}
	return errors.Join(c.output.err, c.answer.err)
}

func (c *comparison) rule(context.Context, testCase) (ruling, error) { return c.last, nil }

// checkerProgram is the setter's own checker, which is started afresh for each test.
type checkerProgram struct {
	*juryProgram
	spool string
}

func (c *checkerProgram) read(_ testCase, output io.Reader) error {
	return workdir.WriteFile(c.spool, output)
}

func (c *checkerProgram) rule(ctx context.Context, test testCase) (ruling, error) {
	var left feedback
	command := c.juryCommand(test, c.convention.checkerArgs, &left)
	if c.convention.outputOnStdin {
		command.StdinFile = c.spool
	} else {
		command.Mounts = append(command.Mounts, mountAt(c.spool, outputFile))
	}
	outcome, err := c.box.Run(ctx, command)
	if err != nil {
		return ruling{}, err
	}
	return c.interpret(test, outcome, left)
}
