package contest

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"podium/internal/core/problem"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxTasks bounds the tasks of one contest.
const MaxTasks = 1000

// Task is a problem placed in a contest.
type Task struct {
	ID        int64
	ProblemID int64
	TaskSettings
	// Borrowed says that the problem was placed by someone who could only read it, as any jury can a public one.
	Borrowed bool
	// HandPoints is what graders of homework can give on top of the problem's score. It is set with the task's rubric.
	HandPoints spec.Score
	labelKey   string
}

// storedTask is the document in a task's row.
type storedTask struct {
	TaskSettings
	Borrowed   bool       `json:"borrowed,omitempty"`
	HandPoints spec.Score `json:"hand_points,omitempty"`
}

// TaskSettings is what a jury chooses for a task. It is stored as it is, and is the API's form.
type TaskSettings struct {
	Label      string           `json:"label" required:"false" doc:"The next free letter by default."`
	Order      int              `json:"order,omitempty" minimum:"-1000000" maximum:"1000000" doc:"Lower comes first; equal ones stay in the order of adding."`
	Category   string           `json:"category,omitempty"`
	Color      string           `json:"color,omitempty" doc:"As #rrggbb."`
	Points     *event.Points    `json:"points,omitempty"`
	ReleasesAt *time.Time       `json:"releases_at,omitempty" doc:"The contest's start by default."`
	Held       bool             `json:"held,omitempty" doc:"Keeps the task unreleased, whatever the time."`
	Withdrawn  event.Withdrawal `json:"withdrawn,omitempty" doc:"keep or void: what becomes of the points of a task that is taken away."`
	Attempts   int              `json:"attempts,omitempty" minimum:"0" maximum:"100000" doc:"How many submissions each entrant may make; any number by default."`
	Requires   []string         `json:"requires,omitempty" maxItems:"100" doc:"The labels of the tasks that an entrant must solve before this one opens."`
	// SubmittingStopped refuses new submissions. JudgingStopped takes them and keeps them waiting.
	SubmittingStopped bool `json:"submitting_stopped,omitempty"`
	JudgingStopped    bool `json:"judging_stopped,omitempty"`
}

// ReleasedBy reports whether the task is open at a time to those who have started.
func (t *TaskSettings) ReleasedBy(now time.Time) bool {
	return !t.Held && (t.ReleasesAt == nil || !now.Before(*t.ReleasesAt))
}

var colorPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// balloonColors are given to tasks in turn. They are ones that balloons come in.
var balloonColors = []string{
	"#e5484d",
	"#3e63dd",
	"#f5d90a",
	"#30a46c",
	"#f76b15",
	"#8e4ec6",
	"#00a2c7",
	"#e93d82",
	"#99d52a",
	"#ad7f58",
	"#ffffff",
	"#1c2024",
	"#8b8d98",
}

func (s *Service) loadTasks(ctx context.Context, contest *Contest) error {
	var rows []struct {
		ID        int64               `db:"id"`
		ProblemID int64               `db:"problem_id"`
		LabelKey  string              `db:"label_key"`
		Settings  db.JSON[storedTask] `db:"settings"`
	}
	err := s.db.Select(ctx, &rows, "SELECT id, problem_id, label_key, settings FROM tasks WHERE contest_id = ?", contest.ID)
	for _, row := range rows {
		kept := row.Settings.V
		contest.Tasks = append(contest.Tasks, &Task{row.ID, row.ProblemID, kept.TaskSettings, kept.Borrowed, kept.HandPoints, row.LabelKey})
	}
	slices.SortFunc(contest.Tasks, CompareTasks)
	return err
}

// AddTask places a problem in a contest.
func (s *Service) AddTask(ctx context.Context, seat *Seat, placed *problem.Problem, settings TaskSettings) (*Task, error) {
	return s.addTask(ctx, seat, placed, settings, !placed.EditableBy(seat.User))
}

// CopyTask places the problem of another contest's task, and entrusts as much of it as that did.
func (s *Service) CopyTask(ctx context.Context, seat *Seat, original *Task, settings TaskSettings) (*Task, error) {
	placed, err := s.ProblemOf(ctx, original)
	if err != nil {
		return nil, err
	}
	return s.addTask(ctx, seat, placed, settings, original.Borrowed)
}

func (s *Service) addTask(
	ctx context.Context, seat *Seat, placed *problem.Problem, settings TaskSettings, borrowed bool,
) (task *Task, err error) {
	_, err = s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		if len(e.Tasks) >= MaxTasks {
			return fault.Conflict("too_many_tasks", "A contest can have at most %d tasks.", MaxTasks)
		}
		task = &Task{ProblemID: placed.ID, TaskSettings: settings, Borrowed: borrowed}
		task.Label = cmp.Or(task.Label, e.freeLabel())
		if task.Category == "" && placed.Kind.Traits().Sends == spec.SendsFlag && len(placed.Tags) > 0 {
			task.Category = placed.Tags[0]
		}
		if task.Color == "" && colorPattern.MatchString(placed.Color) {
			task.Color = placed.Color
		} else if task.Color == "" && e.Traits().Balloons {
			task.Color = balloonColors[len(e.Tasks)%len(balloonColors)]
		}
		if err := e.normalizeTask(task); err != nil {
			return err
		}
		task.ID, err = s.db.Insert(ctx,
			"INSERT INTO tasks (contest_id, problem_id, label_key, is_judging_stopped, settings) VALUES (?, ?, ?, FALSE, '{}')", e.ID, placed.ID,
			task.labelKey)
		if err != nil {
			return err
		}
		e.Tasks = append(e.Tasks, task)
		e.Record("task_added", "", locale.Say("Added task %s, which is the problem %s.", task.Label, placed.Slug))
		return s.SaveTask(ctx, e, task)
	})
	return task, err
}

