package checklist

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/ctf/flagcheck"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// taskCheck is the inspection of one task.
type taskCheck struct {
	*inspection
	task     *contest.Task
	problem  *problem.Problem
	revision *spec.Revision
}

func (t taskCheck) find(level Level, code, path string, message locale.Phrase) {
	t.findings = append(t.findings, Finding{code, level, t.task.Label, message, path})
}

// editor returns the page of the task's problem, if the caller may change it.
func (t taskCheck) editor() string {
	if !t.problem.EditableBy(t.seat.User) {
		return ""
	}
	return "/problems/" + url.PathEscape(t.problem.Slug) + "/" + t.problem.Kind.Traits().EditorPage()
}

func (i *inspection) checkTasks(ctx context.Context) (err error) {
	for _, task := range i.seat.Tasks {
		if task.Withdrawn != "" {
			continue
		}
		t := taskCheck{inspection: i, task: task}
		if t.problem, err = i.contests.ProblemOf(ctx, task); err != nil {
			return err
		}
		if t.revision, err = i.problems.Revision(ctx, t.problem.RevisionID); err != nil {
			return err
		}
		t.checkPlacing()
		switch kind := t.problem.Kind.Traits(); {
		case kind.Sends == spec.SendsFlag:
			t.checkFlags()
			t.checkService()
		case kind.DecidedBy == spec.ByWorker:
			i.hasCode = true
			if i.needs[task.Label], err = i.problems.Needs(ctx, t.problem.RevisionID); err != nil {
				return err
			}
			if err := t.checkJudging(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t taskCheck) checkPlacing() {
	tasks, upcoming := t.juryPage("tasks"), t.seat.Phase() == score.Upcoming
	switch {
	case t.task.ReleasesAt != nil && !t.task.ReleasesAt.Before(t.seat.EndsAt):
		t.find(Error, "released_after_end", tasks, locale.Say("It is released only after the end."))
	case t.task.Held:
		t.find(Warning, "held", tasks, locale.Say("It is held back, and opens only when the jury releases it."))
	}
	if t.task.SubmittingStopped || t.task.JudgingStopped {
		t.find(Error, "stopped", tasks, locale.Say("Submitting or judging is stopped."))
	}
	if t.problem.Public && upcoming {
		t.find(Warning, "problem_public", t.editor(), locale.Say("Its problem is public, so anyone can read it before the start."))
	}
	isWritten := func(s spec.Statement) bool { return s.PDF != nil || strings.TrimSpace(s.Markdown) != "" }
	if !slices.ContainsFunc(t.problem.Statements, isWritten) && !t.problem.Kind.Traits().AsksQuestions() {
		t.find(Warning, "no_statement", t.editor(), locale.Say("It has no statement."))
	}
	if len(t.problem.Warnings) > 0 {
		t.find(Warning, "import_warnings", t.editor(), locale.Say("Its import warned: %s", locale.Stored(t.problem.Warnings)))
	}
}

// shortestTelltale keeps a quiz whose answer is one of the words in its question from being reported.
const shortestTelltale = 8

// checkFlags never names a flag, since checklists end up in the logs of build servers.
func (t taskCheck) checkFlags() {
	challenge := t.revision.Challenge
	if challenge == nil || !slices.ContainsFunc(challenge.Flags, func(flag spec.Secret) bool { return !flag.IsStandIn() }) {
		t.find(Error, "no_flag", t.editor(), locale.Say("It has no flag, so nobody can solve it."))
		return
	}
	for n, flag := range challenge.Flags {
		if pattern, err := flag.Pattern(); flag.Regexp && err == nil && pattern.MatchString("x") && pattern.MatchString("0 {any-guess}") {
			t.find(Error, "any_flag_is_right", t.editor(), locale.Say("Flag number %d accepts any text.", n+1))
		}
		// A flag with a team's hash differs between tasks.
		if flag.Regexp || len(flag.Value) < shortestTelltale || flagcheck.PerTeam(flag) {
			continue
		}
		if slices.ContainsFunc(t.problem.Statements, func(s spec.Statement) bool { return strings.Contains(s.Markdown, flag.Value) }) {
			t.find(Warning, "flag_in_statement", t.editor(), locale.Say("Its statement gives a flag away."))
		}
		if owner := t.flagOwners[flag.Value]; owner == "" {
			t.flagOwners[flag.Value] = t.task.Label
		} else if owner != t.task.Label {
			t.find(Warning, "flag_shared", t.editor(), locale.Say("It has the same flag as task %s.", owner))
		}
	}
}

func (t taskCheck) checkJudging(ctx context.Context) error {
	if made, err := t.references.Generation(ctx, t.problem.ID, t.revision); err != nil {
		return err
	} else if made != nil && made.Failure == "" {
		t.find(Waiting, "making_tests", t.editor(),
			locale.Say("The generators have made %d of %d tests. Until all are there, nothing is judged.", made.Made, made.Total))
		return nil
	}
	if lack := fault.As(t.revision.Unfinished()); lack != nil {
		t.find(Error, "unfinished", t.editor(), locale.Phrase{Format: lack.Format, Args: lack.Args})
		return nil //nolint:nilerr // A refusal is a finding, and no failure of the checklist.
	}
	if !t.problem.Ready {
		t.find(Waiting, "deriving_time_limit", t.juryPage("solutions"),
			locale.Say("Its time limit is being derived. Submissions wait meanwhile."))
	}
	if t.revision.DecidesAloneUnasked() {
		t.find(Warning, "interactor_decides_alone", t.editor(),
			locale.Say("Its interactor decides alone, and nothing reads the file that it writes. Say in the editor whether that is meant."))
	}
	kind := t.problem.Kind.Traits()
	showsSamples := kind.Sends == spec.SendsProgram && !kind.Interacts
	if showsSamples && !slices.ContainsFunc(t.revision.Tests, func(test spec.Test) bool { return test.Sample }) {
		t.find(Warning, "no_sample", t.editor(), locale.Say("It has no sample."))
	}
	if !slices.ContainsFunc(t.revision.Tests, func(test spec.Test) bool { return !test.Sample }) {
		t.find(Warning, "only_samples", t.editor(), locale.Say("All its tests are samples, which entrants can read."))
	}
	if lacks, err := t.problems.LacksTestlib(ctx, t.problem.RevisionID); err != nil {
		return err
	} else if lacks {
		t.find(Error, "no_testlib", t.editor(), locale.Say("Its checker needs testlib.h, which an administrator has yet to upload."))
	}
	// Trials and solutions are run on the problem as it is now.
	if t.problem.Former {
		return nil
	}
	trial, err := t.references.CheckerTrial(ctx, t.problem.ID)
	if err != nil {
		return err
	}
	if trial != nil && trial.Finding != reference.CheckerWaiting && trial.Finding != reference.CheckerSound {
		t.find(Warning, "checker_suspect", t.editor(), locale.Say("Its checker failed its trial on right and wrong answers."))
	}
	if err := t.checkInputs(ctx); err != nil {
		return err
	}
	return t.checkSolutions(ctx)
}

func (t taskCheck) checkInputs(ctx context.Context) error {
	validation, err := t.references.Validation(ctx, t.problem)
	switch {
	case validation == nil:
	case validation.Waiting:
		t.find(Waiting, "validating_inputs", t.editor(), locale.Say("The inputs are waiting to be validated on a worker."))
	case len(validation.Invalid) > 0:
		names := slices.Sorted(maps.Keys(validation.Invalid))
		t.find(Error, "invalid_inputs", t.editor(),
			locale.Say("A validator refuses %d of its inputs, such as %s.", len(names), strings.Join(names[:min(len(names), 3)], ", ")))
	case validation.Failure != "":
		t.find(Warning, "validator_broken", t.editor(), locale.Say("One of its validators cannot be run."))
	}
	return err
}
