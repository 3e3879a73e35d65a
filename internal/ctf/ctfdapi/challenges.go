package ctfdapi

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/tasklist"
	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/markup"
)

// open returns a task that takes a flag, if the caller may read it.
func (s *Service) open(ctx context.Context, seat *contest.Seat, id int64) (*contest.Task, *problem.Problem, error) {
	task := seat.TaskByID(id)
	if task == nil || !seat.Sees(task) {
		return nil, nil, errNotFound
	}
	task, placed, err := s.tasks.Open(ctx, seat, task.Label)
	if err == nil && !placed.Kind.Traits().TakesFlag() {
		err = errNotFound
	}
	return task, placed, err
}

// Problem returns that of a challenge whose files the caller may download.
func (s *Service) Problem(ctx context.Context, seat *contest.Seat, id int64) (*problem.Problem, error) {
	_, placed, err := s.open(ctx, seat, id)
	return placed, err
}

func curveOf(task *contest.Task) event.Points {
	if task.Points == nil {
		return score.DefaultPoints()
	}
	return *task.Points
}

func summary(task tasklist.Standing) Object {
	kind := "dynamic"
	if curveOf(task.Task).Curve == event.Static {
		kind = "standard"
	}
	return Object{
		"id": task.ID, "type": kind, "name": task.Problem.Title, "value": task.Value, "position": task.Order, "solves": task.Solves,
		"solved_by_me": task.Own.Solved, "category": task.Category, "module_id": nil,
	}
}

// Challenges lists those that the caller can open. Like CTFd, it leaves out any that are locked to them. A problem's tags are
// for the archive, and in a contest they would be hints.
func (s *Service) Challenges(ctx context.Context, seat *contest.Seat) (Reply, error) {
	tasks, err := s.tasks.List(ctx, seat)
	list := []Object{}
	for _, task := range tasks {
		if !task.Locked && task.Problem.Kind.Traits().TakesFlag() {
			list = append(list, with(summary(task), Object{"tags": []Object{}, "template": "", "script": ""}))
		}
	}
	return reply(list), err
}

// Challenge returns one with its text, files and hints.
func (s *Service) Challenge(ctx context.Context, seat *contest.Seat, id int64) (Reply, error) {
	task, placed, err := s.open(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	}
	standing, err := s.standing(ctx, seat, id)
	if err != nil {
		return Reply{}, err
	}
	briefing, err := s.challenges.Briefing(ctx, seat, task)
	if err != nil {
		return Reply{}, err
	}
	files, hints, attempts, logic := []string{}, []Object{}, 0, "any"
	for _, file := range placed.Listed() {
		address, err := s.fileAddress(ctx, seat, id, file.Name)
		if err != nil {
			return Reply{}, err
		}
		files = append(files, address)
	}
	for _, hint := range briefing.Hints {
		hints = append(hints, hintObject(task, hint))
	}
	if briefing.AttemptsLeft != nil {
		attempts = task.Attempts - *briefing.AttemptsLeft
	}
	if briefing.Parts != nil {
		logic = "all"
	}
	detail, text := summary(standing), briefing.Fill(placed.Statement().Markdown)
	return reply(with(with(detail, curveObject(curveOf(task))), Object{
		"description": text, "view": render(seat, task, text), "attribution": orNull(placed.Source),
		"connection_info": orNull(cmp.Or(briefing.Connection, briefing.Instance.FirstAddress())),
		"state":           "visible", "max_attempts": task.Attempts, "attempts": attempts, "logic": logic,
		"files": files, "hints": hints, "tags": []string{}, "next_id": nil, "scheduled_at": nil, "rating": nil, "ratings": nil,
		"solution_id": nil, "solution_state": "hidden",
		"type_data": Object{"id": detail["type"], "name": detail["type"], "templates": Object{}, "scripts": Object{}},
	})), nil
}

func (s *Service) standing(ctx context.Context, seat *contest.Seat, id int64) (tasklist.Standing, error) {
	tasks, err := s.tasks.List(ctx, seat)
	if i := slices.IndexFunc(tasks, func(task tasklist.Standing) bool { return task.ID == id }); i >= 0 {
		return tasks[i], err
	}
	return tasklist.Standing{}, cmp.Or(err, errNotFound)
}

func curveObject(points event.Points) Object {
	function := string(points.Curve)
	switch points.Curve {
	case event.Static:
		return Object{"function": function, "initial": nil, "minimum": nil, "decay": nil}
	case event.Parabolic:
		function = "logarithmic"
	}
	return Object{"function": function, "initial": points.Initial, "minimum": points.Minimum, "decay": points.Decay}
}

// FileKey names an attachment in the ticket for it.
func FileKey(contestSlug, challengeID, fileName string) string {
	return contestSlug + "/" + challengeID + "/" + fileName
}

func filePath(seat *contest.Seat, id int64, fileName string) string {
	return (&url.URL{Path: "/files/" + FileKey(seat.Slug, fmt.Sprint(id), fileName)}).EscapedPath()
}

// fileAddress carries a ticket, as in CTFd, since many tools send no token for a file.
func (s *Service) fileAddress(ctx context.Context, seat *contest.Seat, id int64, fileName string) (string, error) {
	if seat.User == nil {
		return filePath(seat, id, fileName), nil
	}
	ticket, err := s.accounts.Ticket(ctx, seat.User, FileKey(seat.Slug, fmt.Sprint(id), fileName))
	return filePath(seat, id, fileName) + "?token=" + ticket, err
}

func render(seat *contest.Seat, task *contest.Task, markdown string) string {
	return string(markup.Render(markdown, func(fileName string) string { return filePath(seat, task.ID, fileName) }))
}

// Solves lists who has solved a challenge, as the public may know it.
func (s *Service) Solves(ctx context.Context, seat *contest.Seat, id int64) (Reply, error) {
	task := seat.TaskByID(id)
	if task == nil || !seat.Sees(task) {
		return Reply{}, errNotFound
	}
	solves, err := s.challenges.Solvers(ctx, seat, board.Public, task.Label)
	list := make([]Object, len(solves))
	for i, solve := range solves {
		list[i] = Object{"account_id": solve.Entrant, "name": solve.Name, "date": date(solve.At), "account_url": accountURL(seat, solve.Entrant)}
	}
	return reply(list), err
}

func accountURL(seat *contest.Seat, entrantID int64) string {
	return fmt.Sprintf("/contests/%s/entrants/%d", seat.Slug, entrantID)
}
