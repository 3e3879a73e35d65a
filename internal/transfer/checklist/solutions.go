package checklist

import (
	"context"
	"slices"
	"strings"

	"podium/internal/authoring/reference"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// tightShare is the part of the time limit above which a right solution may fail on a busy worker.
const tightShare = 0.8

func (t taskCheck) checkSolutions(ctx context.Context) error {
	table, err := t.references.SolutionTable(ctx, t.problem)
	if err != nil {
		return err
	}
	page := t.juryPage("solutions")
	var passed, running bool
	var failed, surprising []string
	fastest := t.revision.Limits.TimeMS
	for n, solution := range t.problem.Solutions {
		current := slices.DeleteFunc(table[n].Runs, func(run reference.Run) bool { return run.Stale })
		running = running || slices.ContainsFunc(current, func(run reference.Run) bool { return run.Verdict == spec.Unjudged })
		at := slices.IndexFunc(current, func(run reference.Run) bool { return run.Verdict != spec.Unjudged })
		switch {
		case at < 0:
		case current[at].OK && solution.MustPass():
			passed, fastest = true, min(fastest, current[at].TimeMS)
		case solution.MustPass():
			failed = append(failed, solution.Path)
		case !current[at].OK:
			surprising = append(surprising, solution.Path)
		}
	}
	switch {
	case len(t.problem.Calibrators()) == 0:
		t.find(Error, "no_accepted_solution", t.editor(), locale.Say("It has no accepted solution, so nothing shows that it can be solved."))
	case running && t.problem.Ready:
		t.find(Waiting, "solutions_running", page, locale.Say("Its solutions are being run."))
	case running:
	case !passed && len(failed) > 0:
		t.find(Error, "no_solution_passes", page, locale.Say("None of its accepted solutions passes: %s.", strings.Join(failed, ", ")))
		return nil
	case !passed:
		t.find(Error, "solutions_not_run", page, locale.Say("No accepted solution has been run against its present tests and limits."))
	}
	if unexpected := append(failed, surprising...); len(unexpected) > 0 {
		t.find(Warning, "solutions_disagree", page, locale.Say("These solutions did not do as expected: %s.", strings.Join(unexpected, ", ")))
	}
	if limit := t.revision.Limits.TimeMS; passed && !running && float64(fastest) > tightShare*float64(limit) {
		t.find(Warning, "time_limit_tight", t.editor(),
			locale.Say("Its fastest accepted solution needs %d ms of the %d ms allowed.", fastest, limit))
	}
	return nil
}
