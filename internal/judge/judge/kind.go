package judge

import (
	"context"
	"maps"
	"slices"

	"podium/internal/judge/sandbox"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// kind is one way of putting a submission to a test. A value serves one job, so it may keep what
// prepare builds. Order, skipping and scoring are not its concern.
type kind interface {
	// prepare builds what the tests need. It returns a *compileError if the submission is at fault.
	prepare(ctx context.Context, s *session) error
	// run judges one test. An error is a fault of the judge or of the problem.
	run(ctx context.Context, s *session, test testCase) (attempt, error)
	// dependsOnName reports whether two tests that differ only in name can end differently.
	dependsOnName() bool
}

// runsAlone is a kind whose program cannot be started as a batch one where it is only to turn an input into an output:
// in a trial, and to make an answer.
type runsAlone interface{ alone(reader checker) kind }

// aloneFor returns what runs a revision's programs in that way.
func aloneFor(revision spec.Revision, reader checker) kind {
	if newKind, known := kinds[revision.Kind]; known {
		if own, differs := newKind().(runsAlone); differs {
			return own.alone(reader)
		}
	}
	return &batch{checker: reader}
}

var kinds = map[spec.Kind]func() kind{
	spec.Batch:                func() kind { return &batch{} },
	spec.Interactive:          func() kind { return &interactive{} },
	spec.OutputOnly:           func() kind { return &outputOnly{} },
	spec.MultiPass:            func() kind { return multiPass{&batch{}} },
	spec.InteractiveMultiPass: func() kind { return multiPass{&interactive{}} },
	spec.Communication:        func() kind { return &communication{} },
	spec.TwoSteps:             func() kind { return &twoSteps{} },
	spec.SuiteKind:            func() kind { return &testSuite{} },
}

// Abilities returns the spec.Revision.Needs that a judge of this release meets.
func Abilities() []string { return spec.Abilities(slices.Collect(maps.Keys(kinds))) }

// testCase is a test with the paths of its files on the host.
type testCase struct {
	spec.Test
	inputPath, answerPath string
	// copies go into the submission's folder, and pass is set where a test may take several.
	copies []sandbox.Mount
	pass   *pass
}

// ruling is what a checker or a limit makes of one output.
type ruling struct {
	verdict spec.Verdict
	// share is the part of the test's points that was earned, unless points is set.
	share                       float64
	points                      *spec.Score
	juryMessage, entrantMessage string
	// outcome is the very number that a program of CMS's has printed.
	outcome *float64
}

var accepted = ruling{verdict: spec.Accepted, share: 1}

// failed is a ruling whose message is for the entrant too.
func failed(verdict spec.Verdict, message locale.Phrase) ruling {
	return ruling{verdict: verdict, juryMessage: message.String(), entrantMessage: message.String()}
}

func differs(message locale.Phrase) ruling { return rejected(message.String()) }

func rejected(message string) ruling { return ruling{verdict: spec.WrongAnswer, juryMessage: message} }

// attempt is all that one test showed.
type attempt struct {
	ruling
	timeMS, memoryKB int64
	output, errors   []byte
}
