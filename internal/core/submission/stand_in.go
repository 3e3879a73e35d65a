package submission

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// HandInFor stores what a teacher sends as a student's submission, past their limits and a stop of the task. With onTime it
// counts as received by the student's due time.
func (s *Service) HandInFor(
	ctx context.Context, teacher *contest.Seat, userName string, request Request, onTime bool,
) (*Submission, error) {
	if !teacher.Traits().Coursework {
		return nil, fault.Conflict("not_homework", "Only homework can be handed in for somebody else.")
	}
	student, err := s.contests.SeatOfEntrant(ctx, teacher.Contest, userName)
	if err != nil {
		return nil, err
	}
	retry, err := newRetry(teacher.User.ID, request, teacher.ID, student.User.ID, onTime)
	if err != nil {
		return nil, err
	}
	clock := student.Clock(student.Entrant)
	if last := time.UnixMicro(clock.Deadline()).Add(-time.Second); onTime && request.ReceivedAt.After(last) {
		request.ReceivedAt = last
	}
	// The teacher's address would look like one from which the student has worked.
	request.Address = ""
	return s.once(ctx, retry, func() (*Submission, error) {
		task, target, err := s.tasks.Open(ctx, teacher, request.Task)
		if err != nil {
			return nil, err
		}
		if time.Now().UnixMicro() < clock.Start || !task.ReleasedBy(time.Now()) || task.Withdrawn != "" || target.Kind.Traits().TakesFlag() {
			return nil, fault.Conflict("task_closed", "Task %s is not open for submissions.", task.Label)
		}
		if !clock.InTime(request.ReceivedAt) {
			err := fault.Caution(ctx, "handed_in_too_late", "This comes after the end, so it counts only if %s is given more time.",
				student.Entrant.Name)
			if err != nil {
				return nil, err
			}
		}
		d := &draft{Submission: newSubmission(student.User, target, request), seat: student, task: task, retry: retry, standIn: teacher.User}
		d.Purpose, d.ContestID, d.TaskID, d.HandedInBy = ForContest, teacher.ID, task.ID, teacher.User.ID
		if err := s.takeContent(ctx, d, target, request); err != nil {
			return nil, err
		}
		return d.Submission, s.storeOnBoard(ctx, d)
	})
}

// noteStandIn records who has handed a stored draft in, unless that was its own author.
func (s *Service) noteStandIn(ctx context.Context, d *draft) error {
	if d.standIn == nil {
		return nil
	}
	if err := s.db.Exec(ctx, "UPDATE submissions SET handed_in_by = ? WHERE id = ?", d.HandedInBy, d.ID); err != nil {
		return err
	}
	return s.audit.Record(ctx, d.ContestID, d.standIn, audit.Action{
		Code: "handed_in_for", Description: locale.Say("Handed in submission %s for %s, as of %s.", d.ID, d.seat.User.Name,
			d.ReceivedAt.UTC().Format(time.RFC3339)),
	})
}
