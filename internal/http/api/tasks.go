package api

import (
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/teaching/quiz"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/tasks", route.Judge, "Place a problem in a contest", a.addTask, onlyOnce)
		handle(a, "GET /contests/{contest}/tasks", route.Reader|route.HandIn, "List the tasks, as the caller may see them", a.listTasks)
		handle(a, "GET /contests/{contest}/tasks/{label}", route.Reader|route.HandIn, "Read a task's statement", a.readTask)
		handleBody(a, "PATCH /contests/{contest}/tasks/{label}", route.Judge, "Change, release, stop or withdraw a task", a.updateTask)
		handleBody(a, "POST /contests/{contest}/tasks/release", route.Judge, "Release several tasks together, now or at a time",
			func(c *route.Call, wave tasklist.Wave) (_ tasklist.Wave, err error) {
				wave.Labels, err = a.Tasks.Release(c, c.Seat, wave)
				return wave, err
			})
		handle(a, "DELETE /contests/{contest}/tasks/{label}", route.Judge, "Remove a task that has no submissions",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Contests.RemoveTask(c, c.Seat, c.Path("label"))
			})
		stream(a, "GET /contests/{contest}/tasks/{label}/files/{name...}", route.Reader|route.HandIn,
			"Download an attachment, a PDF statement or a sample", "*/*", func(c *route.Call) error {
				_, placed, err := a.Tasks.Open(c, c.Seat, c.Path("label"))
				if err != nil {
					return err
				}
				return a.serveProblemFile(c, placed)
			})
	})
}

type addTaskBody struct {
	Problem string `json:"problem" doc:"The slug of a problem that the caller may read."`
	contest.TaskSettings
}

func (a *api) addTask(c *route.Call, body addTaskBody) (contest.TaskSettings, error) {
	placed, err := a.Problems.Open(c, c.User, body.Problem)
	if err != nil {
		return contest.TaskSettings{}, err
	}
	return taskSettings(a.Contests.AddTask(c, c.Seat, placed, body.TaskSettings))
}

type updateTaskBody struct {
	contest.TaskSettings
	Reason string `json:"reason" doc:"Needed to stop or withdraw the task."`
}

func (a *api) updateTask(c *route.Call, body patch[updateTaskBody]) (contest.TaskSettings, error) {
	return taskSettings(a.Contests.UpdateTask(c, c.Seat, c.Path("label"), body.reason(), func(settings *contest.TaskSettings) error {
		return merge(body, settings, contest.TaskSettings{})
	}))
}

func taskSettings(task *contest.Task, err error) (contest.TaskSettings, error) {
	if err != nil {
		return contest.TaskSettings{}, err
	}
	return task.TaskSettings, nil
}

type taskSummary struct {
	Label    string     `json:"label"`
	Title    string     `json:"title"`
	Kind     spec.Kind  `json:"kind"`
	Category string     `json:"category,omitempty"`
	Color    string     `json:"color,omitempty"`
	Points   spec.Score `json:"points" doc:"What the task is worth now; 0 under icpc."`
	Solves   int        `json:"solves"`
	Solved   bool       `json:"solved,omitempty" doc:"By the caller's entrant."`
	Locked   bool       `json:"locked,omitempty" doc:"The caller's entrant has prerequisites to solve first."`
	Missing  []string   `json:"missing,omitempty" doc:"The labels of those that are released."`
	// The rest is for the jury.
	Problem  string                `json:"problem,omitempty"`
	Settings *contest.TaskSettings `json:"settings,omitempty"`
}

type taskList struct {
	Tasks []taskSummary `json:"tasks"`
}

func (a *api) listTasks(c *route.Call, _ *nothing) (taskList, error) {
	tasks, err := a.Tasks.List(c, c.Seat)
	return taskList{each(tasks, func(task tasklist.Standing) taskSummary {
		summary := taskSummary{
			Label: task.Label, Title: task.Problem.Title, Kind: task.Problem.Kind, Category: task.Category, Color: task.Color,
			Points: task.Value, Solves: task.Solves, Solved: task.Own.Solved, Locked: task.Locked, Missing: task.Missing,
		}
		if c.Seat.Observes() {
			summary.Problem, summary.Settings = task.Problem.Slug, &task.TaskSettings
		}
		return summary
	})}, err
}

type taskReply struct {
	Label string `json:"label"`
	problem.Sheet
	*challenge.Briefing
	Questions []quiz.Asked `json:"questions,omitempty" doc:"Those of a quiz that the caller is asked."`
}

func (a *api) readTask(c *route.Call, _ *nothing) (taskReply, error) {
	task, placed, err := a.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return taskReply{}, err
	}
	sheet, err := a.Problems.Sheet(c, placed)
	if err != nil {
		return taskReply{}, err
	}
	questions, err := a.Quizzes.Paper(c, c.User, c.Seat, task, placed)
	if err != nil {
		return taskReply{}, err
	}
	briefing, err := a.Challenges.Briefing(c, c.Seat, task)
	sheet.Statements = slices.Clone(sheet.Statements)
	for i, statement := range sheet.Statements {
		sheet.Statements[i].Markdown = briefing.Fill(statement.Markdown)
	}
	return taskReply{task.Label, sheet, briefing, questions}, err
}
