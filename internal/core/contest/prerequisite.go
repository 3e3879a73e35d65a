package contest

import (
	"context"
	"slices"

	"podium/internal/text/fault"
)

// normalizeRequires spells a task's prerequisites as their labels are, and refuses those that could
// never be met.
func (c *Contest) normalizeRequires(task *Task) error {
	var labels []string
	for _, label := range task.Requires {
		needed := c.Task(label)
		if needed == nil {
			return fault.Invalid("unknown_prerequisite", "The contest has no task %s, so it cannot be a prerequisite.", label)
		}
		if c.leadsTo(needed, task, map[*Task]bool{}) {
			return fault.Invalid("circular_prerequisite", "Task %s cannot wait for %s, since it would wait for itself.", task.Label, needed.Label)
		}
		if !slices.Contains(labels, needed.Label) {
			labels = append(labels, needed.Label)
		}
	}
	task.Requires = labels
	return nil
}

// leadsTo reports whether from is the goal, or requires it at any depth.
func (c *Contest) leadsTo(from, goal *Task, seen map[*Task]bool) bool {
	if from == goal || from == nil || seen[from] {
		return from == goal
	}
	seen[from] = true
	return slices.ContainsFunc(from.Requires, func(label string) bool { return c.leadsTo(c.Task(label), goal, seen) })
}

// relabel follows a task's new label in the prerequisites of the others, or with none drops it there.
func (s *Service) relabel(ctx context.Context, e *Edit, old string, replacement ...string) error {
	for _, task := range e.Tasks {
		if i := slices.Index(task.Requires, old); i >= 0 {
			task.Requires = slices.Replace(task.Requires, i, i+1, replacement...)
			if err := s.SaveTask(ctx, e, task); err != nil {
				return err
			}
		}
	}
	return nil
}
