package grading

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// The limits of one task's rubric.
const (
	MaxRubricItems = 100
	MaxItemText    = 2000
	MaxHandPoints  = 1_000_000 * spec.Point
)

var errNotCoursework = fault.Conflict("not_coursework", "Only homework has rubrics and points by hand.")

// Criterion is what an item of a rubric says, and what it is worth.
type Criterion struct {
	Text   string     `json:"text" db:"text" doc:"Students see it where it applies to them."`
	Points spec.Score `json:"points" db:"points" doc:"On the problem's own scale. A deduction is negative."`
}

// RubricItem is one thing that a grader can say of a submission with one key.
type RubricItem struct {
	ID int64 `json:"id" db:"id"`
	Criterion
}

// Rubric is how a task is graded by hand. Its figures are on the problem's own scale.
type Rubric struct {
	Task       string       `json:"task"`
	HandPoints spec.Score   `json:"hand_points" doc:"What graders can give on top of the problem's full score."`
	OutOf      spec.Score   `json:"out_of" doc:"The two together."`
	MostByHand spec.Score   `json:"most_by_hand" doc:"hand_points, or out_of for a written answer."`
	Written    bool         `json:"written,omitempty" doc:"No judge scores it, so the part by hand is the whole mark."`
	Items      []RubricItem `json:"items"`
}

// InUse reports whether graders are offered a part by hand, and not a whole score.
func (r *Rubric) InUse() bool { return r.HandPoints > 0 || len(r.Items) > 0 }

func (r *Rubric) applied(parts *Parts) []RubricItem {
	return slices.DeleteFunc(append([]RubricItem{}, r.Items...), func(item RubricItem) bool { return !slices.Contains(parts.Items, item.ID) })
}

// sum gives a grade the score of its parts, and drops the items that the rubric no longer has.
func (r *Rubric) sum(grade *Grade) {
	parts := grade.Parts.V
	items := r.applied(parts)
	grade.Score, parts.Items = parts.HandScore, nil
	for _, item := range items {
		grade.Score, parts.Items = grade.Score+item.Points, append(parts.Items, item.ID)
	}
	grade.Score = min(grade.Score, r.MostByHand)
	if r.Written {
		grade.Score, grade.Verdict = max(0, grade.Score), spec.WrongAnswer
		if grade.Score == r.OutOf {
			grade.Verdict = spec.Accepted
		}
	}
}

// Rubric returns the rubric of one of a contest's tasks. Every task has one, which begins empty.
func (s *Service) Rubric(ctx context.Context, host *contest.Contest, task *contest.Task) (*Rubric, error) {
	target, err := s.contests.ProblemOf(ctx, task)
	if err != nil {
		return nil, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return nil, err
	}
	rubric := &Rubric{
		Task: task.Label, HandPoints: task.HandPoints, OutOf: revision.MaxScore() + task.HandPoints, MostByHand: task.HandPoints,
		Written: target.Kind.Traits().DecidedBy == spec.ByPerson, Items: []RubricItem{},
	}
	if rubric.Written {
		rubric.MostByHand = rubric.OutOf
	}
	return rubric, s.db.Select(ctx, &rubric.Items,
		"SELECT id, text, points FROM rubric_items WHERE contest_id = ? AND task_id = ? ORDER BY id", host.ID, task.ID)
}

func (s *Service) rubricFor(ctx context.Context, graded *submission.Submission) (*Rubric, error) {
	host, err := s.contests.ByID(ctx, graded.ContestID)
	if err != nil {
		return nil, err
	}
	return s.Rubric(ctx, host, host.TaskByID(graded.TaskID))
}

// changeRubric runs work on a task under its contest's lock, and then sums every grade that has parts anew.
func (s *Service) changeRubric(
	ctx context.Context, seat *contest.Seat, taskID int64, work func(context.Context, *contest.Edit, *contest.Task) error,
) error {
	_, err := s.contests.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		task := e.TaskByID(taskID)
		if task == nil {
			return fault.NotFound("task_not_found", "The task has been removed.")
		}
		if !e.Traits().Coursework {
			return errNotCoursework
		}
		if err := work(ctx, e, task); err != nil {
			return err
		}
		return s.sumAnew(ctx, e, task)
	})
	return err
}

func (s *Service) sumAnew(ctx context.Context, e *contest.Edit, task *contest.Task) error {
	rubric, err := s.Rubric(ctx, e.Contest, task)
	if err != nil {
		return err
	}
	released, err := s.Released(ctx, e.ID)
	if err != nil {
		return err
	}
	grades, err := s.gradesOfTask(ctx, e.ID, task.ID)
	for _, grade := range grades {
		if grade.Parts.V == nil {
			continue
		}
		old, oldItems := grade, len(grade.Parts.V.Items)
		rubric.sum(&grade)
		if grade == old && len(grade.Parts.V.Items) == oldItems {
			continue
		}
		err := s.db.Exec(ctx, "UPDATE grades SET score = ?, verdict = ?, parts = ? WHERE submission_id = ?",
			int64(grade.Score), int64(grade.Verdict), grade.Parts, grade.SubmissionID)
		if err != nil {
			return err
		}
		if released {
			entry, err := s.submissions.Overrule(ctx, grade.SubmissionID, grade.ruling())
			if err != nil {
				return err
			}
			e.Append(entry)
		}
	}
	return err
}

func (s *Service) gradesOfTask(ctx context.Context, contestID, taskID int64) (grades []Grade, err error) {
	err = s.db.Select(ctx, &grades, selectGrades+"JOIN "+submission.Rows+
		" s ON s.id = g.submission_id WHERE g.contest_id = ? AND s.task_id = ? ORDER BY g.submission_id", contestID, taskID)
	return grades, err
}

