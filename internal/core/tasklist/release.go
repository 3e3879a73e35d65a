package tasklist

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/text/fault"
)

// Wave is tasks that open together.
type Wave struct {
	Labels []string   `json:"labels" maxItems:"1000"`
	At     *time.Time `json:"at,omitempty" doc:"Now by default."`
}

// Release lets go of a wave's tasks, all or none, and returns their labels. One that is open already stays so.
func (s *Service) Release(ctx context.Context, seat *contest.Seat, wave Wave) (released []string, err error) {
	if len(wave.Labels) == 0 {
		return nil, fault.Invalid("no_tasks", "Choose the tasks to release.")
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		released = nil
		for _, label := range wave.Labels {
			task, err := s.contests.UpdateTask(ctx, seat, label, "", func(task *contest.TaskSettings) error {
				if !task.ReleasedBy(time.Now()) || !seat.Begun(time.Now()) {
					task.Held, task.ReleasesAt = false, wave.At
				}
				return nil
			})
			if err != nil {
				return err
			}
			released = append(released, task.Label)
		}
		return nil
	})
	return released, err
}
