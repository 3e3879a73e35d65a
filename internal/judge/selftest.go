package judge

import (
	"context"
	"fmt"
	"strings"

	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/spec"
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
	if err != nil || l.SelfTest == "" {
		return err
	}
	var result job.Result
	err = j.withSession(ctx, func(ctx context.Context, s *session) (err error) {
		s.job = job.Job{
			Revision: spec.Revision{Limits: spec.Limits{TimeMS: 10_000, MemoryKB: 256 << 10}},
			Language: languageID, Files: []job.File{{Content: []byte(l.SelfTest)}},
			Trial: &job.Trial{Input: []byte(selfTestInput)},
		}
		result, err = s.judgeJob(ctx)
		return err
	})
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
		return nil
	}
	return fault.Unavailable("self_test_failed", "The language %s is installed, but fails its self-test: %s", languageID, excerpt([]byte(strings.TrimSpace(cause)), job.ExcerptBytes))
}
