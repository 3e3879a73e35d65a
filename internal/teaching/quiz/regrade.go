package quiz

import (
	"context"
	"errors"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// handIn is an entrant's submission to a quiz, with its sheet.
type handIn struct {
	*submission.Submission
	sheet Answers
}

// handIns returns what entrants have sent to a task, oldest first.
func (s *Service) handIns(ctx context.Context, contestID, taskID int64) (all []handIn, err error) {
	var sent []*submission.Submission
	err = s.db.Select(ctx, &sent, "SELECT id, entrant_id, received_at, generation, judged_verdict, score FROM "+submission.Rows+` s
		WHERE contest_id = ? AND task_id = ? AND purpose = ? ORDER BY id`, contestID, taskID, string(submission.ForContest))
	for _, one := range sent {
		// What came while the problem was of another kind is no sheet.
		if sheet, err := s.sheetOf(ctx, one.ID); err == nil {
			all = append(all, handIn{one, sheet})
		} else if !errors.Is(err, errNoSheet) {
			return nil, err
		}
	}
	return all, err
}

func (s *Service) sheetOf(ctx context.Context, id int64) (Answers, error) {
	files, err := s.submissions.Files(ctx, id)
	if err != nil {
		return nil, err
	}
	return readSheet(files)
}

// outdated returns the results of a contest's sheets that differ from what is stored: those that are due, and those
// that are held back.
func (s *Service) outdated(ctx context.Context, host *contest.Contest) (due, held []event.Judgement, _ error) {
	for _, task := range host.Tasks {
		revision, err := s.revisionOf(ctx, task)
		if err != nil {
			return nil, nil, err
		}
		if len(questionsOf(revision)) == 0 {
			continue
		}
		holds, err := s.holds(ctx, host, revision)
		if err != nil {
			return nil, nil, err
		}
		all, err := s.handIns(ctx, host.ID, task.ID)
		if err != nil {
			return nil, nil, err
		}
		for _, one := range all {
			result := event.Judgement{Submission: one.ID, Generation: one.Generation + 1}
			result.Verdict, result.Score = mark(revision, one.sheet)
			if holds && one.JudgedVerdict == spec.Unjudged {
				held = append(held, result)
			} else if result.Verdict != one.JudgedVerdict || result.Score != one.JudgedScore {
				due = append(due, result)
			}
		}
	}
	return due, held, nil
}

// Regrade gives every sheet in a contest the result that it has under the present key, unless that is held back.
func (s *Service) Regrade(ctx context.Context, contestID int64) error {
	return s.ledger.Write(ctx, contestID, func(ctx context.Context) ([]event.Entry, error) {
		host, err := s.contests.ByID(ctx, contestID)
		if err != nil {
			return nil, err
		}
		due, _, err := s.outdated(ctx, host)
		if len(due) == 0 {
			return nil, err
		}
		for _, result := range due {
			if err := s.submissions.Replace(ctx, submission.Result{Judgement: result}); err != nil {
				return nil, err
			}
		}
		return []event.Entry{event.Rejudge(time.Now(), due)}, nil
	})
}

// FollowProblem regrades a quiz that has changed, wherever it is a task.
func (s *Service) FollowProblem(ctx context.Context, changed *problem.Problem) error {
	if !changed.Kind.Traits().AsksQuestions() {
		return nil
	}
	hosts, err := s.contests.Using(ctx, changed.ID)
	for _, host := range hosts {
		if err := s.Regrade(ctx, host.ID); err != nil {
			return err
		}
	}
	return err
}

// Held returns the entries that a release would add to a contest's ledger.
func (s *Service) Held(ctx context.Context, host *contest.Contest) ([]event.Entry, error) {
	_, held, err := s.outdated(ctx, host)
	if len(held) == 0 {
		return nil, err
	}
	return []event.Entry{event.Rejudge(time.Now(), held)}, nil
}
