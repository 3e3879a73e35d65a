package challenge

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
)

// ServiceOf returns what runs for a challenge, which is empty if nothing does.
func (s *Service) ServiceOf(ctx context.Context, p *problem.Problem) (spec.Service, error) {
	draft, err := s.Read(ctx, p)
	if draft.Service == nil {
		return spec.Service{}, err
	}
	return *draft.Service, err
}

// SetService changes what runs for a challenge. With nil, nothing does.
func (s *Service) SetService(ctx context.Context, by *account.User, p *problem.Problem, service *spec.Service) error {
	_, err := s.Update(ctx, by, p.ID, func(draft *Draft) error {
		draft.Service = service
		return nil
	})
	return err
}
