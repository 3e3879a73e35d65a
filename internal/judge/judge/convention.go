package judge

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Where a setter's program finds a test's files.
const (
	inputFile   = "/test/input"
	answerFile  = "/test/answer"
	outputFile  = "/test/output"
	feedbackDir = sandbox.WorkDir + "/"
	// transcriptFile is what a testlib interactor writes for the checker.
	transcriptFile = "transcript"
)

// convention says how a setter's program is called, and how it answers.
type convention struct {
	checkerArgs []string
	// interactorArgs is nil if the convention has no interactors.
	interactorArgs []string
	outputOnStdin  bool
	// prints says that its standard output is a part of its answer.
	prints bool
	// interpret is given a program that exited by itself. Its error says why that gave no ruling.
	interpret func(said reply) (ruling, error)
}

// reply is all that a setter's program said about a test.
type reply struct {
	exitCode int
	stderr   string
	left     feedback
	// scale is that of testlib's points, and worth the test's own.
	scale spec.PointScale
	worth spec.Score
}

var conventions = map[spec.Convention]convention{
	spec.Kattis: {
		checkerArgs:    []string{inputFile, answerFile, feedbackDir},
		interactorArgs: []string{inputFile, answerFile, feedbackDir},
		outputOnStdin:  true,
		interpret:      interpretKattis,
	},
	spec.Testlib: {
		checkerArgs:    []string{inputFile, outputFile, answerFile},
		interactorArgs: []string{inputFile, feedbackDir + transcriptFile, answerFile},
		interpret:      interpretTestlib,
	},
	spec.HUSTOJ: {checkerArgs: []string{inputFile, answerFile, outputFile}, interpret: interpretHUSTOJ},
	spec.CMS:    {checkerArgs: []string{inputFile, answerFile, outputFile}, prints: true, interpret: interpretCMS},
}

// feedback holds the start of each file of feedbackFiles that a program wrote.
type feedback map[string]string

// standardOutput is the name in a feedback of what the program has printed.
const standardOutput = "/dev/stdout"

var feedbackFiles = []string{"judgemessage.txt", "judgeerror.txt", "teammessage.txt", "score.txt", "score_multiplier.txt"}

// juryProgram is a built checker or interactor.
type juryProgram struct {
	*program
	convention convention
	box        *sandbox.Box
	limits     sandbox.Limits
	scale      spec.PointScale
}

func (s *session) buildJuryProgram(ctx context.Context, name spec.Convention, source spec.Program) (*juryProgram, error) {
	convention, known := conventions[name]
	if !known {
		return nil, unknownConvention(name)
	}
	built, err := s.buildSetterProgram(ctx, source)
	scale := s.job.Revision.Checker.Points
	return &juryProgram{program: built, convention: convention, box: s.slot.jury, limits: s.juryLimits(), scale: scale}, err
}

func mountAt(host, inside string) sandbox.Mount { return sandbox.Mount{Host: host, Inside: inside} }

// juryCommand returns a command that fills left when it has run.
func (p *juryProgram) juryCommand(test testCase, args []string, left *feedback) sandbox.Command {
	command := p.command(p.limits, slices.Concat(args, test.CheckerArgs)...)
	command.Mounts = append(command.Mounts, mountAt(test.inputPath, inputFile), mountAt(test.answerPath, answerFile))
	*left = feedback{}
	if p.convention.prints {
		command.Limits.Output = juryDisk
		command.ReadStdout = func(stdout io.Reader) error {
			start, err := io.ReadAll(io.LimitReader(stdout, job.ExcerptBytes))
			(*left)[standardOutput] = string(start)
			return err
		}
	}
	command.Inspect = func(files fs.FS) error {
		for _, name := range feedbackFiles {
			if file, _, found := workdir.OpenRegular(files, name); found {
				content, err := io.ReadAll(io.LimitReader(file, job.ExcerptBytes))
				if err := errors.Join(err, file.Close()); err != nil {
					return err
				}
				(*left)[name] = strings.TrimSpace(string(content))
			}
		}
		return nil
	}
	if test.pass != nil {
		test.pass.attach(&command)
	}
	return command
}

