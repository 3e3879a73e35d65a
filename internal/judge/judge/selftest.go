package judge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Every language's self_test program adds two numbers, and writes a character beyond ASCII.
const (
	selfTestInput  = "19 23\n"
	selfTestOutput = "和 42"
)

// SelfTest proves that a language compiles and runs in the sandbox, and builds its cache on the way.
// The first one can take a minute. A language that declares no self_test passes if it is installed.
func (j *Judge) SelfTest(ctx context.Context, languageID string) error {
	l, err := j.language(languageID)
	if err != nil {
		return err
	}
	return j.withSession(ctx, j.slots.forJob, func(ctx context.Context, s *session) error { return s.prove(ctx, l) })
}

// SelfTestWhenIdle is SelfTest for a language that no job waits for. It gives way to every job, and then starts again.
func (j *Judge) SelfTestWhenIdle(ctx context.Context, languageID string) error {
	l, err := j.language(languageID)
	if err != nil {
		return err
	}
	for again := time.Tick(5 * idleAfter); ; {
		err := j.withSession(ctx, j.slots.ifIdle, func(ctx context.Context, s *session) error { return s.prove(ctx, l) })
		if !errors.Is(err, errRecalled) && !errors.Is(err, errNoneIdle) {
			return err
		}
		select {
		case <-again:
		case <-j.lifetime.Done():
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// proveOnce spares a language the self-test that it has passed before.
func (s *session) proveOnce(ctx context.Context, l *language) error {
	if _, proven := s.proven.Load(l.ID + l.fingerprint()); proven || s.selfTesting {
		return nil
	}
	return s.prove(ctx, l)
}

func (s *session) prove(ctx context.Context, l *language) error {
	if l.SelfTest == "" {
		return nil
	}
	trial := &session{Judge: s.Judge, slot: s.slot, dir: s.dir, selfTesting: true, job: job.Job{
		Revision: spec.Revision{Limits: spec.Limits{TimeMS: 10_000, MemoryKB: 256 << 10}},
		Language: l.ID, Files: []job.File{{Content: []byte(l.SelfTest)}},
		Trial: &job.Trial{Input: []byte(selfTestInput)},
	}}
	result, err := trial.judgeJob(ctx)
	var cause string
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		cause = err.Error()
	case result.Verdict == spec.CompileError:
		cause = result.CompilerMessage
	case result.Verdict != spec.Accepted:
		cause = result.Tests[0].JuryMessage + " " + result.Tests[0].Errors
	case strings.TrimSpace(result.Tests[0].Output) != selfTestOutput:
		cause = fmt.Sprintf("expected %q, found %q", selfTestOutput, result.Tests[0].Output)
	default:
		s.proven.Store(l.ID+l.fingerprint(), true)
		return nil
	}
	return fault.Unavailable("self_test_failed", "The language %s is installed, but fails its self-test: %s", l.ID,
		excerpt([]byte(strings.TrimSpace(cause)), job.ExcerptBytes))
}
