package instance

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// privilegeKey names all that decides which code runs with privileges, or is empty for a service that needs none. Such
// code is root on the engine's host, so leave for one image does not pass to another build of it, or to another command.
func privilegeKey(service *spec.Service) string {
	var privileged []spec.Container
	for _, c := range service.Containers() {
		if c.NeedsPrivileges() {
			c.MemoryMB, c.CPUs, c.Processes, c.Listener, c.MorePorts = 0, 0, 0, spec.Listener{}, nil
			privileged = append(privileged, c)
		}
	}
	if privileged == nil {
		return ""
	}
	return spec.Digest([]any{privileged, service.FlagFile})
}

func (s *Service) isAllowed(ctx context.Context, service *spec.Service) (bool, error) {
	key := privilegeKey(service)
	if key == "" {
		return true, nil
	}
	return s.grants.Get(ctx, key)
}

// Allow gives a task's service the privileges that it asks for, or takes them back, which stops its instances. Only an
// administrator may. If seen is not empty, a service that has changed since it had that key is refused.
func (s *Service) Allow(ctx context.Context, seat *contest.Seat, label, seen string, allowed bool) error {
	if !seat.User.IsAdmin() {
		return fault.Forbidden("not_admin", "Only an administrator can do that.")
	}
	task, challenge, err := s.open(ctx, seat, label)
	if err != nil {
		return err
	}
	key := privilegeKey(challenge.Service)
	if key == "" || seen != "" && seen != key {
		return fault.Conflict("service_changed", "The service has changed, or needs no privileges. Look at it again.")
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		_, err := s.grants.Update(ctx, key, func(stored *bool) error {
			*stored = allowed
			return nil
		})
		if err != nil {
			return err
		}
		s.wake(ctx)
		if !allowed {
			return s.record(ctx, seat, "privileges_withdrawn", locale.Say("Took back the privileges of the service of %s.", task.Label))
		}
		return s.record(ctx, seat, "privileges_allowed", locale.Say("Allowed privileges for the service of %s.", task.Label))
	})
}