// interpret turns whatever is not a ruling under the convention into a fault of the problem.
func (p *juryProgram) interpret(test testCase, outcome sandbox.Outcome, left feedback) (ruling, error) {
	stderr := strings.TrimSpace(excerpt(outcome.Stderr, job.ExcerptBytes))
	var result ruling
	var err error
	switch {
	case outcome.Exceeded != "" || outcome.Signal != "":
		err = noRuling(howItEnded(outcome))
	// Most runtimes end a crash with 1 or 2, which two of the conventions take for a rejection.
	case outcome.ExitCode != 0 && !slices.Contains([]int{kattisAccept, kattisReject}, outcome.ExitCode) &&
		mentions(outcome.Stderr, p.language.Crashed):
		err = noRuling(locale.Say("The program crashed."))
	default:
		result, err = p.convention.interpret(reply{outcome.ExitCode, stderr, left, p.scale, test.Points})
	}
	if err != nil {
		said := strings.TrimSpace(strings.Join([]string{stderr, left["judgeerror.txt"], left["judgemessage.txt"]}, " "))
		return ruling{}, fault.Invalid("checker_failed", "The problem's program %s gave no verdict: %s It said: %q", p.main, err, said)
	}
	return result, nil
}

func noRuling(why locale.Phrase) error { return errors.New(why.String()) }

const (
	kattisAccept = 42
	kattisReject = 43
)

func interpretKattis(said reply) (ruling, error) {
	result, exitCode, left := accepted, said.exitCode, said.left
	result.juryMessage, result.entrantMessage = strings.TrimSpace(left["judgemessage.txt"]+"\n"+said.stderr), left["teammessage.txt"]
	pointsText, hasPoints := left["score.txt"]
	shareText, hasShare := left["score_multiplier.txt"]
	switch {
	case exitCode == kattisReject:
		result.verdict, result.share = spec.WrongAnswer, 0
	case exitCode != kattisAccept:
		return ruling{}, noRuling(locale.Say("The program exited with status %d, which is neither 42 nor 43.", exitCode))
	case hasPoints && hasShare:
		return ruling{}, noRuling(locale.Say("The program wrote both score.txt and score_multiplier.txt."))
	case hasPoints:
		points, valid := parseNumber([]byte(pointsText))
		if !valid || points < 0 || points > spec.MaxScore.Points() {
			return ruling{}, noRuling(locale.Say("The program wrote %q to %s.", pointsText, "score.txt"))
		}
		result.points = new(spec.RoundScore(points))
	case hasShare:
		var valid bool
		if result.share, valid = parseNumber([]byte(shareText)); !valid || result.share < 0 || result.share > 1 {
			return ruling{}, noRuling(locale.Say("The program wrote %q to %s.", shareText, "score_multiplier.txt"))
		}
	}
	return result, nil
}

var (
	testlibPoints  = regexp.MustCompile(`(?m)^points (\S+)`)
	testlibPartial = regexp.MustCompile(`^partially correct \((\d+)\)`)
)

func interpretTestlib(said reply) (ruling, error) {
	exitCode, stderr := said.exitCode, said.stderr
	const ok, wrongAnswer, presentation, extraOutput, points, earlyEnd = 0, 1, 2, 4, 7, 8
	// The status of a partial score is the score itself, so it can be any of the others.
	if match := testlibPartial.FindStringSubmatch(stderr); match != nil {
		percent, _ := parseNumber([]byte(match[1]))
		return partly(percent/100, stderr), nil
	}
	switch exitCode {
	case ok:
		return partly(1, stderr), nil
	case wrongAnswer, presentation, extraOutput, earlyEnd:
		return rejected(stderr), nil
	case points:
		if match := testlibPoints.FindStringSubmatch(stderr); match != nil {
			if given, valid := parseNumber([]byte(match[1])); valid && given >= 0 {
				return partly(said.shareOf(given), stderr), nil
			}
		}
		return ruling{}, noRuling(locale.Say("The program gave points without a number."))
	}
	return ruling{}, noRuling(exitedWith(exitCode))
}

// shareOf returns the part of the test that testlib's points amount to.
func (r reply) shareOf(given float64) float64 {
	switch {
	case r.scale == spec.AsPoints && spec.RoundScore(min(given, spec.MaxScore.Points())) >= r.worth:
		return 1
	case r.scale == spec.AsPoints:
		return given / r.worth.Points()
	case r.scale == spec.AsPercent || given > 1:
		return given / 100
	}
	return given
}

// partly passes a test only for all of its points.
func partly(share float64, message string) ruling {
	if share >= 1 {
		return ruling{verdict: spec.Accepted, share: 1, juryMessage: message}
	}
	return ruling{verdict: spec.WrongAnswer, share: share, juryMessage: message}
}

func interpretHUSTOJ(said reply) (ruling, error) {
	exitCode, stderr := said.exitCode, said.stderr
	// A shell uses these for a program that it could not start, or that a signal killed.
	const firstOfShell, lastOfShell = 126, 128 + 64
	switch {
	case exitCode == 0:
		return partly(1, stderr), nil
	case firstOfShell <= exitCode && exitCode <= lastOfShell:
		return ruling{}, noRuling(exitedWith(exitCode))
	}
	return rejected(stderr), nil
}
