package judge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// grade is a verdict in the Kattis format's words, with a score.
type grade struct {
	verdict string
	score   float64
}

var graderWords = map[spec.Verdict]string{
	spec.Accepted:     "AC",
	spec.WrongAnswer:  "WA",
	spec.TimeLimit:    "TLE",
	spec.MemoryLimit:  "RTE",
	spec.OutputLimit:  "WA",
	spec.RuntimeError: "RTE",
}

// worstFirst is the order of the default grader.
var worstFirst = []string{"RTE", "TLE", "WA", "AC"}

// grading is one run of a package's graders over the results of all tests.
type grading struct {
	*session
	program *program
	results map[string]job.TestResult
}

// regrade gives a result the score of the package's own grader. A submission that it rejects gets none, and is not accepted.
func (s *session) regrade(ctx context.Context, result *job.Result) (err error) {
	revision := s.job.Revision
	g := grading{session: s, results: map[string]job.TestResult{}}
	for _, test := range result.Tests {
		g.results[test.Name] = test
	}
	if g.program, err = s.buildSetterProgram(ctx, revision.Grader.Program); err != nil {
		return err
	}
	whole, err := g.group(ctx, revision.Grader.Root)
	if whole.verdict == "AC" {
		result.Score = spec.RoundScore(min(max(whole.score, 0), revision.MaxScore().Points()))
		result.Subtasks[0] = result.Score
	} else if result.Verdict == spec.Accepted {
		result.Verdict = spec.WrongAnswer
	}
	return err
}

func (g grading) group(ctx context.Context, group spec.GraderGroup) (grade, error) {
	var parts []grade
	for _, part := range group.Parts {
		next := grade{score: group.RejectScore}
		if test, ran := g.results[part.Test]; ran {
			next.verdict = graderWords[test.Verdict]
			if test.Verdict == spec.Accepted {
				next.score = test.Score.Points()
			}
		} else if part.Test != "" {
			// The setter has removed it.
			continue
		} else if graded, err := g.group(ctx, part); err != nil {
			return grade{}, err
		} else {
			next = graded
		}
		parts = append(parts, next)
		if group.Stops && next.verdict != "AC" {
			break
		}
	}
	if group.Own {
		return g.ask(ctx, group.Flags, parts)
	}
	return defaultGrade(group.Flags, parts), nil
}

func (g grading) ask(ctx context.Context, flags []string, parts []grade) (given grade, _ error) {
	var lines bytes.Buffer
	for _, part := range parts {
		fmt.Fprintf(&lines, "%s %f\n", part.verdict, part.score)
	}
	command, printed := g.program.command(g.juryLimits(), flags...), head{limit: job.ExcerptBytes}
	command.StdinFile, command.Limits.Output = filepath.Join(g.dir, "grades"), juryDisk
	command.ReadStdout = func(stdout io.Reader) error {
		_, err := io.Copy(&printed, stdout)
		return err
	}
	if err := workdir.WriteFile(command.StdinFile, &lines); err != nil {
		return given, err
	}
	outcome, err := g.slot.jury.Run(ctx, command)
	if err != nil {
		return given, err
	}
	valid := false
	if words := strings.Fields(string(printed.data)); len(words) == 2 && slices.Contains(worstFirst, words[0]) {
		given.verdict = words[0]
		given.score, valid = parseNumber([]byte(words[1]))
	}
	if !valid || !outcome.Succeeded() {
		return grade{}, fault.Invalid("checker_failed", "The problem's program %s gave no verdict: %s It said: %q", g.program.main,
			howItEnded(outcome), excerpt(append(printed.data, outcome.Stderr...), job.ExcerptBytes))
	}
	return given, nil
}

// defaultGrade is the format's own grader. Of flags that contradict each other, the last counts.
func defaultGrade(flags []string, parts []grade) grade {
	last := func(usual string, others ...string) string {
		for _, flag := range slices.Backward(flags) {
			if flag == usual || slices.Contains(others, flag) {
				return flag
			}
		}
		return usual
	}
	whole, scores := grade{verdict: "AC"}, []float64{}
	for _, part := range parts {
		mode, worse := last(
			"worst_error",
			"first_error",
			"always_accept",
		), slices.Index(
			worstFirst,
			part.verdict,
		) < slices.Index(
			worstFirst,
			whole.verdict,
		)
		if mode == "worst_error" && worse || mode == "first_error" && whole.verdict == "AC" {
			whole.verdict = part.verdict
		}
		whole.score, scores = whole.score+part.score, append(scores, part.score)
	}
	if slices.Contains(flags, "accept_if_any_accepted") && slices.ContainsFunc(parts, func(part grade) bool { return part.verdict == "AC" }) {
		whole.verdict = "AC"
	}
	switch mode := last("sum", "avg", "min", "max"); {
	case len(parts) == 0:
	case mode == "avg":
		whole.score /= float64(len(parts))
	case mode == "min":
		whole.score = slices.Min(scores)
	case mode == "max":
		whole.score = slices.Max(scores)
	}
	return whole
}