// freeLabel returns the first of A to Z, then AA and so on, that no task has.
func (c *Contest) freeLabel() string {
	for number := 1; ; number++ {
		label := ""
		for rest := number; rest > 0; rest = (rest - 1) / 26 {
			label = string(rune('A'+(rest-1)%26)) + label
		}
		if c.Task(label) == nil {
			return label
		}
	}
}

// UpdateTask stores what apply does to a task. Stopping it or withdrawing it needs a reason.
func (s *Service) UpdateTask(
	ctx context.Context, seat *Seat, label, reason string, apply func(*TaskSettings) error,
) (task *Task, err error) {
	_, err = s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		task = e.Task(label)
		if task == nil {
			return taskNotFound(label)
		}
		old, before := task.TaskSettings, audit.Snapshot(task.TaskSettings)
		if err := cmp.Or(apply(&task.TaskSettings), e.normalizeTask(task)); err != nil {
			return err
		}
		corrects := (task.SubmittingStopped && !old.SubmittingStopped) || (task.JudgingStopped && !old.JudgingStopped) ||
			(task.Withdrawn != "" && task.Withdrawn != old.Withdrawn)
		if err := audit.RequireReason(reason); corrects && err != nil {
			return err
		}
		changes := audit.Changes(before, audit.Snapshot(task.TaskSettings))
		if len(changes) == 0 {
			return nil
		}
		e.Record("task_changed", reason, locale.Say("Changed task %s: %s.", old.Label, strings.Join(changes, ", ")))
		if task.Label != old.Label {
			if err := s.relabel(ctx, e, old.Label, task.Label); err != nil {
				return err
			}
		}
		return s.SaveTask(ctx, e, task)
	})
	return task, err
}

// RemoveTask takes out a task that nobody has submitted to. Any other can only be withdrawn.
func (s *Service) RemoveTask(ctx context.Context, seat *Seat, label string) error {
	_, err := s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		task := e.Task(label)
		if task == nil {
			return taskNotFound(label)
		}
		if used, err := s.ask.HasSubmissions(ctx, e.ID, task.ID); err != nil {
			return err
		} else if used {
			return fault.Conflict("task_in_use", "Task %s has submissions, so it cannot be removed. Withdraw it instead.", task.Label)
		}
		e.Tasks = slices.DeleteFunc(e.Tasks, func(other *Task) bool { return other == task })
		e.Append(event.SetTask(e.Now, task.ID, event.Task{Label: task.Label, Removed: true}))
		e.Record("task_removed", "", locale.Say("Removed task %s.", task.Label))
		if err := s.relabel(ctx, e, task.Label); err != nil {
			return err
		}
		return s.db.Exec(ctx, "DELETE FROM tasks WHERE id = ?", task.ID)
	})
	return err
}

func (c *Contest) normalizeTask(task *Task) error {
	if err := cmp.Or(name.CheckSlug(locale.Say("The label"), task.Label), name.Line(locale.Say("The category"), &task.Category)); err != nil {
		return err
	}
	if other := c.Task(task.Label); other != nil && other != task {
		return fault.Conflict("label_taken", "The contest already has a task %s. Choose another label.", other.Label)
	}
	task.labelKey, task.ReleasesAt = name.Key(task.Label), storedIfSet(task.ReleasesAt)
	if err := cmp.Or(checkTimes(task.ReleasesAt), c.normalizeRequires(task)); err != nil {
		return err
	}
	switch {
	case task.Color != "" && !colorPattern.MatchString(task.Color):
		return fault.Invalid("invalid_color", "%q is not a colour. Write it like #ff8800.", task.Color)
	case task.Withdrawn != "" && task.Withdrawn != event.KeepPoints && task.Withdrawn != event.VoidPoints:
		return fault.Invalid("invalid_withdrawal", "%q is not a way to withdraw a task. Use keep or void.", task.Withdrawn)
	case task.Points != nil:
		return score.ValidatePoints(*task.Points)
	}
	return nil
}

// SaveTask writes a task's row and its ledger entry.
func (s *Service) SaveTask(ctx context.Context, e *Edit, task *Task) error {
	entry, err := s.TaskEntry(ctx, task)
	if err != nil {
		return err
	}
	e.Append(event.SetTask(e.Now, task.ID, entry))
	return s.db.Exec(ctx, "UPDATE tasks SET label_key = ?, is_judging_stopped = ?, settings = ? WHERE id = ?",
		task.labelKey, task.JudgingStopped, db.AsJSON(storedTask{task.TaskSettings, task.Borrowed, task.HandPoints}), task.ID)
}

// TaskEntry returns a task as the ledger records it.
func (s *Service) TaskEntry(ctx context.Context, task *Task) (event.Task, error) {
	placed, err := s.ProblemOf(ctx, task)
	if err != nil {
		return event.Task{}, err
	}
	revision, err := s.problems.Revision(ctx, placed.RevisionID)
	if err != nil {
		return event.Task{}, err
	}
	return event.Task{
		Label: task.Label, Title: placed.Title, Order: task.Order, Category: task.Category, Color: task.Color, Points: task.Points,
		FullScore: revision.MaxScore(), HandPoints: task.HandPoints, ReleasesAt: task.ReleasesAt, Held: task.Held, Withdrawn: task.Withdrawn,
	}, nil
}

// CompareTasks gives the order in which a contest lists its tasks.
func CompareTasks(a, b *Task) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
}
