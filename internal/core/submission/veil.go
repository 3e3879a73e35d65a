package submission

import (
	"context"
	"maps"
	"slices"
	"time"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/judge/judge"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

// This file is the one rule of what hidden tests leave of a result. It is worked out for every stage at once, as a veil,
// which is stored beside the true result and in the ledger. Views and boards then only pick their reader's stage.

// showing says when each test of a judged revision is shown.
type showing struct {
	revision *spec.Revision
	tests    map[string]spec.Shown
}

// showingOf goes by the problem as it is now, so that a teacher's change needs no rejudge. A test that it has lost since is
// shown as it was when it ran.
func (s *Service) showingOf(ctx context.Context, target *problem.Problem, judgedRevisionID int64) (showing, error) {
	judged, err := s.problems.Revision(ctx, judgedRevisionID)
	if err != nil {
		return showing{}, err
	}
	shown := showing{judged, judged.ShownTests()}
	if target.RevisionID == judgedRevisionID {
		return shown, nil
	}
	present, err := s.problems.Revision(ctx, target.RevisionID)
	if err == nil {
		maps.Copy(shown.tests, present.ShownTests())
	}
	return shown, err
}

// part returns the result of the tests that keep lets through, and whether those are all.
func (s showing) part(result job.Result, keep func(spec.Shown) bool) (_ job.Result, whole bool) {
	kept := slices.DeleteFunc(slices.Clone(result.Tests), func(test job.TestResult) bool { return !keep(s.tests[test.Name]) })
	if len(kept) == len(result.Tests) {
		return result, true
	}
	return judge.ScorePart(s.revision, kept), false
}

// veil returns nil for a result that has no hidden test.
func (s showing) veil(result job.Result) *event.Veil {
	var veil event.Veil
	for stage := range spec.Stages {
		seen, allSeen := s.part(result, func(shown spec.Shown) bool { return shown.At(stage) })
		if allSeen && stage == 0 {
			return nil
		}
		counted, allCount := s.part(result, func(shown spec.Shown) bool { return shown.CountsAt(stage) })
		veil[stage] = event.Glimpse{
			Verdict: seen.Verdict, Score: counted.Score, TimeMS: seen.TimeMS, MemoryKB: seen.MemoryKB, Provisional: !allCount,
		}
		switch {
		case len(counted.Tests) == 0:
			veil[stage].Verdict = spec.Unjudged
		case seen.Verdict == spec.Accepted && counted.Verdict != spec.Accepted:
			// The score says that something has failed, and the verdict must not say how.
			veil[stage].Verdict = spec.WrongAnswer
		}
	}
	return &veil
}

// hiddenSubtasks names the subtasks whose score would tell of a test that is hidden at a stage.
func (s showing) hiddenSubtasks(stage spec.Stage) map[string]bool {
	hidden := map[string]bool{}
	for _, test := range s.revision.Tests {
		hidden[test.Subtask] = hidden[test.Subtask] || !s.tests[test.Name].At(stage)
	}
	for _, subtask := range s.revision.Subtasks {
		hidden[subtask.Name] = hidden[subtask.Name] || slices.ContainsFunc(subtask.Requires, func(name string) bool { return hidden[name] })
	}
	return hidden
}

// under returns the submission as a caller may see it, and whether its score then leaves tests out. Under other rules than
// those of homework the whole result is what entrants compete with, and only the lines of hidden tests are left out.
func (s *Submission) under(seen visibility) (_ *Submission, provisional bool) {
	if s.Veil.V == nil || seen.jury || seen.seat == nil || !seen.seat.Traits().Coursework {
		return s, false
	}
	veiled, glimpse := *s, s.Veil.V[seen.stage()]
	veiled.JudgedVerdict, veiled.JudgedScore, veiled.TimeMS, veiled.MemoryKB = glimpse.Verdict, glimpse.Score, glimpse.TimeMS, glimpse.MemoryKB
	return &veiled, glimpse.Provisional && s.Ruling.V.Score == nil
}

// storeVeil replaces a submission's veil, and returns the entry that says so.
func (s *Service) storeVeil(ctx context.Context, id int64, veil *event.Veil) (event.Entry, error) {
	var stored any
	if veil != nil {
		stored = db.AsJSON(veil)
	}
	return event.SetVeil(time.Now(), id, veil), s.db.Exec(ctx, "UPDATE submissions SET veil = ? WHERE id = ?", stored, id)
}

// veilJudged covers the result of a job that has just come to count.
func (s *Service) veilJudged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	if done.ContestID == 0 {
		return nil, nil
	}
	target, err := s.contests.ProblemIn(ctx, done.ContestID, done.ProblemID)
	if err != nil {
		return nil, err
	}
	shown, err := s.showingOf(ctx, target, done.RevisionID)
	if err != nil {
		return nil, err
	}
	veil := shown.veil(result)
	if veil == nil {
		return nil, nil
	}
	entry, err := s.storeVeil(ctx, done.SubmissionID, veil)
	return []event.Entry{entry}, err
}

// FollowProblem brings the veils of a changed problem's submissions up to date.
func (s *Service) FollowProblem(ctx context.Context, changed *problem.Problem) error {
	hosts, err := s.contests.Using(ctx, changed.ID)
	for _, host := range hosts {
		if err := s.Reveil(ctx, host.ID, changed.ID); err != nil {
			return err
		}
	}
	return err
}

// Reveil works out afresh the veils of a contest's submissions to a problem, from the results that count. The caller holds
// the contest's lock.
func (s *Service) Reveil(ctx context.Context, contestID, problemID int64) error {
	target, err := s.contests.ProblemIn(ctx, contestID, problemID)
	if err != nil {
		return err
	}
	var judged []veilable
	err = s.db.Select(ctx, &judged, `SELECT s.id, s.entrant_id, s.generation, s.veil, j.revision_id
		FROM submissions s JOIN `+queue.JudgementRows+` j ON j.submission_id = s.id AND j.generation = s.generation
		WHERE s.contest_id = ? AND `+db.Unindexed("s.problem_id")+` = ? AND s.judged_verdict <> 0
			AND (s.veil IS NOT NULL OR EXISTS (SELECT 1 FROM `+problem.HidingRows+` h WHERE h.revision_id IN (j.revision_id, ?)))
		ORDER BY s.id`, contestID, problemID, target.RevisionID)
	if err != nil {
		return err
	}
	var entries []event.Entry
	for some := range slices.Chunk(judged, 200) {
		changed, err := s.reveilSome(ctx, target, some)
		if err != nil {
			return err
		}
		entries = append(entries, changed...)
	}
	return s.ledger.Append(ctx, contestID, entries...)
}

// veilable is a judged submission that has a veil, or may need one.
type veilable struct {
	Submission
	RevisionID int64 `db:"revision_id"`
}

func (s *Service) reveilSome(ctx context.Context, target *problem.Problem, some []veilable) (entries []event.Entry, err error) {
	generations, showings := map[int64]int32{}, map[int64]showing{}
	for _, one := range some {
		generations[one.ID] = one.Generation
		if _, known := showings[one.RevisionID]; !known {
			if showings[one.RevisionID], err = s.showingOf(ctx, target, one.RevisionID); err != nil {
				return nil, err
			}
		}
	}
	results, err := s.queue.Results(ctx, generations)
	if err != nil {
		return nil, err
	}
	for _, one := range some {
		veil := showings[one.RevisionID].veil(results[one.ID])
		if veil.Equal(one.Veil.V) {
			continue
		}
		entry, err := s.storeVeil(ctx, one.ID, veil)
		if err != nil {
			return nil, err
		}
		if one.EntrantID != 0 {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
