package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/model/job"
	"podium/internal/model/spec"
)

const (
	// nearShare is the part of its time limit from which a run could get another verdict on another day.
	nearShare = 0.8
	// A failure is common if fewestFailing entrants share it, who are commonShare of the latest mostSampled to try.
	fewestFailing, commonShare, mostSampled = 3, 0.75, 30
)

// leadsOf looks at the runs of one task.
func (s *Service) leadsOf(ctx context.Context, task *contest.Task, runs []*run) ([]Lead, error) {
	target, err := s.contests.ProblemOf(ctx, task)
	if err != nil {
		return nil, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return nil, err
	}
	leads, err := s.nearLimit(ctx, task, revision, runs)
	if err != nil {
		return nil, err
	}
	if first := slices.IndexFunc(runs, (*run).solves); first >= 0 {
		return append(leads, runs[first].lead(FirstSolve, task)), nil
	}
	common, err := s.commonFailure(ctx, task, revision, runs)
	return append(leads, common...), err
}

func (r *run) lead(reason Reason, task *contest.Task) Lead {
	return Lead{
		ID: fmt.Sprint(reason, "-", r.ID), Reason: reason, Task: task.Label, Submission: r.ID, Name: r.entrant.Name,
		ReceivedAt: r.ReceivedAt.Time,
	}
}

func (s *Service) resultsOf(ctx context.Context, runs []*run) (map[int64]job.Result, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	generations := map[int64]int32{}
	for _, one := range runs {
		generations[one.ID] = one.Generation
	}
	return s.queue.Results(ctx, generations)
}

// nearLimit leaves out those that were stopped at the limit, of which nobody knows how long they would have taken.
func (s *Service) nearLimit(ctx context.Context, task *contest.Task, revision *spec.Revision, runs []*run) (leads []Lead, _ error) {
	unconfirmed := slices.DeleteFunc(slices.Clone(runs), func(one *run) bool { return !one.Unconfirmed })
	held, err := s.resultsOf(ctx, unconfirmed[:min(len(unconfirmed), MaxLeads)])
	if err != nil {
		return nil, err
	}
	languages, err := s.queue.Languages(ctx)
	for _, one := range runs {
		limit, took := float64(revision.Limits.TimeMS), max(one.TimeMS, held[one.ID].TimeMS)
		if known := slices.IndexFunc(languages, func(language job.Language) bool { return language.ID == one.Language }); known >= 0 {
			limit *= cmp.Or(languages[known].TimeFactor, 1)
		}
		if limit > 0 && one.Verdict != spec.TimeLimit && float64(took) >= nearShare*limit {
			lead := one.lead(NearTimeLimit, task)
			lead.TimeMS, lead.LimitMS = took, int64(limit)
			leads = append(leads, lead)
		}
	}
	return leads, err
}

// commonFailure looks, on a task that nobody has solved, at the first test that each entrant's latest try fails.
func (s *Service) commonFailure(ctx context.Context, task *contest.Task, revision *spec.Revision, runs []*run) ([]Lead, error) {
	var latest []*run
	for _, one := range slices.Backward(runs) {
		isKnown := slices.ContainsFunc(latest, func(later *run) bool { return later.EntrantID == one.EntrantID })
		if !isKnown && len(latest) < mostSampled && one.Verdict != spec.CompileError && one.Verdict != spec.SystemError {
			latest = append(latest, one)
		}
	}
	results, err := s.resultsOf(ctx, latest)
	failing := map[string][]*run{}
	for _, one := range latest {
		tests := results[one.ID].Tests
		if failed := slices.IndexFunc(tests, func(test job.TestResult) bool { return test.Verdict != spec.Accepted }); failed >= 0 {
			failing[tests[failed].Name] = append(failing[tests[failed].Name], one)
		}
	}
	for i, test := range revision.Tests {
		if those := failing[test.Name]; len(those) >= fewestFailing && float64(len(those)) >= commonShare*float64(len(latest)) {
			lead := those[0].lead(CommonFailure, task)
			lead.ID, lead.Test, lead.Failing, lead.Trying = fmt.Sprint(CommonFailure, "-", task.ID, "-", i+1), i+1, len(those), len(latest)
			return []Lead{lead}, err
		}
	}
	return nil, err
}
