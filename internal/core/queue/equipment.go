package queue

import (
	"context"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

// Environments names, in order, those that some worker has.
func (s *Service) Environments(ctx context.Context) (names []string, _ error) {
	workers, err := s.Workers(ctx)
	for _, worker := range workers {
		for _, ability := range worker.Report.V.Abilities {
			if name, found := strings.CutPrefix(ability, spec.EnvironmentAbility("")); found {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Lacking returns the needs that the best equipped worker does not meet. Until one has reported, nothing is known to lack.
func (s *Service) Lacking(ctx context.Context, needs []string) ([]string, error) {
	workers, err := s.Workers(ctx)
	return LackingAmong(slices.DeleteFunc(workers, func(worker Worker) bool { return worker.SeenAt.IsZero() }), needs), err
}

// LackingAmong is Lacking for some of the workers.
func LackingAmong(workers []Worker, needs []string) (fewest []string) {
	for i, worker := range workers {
		if lacks := worker.Report.V.Lacks(needs); i == 0 || len(lacks) < len(fewest) {
			fewest = lacks
		}
	}
	return fewest
}
