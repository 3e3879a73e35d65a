package judge

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// interactorAllowance is wall time for the interactor to start and think in.
const interactorAllowance = 2 * time.Second

// interactive runs a submission and the setter's interactor at once, each reading what the other
// writes. They are in separate boxes, so the submission never sees the test.
type interactive struct {
	submission submission
	interactor *juryProgram
	// checker is set if it rules on the transcript of a testlib interactor.
	checker checker
}

func (k *interactive) prepare(ctx context.Context, s *session) (err error) {
	declared := s.job.Revision.Interactor
	if declared == nil {
		return fault.Invalid("interactor_missing", "The problem is interactive, but has no interactor. Upload one.")
	}
	if conventions[declared.Convention].interactorArgs == nil {
		return unknownConvention(declared.Convention)
	}
	if k.submission, err = s.buildSubmission(ctx); err != nil {
		return err
	}
	if k.interactor, err = s.buildJuryProgram(ctx, declared.Convention, declared.Program); err != nil {
		return err
	}
	giveTimeToTalk(&k.submission, k.interactor)
	if s.job.Revision.ChecksTranscript() && k.checker == nil {
		k.checker, err = s.buildChecker(ctx)
	}
	return err
}

// giveTimeToTalk allows for each side waiting for the other. The submission's clock must run out first, so that a
// deadlock is its fault.
func giveTimeToTalk(entrant *submission, jury *juryProgram) {
	entrant.limits.Wall += entrant.limits.CPU + interactorAllowance
	jury.limits.CPU += entrant.limits.Wall
	jury.limits.Wall += entrant.limits.Wall * sandbox.BusyHostFactor
}

func (k *interactive) dependsOnName() bool { return false }

// side is how one of the two programs ended.
type side struct {
	sandbox.Outcome
	err error
}

func (k *interactive) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	entrantIn, juryOut, err := sandbox.Pipe()
	if err != nil {
		return attempt{}, err
	}
	defer entrantIn.Close()
	juryIn, entrantOut, err := sandbox.Pipe()
	if err != nil {
		return attempt{}, errors.Join(err, juryOut.Close())
	}
	defer juryIn.Close()

	var left feedback
	juryCommand := k.interactor.juryCommand(test, k.interactor.convention.interactorArgs, &left)
	juryCommand.Pipes = &sandbox.Pipes{In: juryIn, Out: juryOut}
	if k.checker != nil {
		k.keepTranscript(&juryCommand, test)
	}
	entrantCommand := k.submission.commandFor(s, test)
	entrantCommand.Pipes = &sandbox.Pipes{In: entrantIn, Out: entrantOut}

	// Each side's input is drained once it has ended, so that the other neither blocks nor dies of
	// a broken pipe.
	var entrant, jury side
	var ruled ruling
	var both sync.WaitGroup
	stop := make(chan struct{})
	entrantCommand.Stop = stop
	juryCtx, abandon := context.WithCancel(ctx)
	defer abandon()
	both.Go(func() {
		if entrant.Outcome, entrant.err = s.slot.entrant.Run(ctx, entrantCommand); entrant.err != nil {
			abandon()
		}
		_, _ = io.Copy(io.Discard, entrantIn)
	})
	both.Go(func() {
		if jury.Outcome, jury.err = k.interactor.box.Run(juryCtx, juryCommand); jury.err == nil {
			ruled, jury.err = k.interactor.interpret(test, jury.Outcome, left)
		}
		if jury.err != nil || ruled.verdict != spec.Accepted && ruled.share == 0 {
			close(stop)
		}
		_, _ = io.Copy(io.Discard, juryIn)
	})
	both.Wait()
	if entrant.err != nil {
		return attempt{}, entrant.err
	}
	if jury.err != nil {
		return attempt{}, jury.err
	}

	tried := k.submission.assess(entrant.Outcome)
	// A submission that fails after it was rejected has only been left with nobody to talk to.
	rejectedFirst := ruled.verdict != spec.Accepted && ruled.share == 0 && jury.Ended < entrant.Ended
	if tried.verdict != spec.Accepted && !rejectedFirst {
		return tried, nil
	}
	tried.ruling = ruled
	if ruled.verdict == spec.Accepted && k.checker != nil {
		tried.ruling, err = k.checker.rule(ctx, test)
	}
	return tried, err
}

func (k *interactive) keepTranscript(command *sandbox.Command, test testCase) {
	readFeedback := command.Inspect
	command.Inspect = func(files fs.FS) error {
		file, _, found := workdir.OpenRegular(files, transcriptFile)
		if !found {
			return errors.Join(readFeedback(files), k.checker.read(test, strings.NewReader("")))
		}
		defer file.Close()
		return errors.Join(readFeedback(files), k.checker.read(test, io.LimitReader(file, juryDisk)))
	}
}
