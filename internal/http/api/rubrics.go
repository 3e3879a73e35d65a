package api

import (
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/teaching/grading"
)

func init() {
	const rubric = "/contests/{contest}/tasks/{label}/rubric"
	subject(func(a *api) {
		handle(a, "GET "+rubric, route.Observer, "Read how a task is graded by hand", func(c *route.Call, _ *nothing) (*grading.Rubric, error) {
			task, err := c.Seat.OpenTask(c.Path("label"))
			if err != nil {
				return nil, err
			}
			return a.Grading.Rubric(c, c.Seat.Contest, task)
		})
		handlePatch(a, "PATCH "+rubric, route.Judge, "Change what graders can give on top of the judge", a.readHandPoints,
			func(c *route.Call, body handPointsBody) error {
				return onTask(c, func(id int64) error { return a.Grading.SetHandPoints(c, c.Seat, id, body.HandPoints) })
			})
		handleBody(a, "POST "+rubric+"/items", route.Grader, "Add an item to a rubric", a.addRubricItem, onlyOnce)
		handlePatch(a, "PATCH "+rubric+"/items/{id}", route.Grader, "Change an item, and every mark that has it", a.readRubricItem,
			func(c *route.Call, criterion grading.Criterion) error {
				return onTask(c, func(id int64) error { return a.Grading.ChangeItem(c, c.Seat, id, c.ID("id"), criterion) })
			})
		handle(a, "DELETE "+rubric+"/items/{id}", route.Grader, "Take an item out of a rubric and of every mark",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, onTask(c, func(id int64) error { return a.Grading.RemoveItem(c, c.Seat, id, c.ID("id")) })
			})
		handleBody(a, "POST /contests/{contest}/tasks/{label}/grading-turn", route.Grader,
			"Be handed an ungraded submission that no other grader has", a.takeGradingTurn)
	})
}

// onTask runs work with the id of the path's task.
func onTask(c *route.Call, work func(taskID int64) error) error {
	task, err := c.Seat.OpenTask(c.Path("label"))
	if err != nil {
		return err
	}
	return work(task.ID)
}

type handPointsBody struct {
	HandPoints spec.Score `json:"hand_points,omitempty" doc:"On the problem's own scale."`
}

func (a *api) readHandPoints(c *route.Call) (handPointsBody, error) {
	// The caller's seat is from before the lock.
	seat, err := a.Contests.SeatByID(c, c.Seat.ID, c.User)
	if err != nil {
		return handPointsBody{}, err
	}
	task, err := seat.OpenTask(c.Path("label"))
	if err != nil {
		return handPointsBody{}, err
	}
	return handPointsBody{task.HandPoints}, nil
}

func (a *api) addRubricItem(c *route.Call, criterion grading.Criterion) (item grading.RubricItem, err error) {
	err = onTask(c, func(id int64) error {
		item, err = a.Grading.AddItem(c, c.Seat, id, criterion)
		return err
	})
	return item, err
}

func (a *api) readRubricItem(c *route.Call) (criterion grading.Criterion, err error) {
	err = onTask(c, func(id int64) error {
		criterion, err = a.Grading.Item(c, c.Seat, id, c.ID("id"))
		return err
	})
	return criterion, err
}

type gradingTurnBody struct {
	Group string `json:"group,omitempty" doc:"Only of this section."`
	After int64  `json:"after,omitempty" doc:"The entrant after whose row to look first."`
}

type gradingTurn struct {
	Submission int64 `json:"submission,omitempty" doc:"Left out if none is free."`
}

func (a *api) takeGradingTurn(c *route.Call, body gradingTurnBody) (turn gradingTurn, err error) {
	task, err := c.Seat.OpenTask(c.Path("label"))
	if err == nil {
		turn.Submission, err = a.Grading.Next(c, c.Seat, task.Label, body.Group, body.After)
	}
	return turn, err
}
