package draft

import (
	"slices"

	"podium/internal/model/spec"
)

// orderSubtasks moves each subtask after those that it requires, and otherwise keeps their order.
// It leaves a circle for validation to refuse.
func (d *Draft) orderSubtasks() {
	waiting := d.Revision.Subtasks
	if len(waiting) > spec.MaxSubtasks {
		return
	}
	var ordered []spec.Subtask
	placed := map[string]bool{}
	for len(waiting) > 0 {
		next := max(0, slices.IndexFunc(waiting, func(s spec.Subtask) bool {
			return !slices.ContainsFunc(s.Requires, func(name string) bool { return !placed[name] })
		}))
		ordered, placed[waiting[next].Name] = append(ordered, waiting[next]), true
		waiting = slices.Delete(waiting, next, next+1)
	}
	d.Revision.Subtasks = ordered
}