// SetHandPoints says how much graders can give on a task on top of its problem's full score. It cannot go beneath a
// whole score that has been given.
func (s *Service) SetHandPoints(ctx context.Context, seat *contest.Seat, taskID int64, points spec.Score) error {
	if points < 0 || points > MaxHandPoints {
		return fault.Invalid("invalid_score", "The score must be from 0 to %s.", MaxHandPoints)
	}
	return s.changeRubric(ctx, seat, taskID, func(ctx context.Context, e *contest.Edit, task *contest.Task) error {
		old, err := s.Rubric(ctx, e.Contest, task)
		if err != nil || old.HandPoints == points {
			return err
		}
		outOf := old.OutOf - old.HandPoints + points
		grades, err := s.gradesOfTask(ctx, e.ID, task.ID)
		if err != nil {
			return err
		}
		for _, grade := range grades {
			if grade.Parts.V == nil && grade.Score > outOf {
				return gradeAboveFull(grade.Score, outOf)
			}
		}
		task.HandPoints = points
		e.Record("rubric_changed", "", audit.WithOld(locale.Say("Gave task %s %s points by hand.", task.Label, points), old.HandPoints))
		return s.contests.SaveTask(ctx, e, task)
	})
}

func (c *Criterion) check() error {
	if c.Points < -MaxHandPoints || c.Points > MaxHandPoints {
		return fault.Invalid("invalid_score", "An item must be worth from %s to %s.", -MaxHandPoints, MaxHandPoints)
	}
	return cmp.Or(name.Required(locale.Say("The item's text"), c.Text), name.Prose(locale.Say("The item's text"), c.Text, MaxItemText))
}

// AddItem puts an item at the end of a task's rubric.
func (s *Service) AddItem(ctx context.Context, seat *contest.Seat, taskID int64, criterion Criterion) (item RubricItem, err error) {
	if err := criterion.check(); err != nil {
		return item, err
	}
	item.Criterion = criterion
	err = s.changeRubric(ctx, seat, taskID, func(ctx context.Context, e *contest.Edit, task *contest.Task) error {
		rubric, err := s.Rubric(ctx, e.Contest, task)
		if err != nil || len(rubric.Items) >= MaxRubricItems {
			return cmp.Or(err, fault.Conflict("too_many_rubric_items", "A rubric can have at most %d items.", MaxRubricItems))
		}
		e.Record("rubric_changed", "", locale.Say("Added to the rubric of task %s: %s (%s).", task.Label, criterion.Text, criterion.Points))
		item.ID, err = s.db.Insert(ctx, "INSERT INTO rubric_items (contest_id, task_id, points, text) VALUES (?, ?, ?, ?)",
			e.ID, task.ID, int64(criterion.Points), criterion.Text)
		return err
	})
	return item, err
}

// Item returns what an item of a task's rubric says.
func (s *Service) Item(ctx context.Context, seat *contest.Seat, taskID, id int64) (criterion Criterion, err error) {
	found, err := s.db.Find(ctx, &criterion, "SELECT text, points FROM rubric_items WHERE id = ? AND contest_id = ? AND task_id = ?",
		id, seat.ID, taskID)
	if !found {
		err = cmp.Or(err, fault.NotFound("rubric_item_not_found", "The rubric has no item %d.", id))
	}
	return criterion, err
}

// ChangeItem changes an item, and with it the mark of everyone to whom it applies.
func (s *Service) ChangeItem(ctx context.Context, seat *contest.Seat, taskID, id int64, criterion Criterion) error {
	if err := criterion.check(); err != nil {
		return err
	}
	return s.changeRubric(ctx, seat, taskID, func(ctx context.Context, e *contest.Edit, task *contest.Task) error {
		old, err := s.Item(ctx, seat, task.ID, id)
		if err != nil || old == criterion {
			return err
		}
		e.Record("rubric_changed", "", audit.WithChanges(locale.Say("Changed the rubric of task %s.", task.Label), old, criterion))
		return s.db.Exec(ctx, "UPDATE rubric_items SET points = ?, text = ? WHERE id = ?", int64(criterion.Points), criterion.Text, id)
	})
}

// RemoveItem takes an item out of a rubric, and out of every grade.
func (s *Service) RemoveItem(ctx context.Context, seat *contest.Seat, taskID, id int64) error {
	return s.changeRubric(ctx, seat, taskID, func(ctx context.Context, e *contest.Edit, task *contest.Task) error {
		old, err := s.Item(ctx, seat, task.ID, id)
		if err != nil {
			return err
		}
		e.Record("rubric_changed", "", locale.Say("Removed from the rubric of task %s: %s (%s).", task.Label, old.Text, old.Points))
		return s.db.Exec(ctx, "DELETE FROM rubric_items WHERE id = ?", id)
	})
}

// CopyRubric gives the copy of a task the rubric of its original.
func (s *Service) CopyRubric(ctx context.Context, copied course.CopiedTask) error {
	rubric, err := s.Rubric(ctx, copied.From, copied.Original)
	if err != nil || !rubric.InUse() {
		return err
	}
	for _, item := range rubric.Items {
		if _, err := s.AddItem(ctx, copied.Into, copied.Copy.ID, item.Criterion); err != nil {
			return err
		}
	}
	return s.SetHandPoints(ctx, copied.Into, copied.Copy.ID, rubric.HandPoints)
}
