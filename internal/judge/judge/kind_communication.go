package judge

import (
	"context"
	"fmt"
	"strconv"

	"podium/internal/judge/sandbox"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// communication runs the setter's manager and the submission's processes, each in a box of its own. A process has two
// named pipes to the manager, and nothing in common with another.
type communication struct {
	submission submission
	manager    *juryProgram
	channels   []channel
}

func (k *communication) dependsOnName() bool { return false }

func (k *communication) prepare(ctx context.Context, s *session) (err error) {
	declared := s.job.Revision.Interactor
	if declared == nil {
		return fault.Invalid("interactor_missing", "The problem is interactive, but has no interactor. Upload one.")
	}
	if k.submission, err = s.buildSubmission(ctx); err != nil {
		return err
	}
	if k.manager, err = s.buildJuryProgram(ctx, spec.CMS, declared.Program); err != nil {
		return err
	}
	giveTimeToTalk(&k.submission, k.manager)
	k.channels = make([]channel, max(1, declared.Processes))
	for i := 0; i < len(k.channels) && err == nil; i++ {
		k.channels[i], err = s.openChannel(fmt.Sprint("/fifo", i), fmt.Sprintf("u%d_to_m", i), fmt.Sprintf("m_to_u%d", i))
	}
	return err
}

func (k *communication) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	const toManager, fromManager = 0, 1
	var pipes []string
	var processes []*party
	for i, own := range k.channels {
		pipes = append(pipes, own.path(toManager), own.path(fromManager))
		command := k.submission.command(k.submission.limits)
		if s.job.Revision.Interactor.FIFOs {
			command.Args = append(command.Args, own.path(fromManager), own.path(toManager))
		} else {
			command.Args = inShell(fmt.Sprintf(`exec "$@" <%s >%s`, own.path(fromManager), own.path(toManager)), command.Args)
		}
		if len(k.channels) > 1 {
			command.Args = append(command.Args, strconv.Itoa(i))
		}
		processes = append(processes, &party{box: s.entrantBox(i), command: command, channels: k.channels[i : i+1], essential: true})
	}
	var left feedback
	manager := &party{box: k.manager.box, command: k.manager.juryCommand(test, pipes, &left), channels: k.channels}
	// A submission that hangs up must not kill the manager.
	manager.command.Args = inShell(`trap "" PIPE; exec "$@"`, manager.command.Args)
	manager.command.StdinFile, manager.command.Copies = test.inputPath, []sandbox.Mount{mountAt(test.inputPath, "input.txt")}
	if err := runTogether(ctx, append(processes, manager)); err != nil {
		return attempt{}, err
	}
	// As in CMS, the submission's own failure comes first. But one that writes on after it was rejected is only wrong.
	tried, brokePipe := k.submission.assessAll(processes)
	if tried.verdict != spec.Accepted && !brokePipe {
		return tried, nil
	}
	ruled, err := k.manager.interpret(test, manager.outcome, left)
	if !brokePipe || ruled.share == 0 {
		tried.ruling = ruled
	}
	return tried, err
}

func (k *communication) alone(reader checker) kind { return &unmanaged{batch{checker: reader}} }

// unmanaged runs the first process with the arguments that its stub expects. The input plays the manager's part.
type unmanaged struct{ batch }

func (k *unmanaged) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	if manager := s.job.Revision.Interactor; manager != nil {
		if manager.FIFOs {
			test.Args = []string{"/dev/stdin", "/dev/stdout"}
		}
		if manager.Processes > 1 {
			test.Args = append(test.Args, "0")
		}
	}
	return k.batch.run(ctx, s, test)
}
