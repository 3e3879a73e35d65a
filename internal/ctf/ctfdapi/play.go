package ctfdapi

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/ctf/challenge"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/markup"
)

// Attempt sends the request's flag to a challenge. Its messages are CTFd's, in English, since bots read them.
func (s *Service) Attempt(ctx context.Context, seat *contest.Seat, id int64, request submission.Request) (Reply, error) {
	task, _, err := s.open(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	}
	before, err := s.standing(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	}
	request.Task = task.Label
	stored, err := s.submissions.Submit(ctx, seat, request)
	if err != nil {
		return Reply{}, err
	}
	result, err := s.submissions.Receipt(ctx, seat, stored)
	status, message := "incorrect", "Incorrect"
	switch {
	case result.Verdict == nil:
		status, message = "received", "Received, but the result is not shown yet"
	case *result.Verdict == spec.Accepted:
		status, message = "correct", "Correct"
	case result.Part:
		status, message = "partial", "Correct but more flags are required"
	}
	if before.Own.Solved {
		status, message = "already_solved", message+" but you already solved this"
	} else if result.Expired {
		message += " but the contest has ended"
	}
	return reply(Object{"status": status, "message": message}), err
}

// hintsPerTask spaces the ids of tasks, since CTFd's ids of hints are unique in the whole site.
const hintsPerTask = spec.MaxHintID + 1

func hintObject(task *contest.Task, hint challenge.Hint) Object {
	object := Object{"id": task.ID*hintsPerTask + hint.ID, "title": orNull(hint.Title), "cost": hint.Cost}
	if hint.Open {
		object["content"] = hint.Markdown
	}
	return object
}

func (s *Service) hint(ctx context.Context, seat *contest.Seat, id int64) (*contest.Task, challenge.Hint, error) {
	task, _, err := s.open(ctx, seat, id/hintsPerTask)
	if err != nil {
		return nil, challenge.Hint{}, err
	}
	hint, err := s.challenges.Hint(ctx, seat, task, challenge.ByID(id%hintsPerTask))
	return task, hint, cmp.Or(err, hint.RefuseIfWaiting())
}

// Hint returns one, with its text if it is open to the caller.
func (s *Service) Hint(ctx context.Context, seat *contest.Seat, id int64) (Reply, error) {
	task, hint, err := s.hint(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	}
	object := with(hintObject(task, hint), Object{"type": "standard", "challenge": task.ID, "challenge_id": task.ID})
	if hint.Open {
		object["html"] = render(seat, task, hint.Markdown)
	}
	return reply(object), nil
}

// Unlock buys a hint for the caller's entrant. The kind is what CTFd calls the type of the target.
func (s *Service) Unlock(ctx context.Context, seat *contest.Seat, kind string, id int64) (Reply, error) {
	if kind != "hints" {
		return Reply{}, fault.Invalid("unknown_target", "Only hints can be unlocked.")
	}
	task, hint, err := s.hint(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	} else if hint.Bought {
		return Reply{}, fault.Invalid("already_unlocked", "You have already unlocked this hint.")
	}
	_, err = s.challenges.BuyHint(ctx, seat, task.Label, challenge.ByID(hint.ID), &hint.Cost)
	return reply(with(owner(seat, seat.EntrantID()), Object{"id": id, "target": id, "type": kind, "date": date(time.Now())})), err
}

// Notifications lists, oldest first, what the jury has said to everyone or to the caller since an id.
func (s *Service) Notifications(ctx context.Context, seat *contest.Seat, since int64) ([]Object, error) {
	messages, err := s.clarifications.Messages(ctx, seat)
	list := []Object{}
	for _, message := range messages {
		if message.IsQuestion || message.ID <= since {
			continue
		}
		title := seat.Title
		if task := seat.TaskByID(message.TaskID); task != nil && seat.Sees(task) {
			placed, err := s.contests.ProblemOf(ctx, task)
			if err != nil {
				return nil, err
			}
			title = placed.Title
		}
		list = append(list, Object{
			"id": message.ID, "title": title, "content": message.Text, "html": markup.Render(message.Text, nil), "date": date(message.At.Time),
			"user_id": nil, "team_id": nil, "user": nil, "team": nil,
		})
	}
	return list, err
}

// Notification returns one of those.
func (s *Service) Notification(ctx context.Context, seat *contest.Seat, id int64) (Reply, error) {
	later, err := s.Notifications(ctx, seat, id-1)
	if i := slices.IndexFunc(later, func(one Object) bool { return one["id"] == id }); i >= 0 {
		return reply(later[i]), err
	}
	return Reply{}, cmp.Or(err, errNotFound)
}
