package judge

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

const (
	// toolTime bounds one run of a generator, of a validator, or of the solution that makes an answer.
	toolTime = time.Minute
	// MaxMadeBytes bounds an input or an answer that is made.
	MaxMadeBytes = 512 << 20
	// makingTime is after how long a job takes no further test, so that progress shows and others get their turn.
	makingTime = 10 * time.Second
)

// Generate makes all the tests that a revision lacks, and says after each step how many are left.
func (j *Judge) Generate(ctx context.Context, revision spec.Revision, blobs *blob.Dir, progress func(left int)) (spec.Revision, error) {
	for revision.Unmade() > 0 {
		result, err := j.Run(ctx, job.Job{Revision: revision}, blobs)
		if err != nil {
			return revision, err
		}
		revision = revision.WithMade(result.Made)
		progress(revision.Unmade())
	}
	return revision, nil
}

// maker is one job that makes tests.
type maker struct {
	*session
	generators map[string]*program
	solutions  map[string]*solver
}

// solver is a solution that runs as a submission would, with a checker that only keeps its output.
type solver struct {
	session *session
	kind    kind
	answer  spec.Blob
}

func (k *solver) read(_ testCase, output io.Reader) (err error) {
	k.answer, err = k.session.blobs.Put(output)
	return err
}

func (k *solver) rule(context.Context, testCase) (ruling, error) { return accepted, nil }

// makeTests makes at least one of the tests that the revision lacks.
func (s *session) makeTests(ctx context.Context) (job.Result, error) {
	m := maker{s, map[string]*program{}, map[string]*solver{}}
	result := job.Result{Verdict: spec.Accepted}
	var began time.Time
	for _, test := range s.job.Revision.Tests {
		if test.Recipe == nil {
			continue
		}
		if len(result.Made) == 1 {
			// The first has paid for the compiling.
			began = time.Now()
		} else if len(result.Made) > 1 && time.Since(began) > makingTime {
			break
		}
		err := m.makeInput(ctx, &test)
		if err == nil && test.Answer.Hash == "" {
			err = m.makeAnswer(ctx, &test)
		}
		if err != nil {
			return job.Result{}, inTest(test.Name, err)
		}
		result.Made = append(result.Made, test)
	}
	return result, nil
}

func toolLimits() sandbox.Limits {
	return sandbox.Limits{CPU: toolTime, Wall: toolTime, Memory: juryMemory, Disk: MaxMadeBytes, Output: MaxMadeBytes}
}

func (m maker) makeInput(ctx context.Context, test *spec.Test) (err error) {
	recipe := test.Recipe
	if test.Input.Hash != "" {
		return nil
	}
	if m.generators[recipe.Generator] == nil {
		if m.generators[recipe.Generator], err = m.buildSetterProgram(ctx, m.job.Revision.Generators[recipe.Generator]); err != nil {
			return err
		}
	}
	// What a generator prints is stored only once it is known to be the input.
	printed := filepath.Join(m.dir, "printed")
	command := m.generators[recipe.Generator].command(toolLimits(), recipe.Args...)
	command.ReadStdout = func(stdout io.Reader) error { return workdir.WriteFile(printed, stdout) }
	command.Inspect = func(files fs.FS) error {
		return errors.Join(m.keep(files, recipe.InputFile, &test.Input), m.keep(files, recipe.AnswerFile, &test.Answer))
	}
	outcome, err := m.slot.jury.Run(ctx, command)
	if err != nil {
		return err
	}
	if !outcome.Succeeded() {
		return toolFailed(recipe.Generator, howItEnded(outcome).String(), outcome.Stderr)
	}
	return m.keep(os.DirFS(m.dir), filepath.Base(printed), &test.Input)
}

// keep stores a file, if there is one and the test has none for that purpose yet.
func (m maker) keep(files fs.FS, name string, into *spec.Blob) (err error) {
	if name == "" || into.Hash != "" {
		return nil
	}
	if file, _, found := workdir.OpenRegular(files, name); found {
		defer file.Close()
		*into, err = m.blobs.Put(io.LimitReader(file, MaxMadeBytes))
	}
	return err
}

func toolFailed(name, how string, stderr []byte) error {
	return fault.Invalid("generator_failed", "%s failed: %s", name, strings.TrimSpace(how+"\n"+excerpt(stderr, job.ExcerptBytes)))
}

func (m maker) makeAnswer(ctx context.Context, test *spec.Test) (err error) {
	name := test.Recipe.Solution
	if name == "" {
		test.Answer, err = m.blobs.Put(strings.NewReader(""))
		return err
	}
	if m.solutions[name] == nil {
		if m.solutions[name], err = m.buildSolver(ctx, name); err != nil {
			return err
		}
	}
	solution := m.solutions[name]
	tried, err := solution.kind.run(ctx, solution.session, testCase{Test: *test, inputPath: m.pathOf(test.Input), answerPath: os.DevNull})
	if err == nil && tried.verdict != spec.Accepted {
		return toolFailed(name, tried.juryMessage, tried.errors)
	}
	test.Answer = solution.answer
	return err
}

func (m maker) buildSolver(ctx context.Context, name string) (*solver, error) {
	revision, source := m.job.Revision, m.job.Revision.Generators[name]
	revision.Limits = spec.Limits{
		TimeMS:   toolTime.Milliseconds(),
		MemoryKB: max(revision.Limits.MemoryKB, juryMemory>>10),
		OutputKB: MaxMadeBytes >> 10,
	}
	work, err := SolutionJob(revision, spec.Solution{Program: source}, m.blobs)
	if err != nil {
		return nil, err
	}
	built := &solver{session: &session{Judge: m.Judge, slot: m.slot, dir: m.dir, blobs: m.blobs, job: work}}
	built.kind = aloneFor(revision, built)
	if revision.ChecksTranscript() {
		built.kind = &interactive{checker: built}
	}
	err = built.kind.prepare(ctx, built.session)
	if failure, broken := errors.AsType[*compileError](err); broken {
		return nil, toolFailed(name, "", []byte(failure.message))
	}
	return built, err
}
